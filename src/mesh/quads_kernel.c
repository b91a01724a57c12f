// Greedy meshing on bit masks, eight rows at a time. Faces merge only where id, occlusion and light
// are constant, so a quad has the shading of any one of its faces. docs/kernels.md illustrates the
// stages: faces, strips, stacks and quads.
#include "mesh/quads.h"

enum { FULL_SUN = KARST_MAX_LIGHT };

// The state for meshing one face direction of one set of cubes.
typedef struct pass {
    quad_mesher *mesher;
    const mesher_input *input;
    const block_masks *masks;
    const sparse_mask *cubes;
    karst_face face;
    bool transparent; // faces between equal ids are culled
    bool water;       // emit the water id for every cell
    bool shaded, any_gradient, any_ground, any_barrier, any_merged;
    int band_count;
} pass;

// Strips run along x where possible, so that carry propagation finds their ends.
SIMD_INLINE int get_strip_axis(int axis) { return axis == 0 ? 1 : 0; }
SIMD_INLINE int get_stack_axis(int axis) { return axis == 2 ? 1 : 2; }

// Bit x of the result is the predecessor of cell x on `axis`.
SIMD_INLINE u32x8 load_previous_cells(const chunk_mask *mask, int row, int axis) {
    return axis == 0 ? load_rows(mask->rows, row) << 1
                     : load_rows(mask->rows, row - get_axis_stride(axis));
}
SIMD_INLINE u32x8 load_next_cells(const chunk_mask *mask, int row, int axis) {
    return axis == 0 ? load_rows(mask->rows, row) >> 1
                     : load_rows(mask->rows, row + get_axis_stride(axis));
}

// Iterates over the bands that have faces, in ascending order.
#define FOR_LISTED_BANDS(row, pass)                                                                \
    for (int band = 0, row; row = (pass)->mesher->bands[band], band < (pass)->band_count; band++)

// ---- Light ----

// Sets `gradient` for slices `low` to `high`, and returns true if any bit is set. Light falls by
// one per cell, so adjacent open cells are equally lit only in darkness or full sun, which are
// never adjacent. A face is uniformly lit if none of the 3×3 cells in front of it is in `gradient`.
static bool find_light_gradients(const mesher_input *input, int low, int high,
                                 padded_mask *gradient) {
    uint64_t any_set = 0;
    for (int y = low; y <= high; y++) {
        if (input->light->uniform_slices >> (y + 1) & 1) {
            memset(&gradient->rows[get_padded_row(y, -1)], 0, LIGHT_SIDE * sizeof *gradient->rows);
            continue;
        }
        for (int z = -1; z <= CHUNK_SIZE; z++) {
            const packed_light *cells = input->light->cells[y + 1][z + 1];
            u8x32 light =
                (u8x32)saturate_i16(SIMD_LOAD(i16x16, cells), SIMD_LOAD(i16x16, cells + 16));
            u16x8 rest = SIMD_LOAD(u16x8, cells + CHUNK_SIZE);
            uint32_t last_two = ((u32x4)((rest == 0) | (rest == FULL_SUN)))[0];
            uint64_t saturated =
                movemask_i8(equal_u8(light, (u8x32){0}) | equal_u8(light, (u8x32){0} + FULL_SUN)) |
                (uint64_t)(last_two >> 15) << CHUNK_SIZE;
            int row = get_padded_row(y, z);
            any_set |= gradient->rows[row] = ~(saturated | input->blocks_light->rows[row]);
        }
    }
    // Across a barrier, darkness can be adjacent to full sun.
    for (int row = get_padded_row(low, -1);
         input->has_barriers && row <= get_padded_row(high, CHUNK_SIZE); row++)
        gradient->rows[row] |= input->barriers[0].rows[row] | input->barriers[1].rows[row] |
                               input->barriers[2].rows[row];
    return any_set & PADDED_ROW_FULL || input->has_barriers;
}

// ---- Faces, strips and stacks ----

// Returns the faces whose 3×3 solid mask varies along `step`, and whose occlusion therefore may.
SIMD_INLINE u32x8 find_occlusion_changes(const uint32_t *front, int step, int across) {
    u32x8 left = load_rows(front, -across), right = load_rows(front, across);
    return load_rows(front, -step) | load_rows(front, step) |
           (left ^ load_rows(front, -across - step)) | (left ^ load_rows(front, -across + step)) |
           (right ^ load_rows(front, across - step)) | (right ^ load_rows(front, across + step));
}

// Returns the lanes whose 3×3 cells around `middle` are all set (`flip` is 0) or all clear (`flip`
// is all ones).
SIMD_INLINE u32x8 test_3x3(const uint32_t *middle, int axis, uint32_t flip) {
    u32x8 all = ~(u32x8){0};
#pragma GCC unroll 9
    for (int cell = 0; cell < 9; cell++)
        all &= flip ^ load_rows(middle, (cell % 3 - 1) * get_axis_stride(get_strip_axis(axis)) +
                                            (cell / 3 - 1) * get_axis_stride(get_stack_axis(axis)));
    return all;
}

SIMD_INLINE int orient_step(const pass *pass, int step) { return pass->face % 2 ? step : -step; }

SIMD_INLINE u32x8 find_visible_faces(const pass *pass, int axis, int row) {
    const uint32_t *solid =
        get_shifted_row(&pass->masks->solid, orient_step(pass, get_axis_stride(axis)));
    return load_rows(pass->cubes->cells.rows, row) & ~load_rows(solid, row);
}

// Returns the cells whose face is hidden by a model's closed face.
SIMD_INLINE u32x8 find_covered_faces(const pass *pass, int axis, int row) {
    const bool is_negative = pass->face % 2 == 0;
    const uint64_t *rows =
        &pass->input->barriers[axis].rows[row - (axis && is_negative ? get_axis_stride(axis) : 0)];
    const int shift = axis || !is_negative;
    return narrow_u64(SIMD_LOAD(u64x4, rows) >> shift, SIMD_LOAD(u64x4, rows + 4) >> shift);
}

SIMD_INLINE int list_bands(const pass *pass, int axis) {
    int count = 0;
    FOR_BITS (y, pass->cubes->slices)
        FOR_BANDS (row, y) {
            pass->mesher->bands[count] = (uint16_t)row;
            count += has_any_bit((u64x4)find_visible_faces(pass, axis, row));
        }
    return count;
}

// Appends the non-empty rows of `faces` to `list`, which has `count` rows, without branching.
// Returns the new count.
SIMD_INLINE int list_faces(const quad_mesher *mesher, face_list *list, int count, int row,
                           u32x8 faces) {
    uint32_t occupied = movemask_i32(equal_i32((i32x8)faces, (i32x8){0})) ^ 0xFF;
    SIMD_STORE(u32x8, &list->faces.rows[row], faces);
    SIMD_STORE(u16x8, &list->rows[count],
               SIMD_LOAD(u16x8, mesher->set_bits[occupied]) + (uint16_t)row);
    return count + __builtin_popcount(occupied);
}

// Returns the `candidates` that can merge with their predecessor on `axis`.
SIMD_INLINE u32x8 find_mergeable(const pass *pass, const chunk_mask *candidates, int row,
                                 int axis) {
    u32x8 both = load_rows(candidates->rows, row) & load_previous_cells(candidates, row, axis);
    if (!pass->water)
        both &= load_rows(pass->masks->same_id[2 * axis].rows, row);
    return both;
}

// Joins uniformly lit faces into strips, and lists the others. Returns the row count of that list.
SIMD_INLINE int join_strips(const pass *pass, int axis) {
    quad_mesher *mesher = pass->mesher;
    const int strip = get_axis_stride(get_strip_axis(axis)),
              stack = get_axis_stride(get_stack_axis(axis));
    int varying_row_count = 0;
    FOR_LISTED_BANDS (row, pass) {
        const int front = row + orient_step(pass, get_axis_stride(axis));
        u32x8 faces = find_visible_faces(pass, axis, row), varying_faces = {0};
        if (pass->transparent)
            faces &= ~load_rows(pass->masks->same_id[pass->face].rows, row);
        if (pass->any_barrier && !pass->water)
            faces &= ~find_covered_faces(pass, axis, row);
        if (pass->any_ground) {
            // A face is hidden if all 18 cell centres around it are inside ground.
            faces &= ~(test_3x3(get_shifted_row(&mesher->inside_ground, front), axis, 0) &
                       test_3x3(get_shifted_row(&mesher->inside_ground, row), axis, 0));
            varying_faces = load_rows(get_shifted_row(&mesher->inside_ground, front),
                                      0); // lit by its neighbours
        }
        if (pass->any_gradient)
            varying_faces |= ~test_3x3(get_shifted_row(&mesher->gradient, front), axis, UINT32_MAX);
        if (pass->shaded && (pass->any_ground || pass->any_gradient)) {
            varying_row_count = list_faces(mesher, &mesher->varying_faces, varying_row_count, row,
                                           faces & varying_faces);
            faces &= ~varying_faces;
        }
        u32x8 may_join = faces;
        if (pass->shaded) {
            const uint32_t *solid = get_shifted_row(&pass->masks->solid, front);
            may_join &= ~find_occlusion_changes(solid, strip, stack);
            SIMD_STORE(u32x8, &mesher->may_stack.rows[row],
                       faces & ~find_occlusion_changes(solid, stack, strip));
            SIMD_STORE(u32x8, &mesher->uniform_faces.faces.rows[row], faces);
        }
        SIMD_STORE(u32x8, &mesher->may_join.rows[row], may_join);
        SIMD_STORE(u32x8, &mesher->joined.rows[row],
                   find_mergeable(pass, &mesher->may_join, row, get_strip_axis(axis)));
    }
    return varying_row_count;
}

// Stacks each strip on the preceding one if their join masks match from end to end. A mismatch
// propagates to the strip's last face: by a carry along x, or slice by slice along y. Lists the
// last face of each quad's first strip, and returns the row count of that list.
SIMD_INLINE int stack_strips(pass *pass, int axis) {
    quad_mesher *mesher = pass->mesher;
    const int strip = get_strip_axis(axis), back = get_axis_stride(get_stack_axis(axis));
    // Without shading, any face may join and stack, so `may_join` serves as all three masks.
    const chunk_mask *faces = pass->shaded ? &mesher->uniform_faces.faces : &mesher->may_join;
    const chunk_mask *may_stack = pass->shaded ? &mesher->may_stack : faces;
    int uniform_row_count = 0;
    u32x8 merged = {0};
    FOR_LISTED_BANDS (row, pass) {
        u32x8 joined = load_rows(mesher->joined.rows, row);
        u32x8 continues = load_next_cells(&mesher->joined, row, strip);
        u32x8 differs = (joined ^ load_rows(mesher->joined.rows, row - back)) |
                        (continues ^ load_next_cells(&mesher->joined, row - back, strip));
        if (strip == 0) { // adding one bit to a run of ones sets the bit after the run
            differs |= continues + (differs & continues);
        } else {
            differs |= joined & load_previous_cells(&mesher->differs, row, strip);
            SIMD_STORE(u32x8, &mesher->differs.rows[row], differs);
        }
        u32x8 stacked =
            find_mergeable(pass, may_stack, row, get_stack_axis(axis)) & ~(continues | differs);
        SIMD_STORE(u32x8, &mesher->stacked.rows[row], stacked);
        uniform_row_count = list_faces(mesher, &mesher->uniform_faces, uniform_row_count, row,
                                       load_rows(faces->rows, row) & ~(continues | stacked));
        merged |= continues | stacked;
    }
    pass->any_merged = has_any_bit((u64x4)merged);
    return uniform_row_count;
}

// ---- Quads ----

// Returns the number of consecutive rows along z, starting at `row`, that have bit `x` set.
SIMD_INLINE uint32_t measure_run_z(const uint32_t *row, int x) {
    for (uint32_t length = 0;; row += ROW_LANES) {
        uint32_t set = movemask_i32((i32x8)(load_rows(row, 0) << (CHUNK_MASK - x)));
        length += (uint32_t)__builtin_ctz(~set);
        if (set != 0xFF)
            return length;
    }
}

// Like measure_run_z, with row stride `step`. Tests four rows per iteration, because most runs are
// short.
SIMD_INLINE uint32_t measure_run_y(const uint32_t *row, int x, int step) {
    for (uint64_t length = 0;; row += 4 * step) {
        uint64_t one = row[0] & UINT64_C(1) << x, two = one & row[step],
                 three = two & row[2 * step], four = three & row[3 * step];
        length += one + two + three + four;
        if (!four)
            return (uint32_t)(length >> x);
    }
}

// Returns the value that converts a listed face's packed position into its quad's position and
// size.
SIMD_INLINE uint32_t compute_packed_extent(const quad_mesher *mesher, int axis, int row, int x) {
    const int strip = get_strip_axis(axis), stack = get_stack_axis(axis);
    const uint32_t *joined = &mesher->joined.rows[row];
    const uint32_t *stacked = &mesher->stacked.rows[row + get_axis_stride(stack)];
    uint32_t back = strip == 0 ? (uint32_t)__builtin_clz(~(*joined << (CHUNK_MASK - x)))
                               : measure_run_y(joined, x, -SLICE_STRIDE);
    uint32_t on = stack == 2 ? measure_run_z(stacked, x) : measure_run_y(stacked, x, SLICE_STRIDE);
    const int width = 3 * POSITION_BITS, height = 4 * POSITION_BITS;
    return (back << (strip == get_width_axis(axis) ? width : height)) -
           (back << strip * POSITION_BITS) +
           (on << (stack == get_width_axis(axis) ? width : height));
}

// Writes a quad for each face in `list`. A loop per row would be mispredicted, so rows go through a
// queue: each yields one face, and is enqueued again if it has more.
SIMD_INLINE void write_quads(const pass *pass, int axis, const face_list *list, int row_count,
                             bool evenly_lit) {
    quad_mesher *mesher = pass->mesher;
    const mesher_input *input = pass->input;
    const int3 front = {axis == 0, axis == 1, axis == 2};
    const int to_front_x = orient_step(pass, front.x);
    const int to_front_row = orient_step(pass, front.y * SLICE_STRIDE + front.z);
    const int to_front_light =
        orient_step(pass, light_get_index(front) - light_get_index((int3){0}));
    const packed_light *light = light_get_cells(input->light);
    const bool uniform = input->light->uniform;
    const u32x4 uniform_light = (u32x4){0} + expand_light(*light);
    const karst_block *ids = pass->water ? &input->blocks->water : pass->masks->ids;
    const int index_mask = pass->water ? 0 : pass->masks->index_mask;
    const uint32_t facing = (uint32_t)pass->face << 5 * POSITION_BITS;
    karst_quad *quads = &mesher->quads[mesher->count];
    karst_quad_light *lights = &mesher->lights[mesher->count];

    uint64_t queue[CHUNK_ROWS]; // a row in the high half, and its faces in the low
    for (int index = 0; index < row_count; index++)
        queue[index] = (uint64_t)list->rows[index] << 32 | list->faces.rows[list->rows[index]];
    size_t count = (size_t)row_count;
    for (size_t index = 0; index < count; index++) {
        const uint64_t entry = queue[index % CHUNK_ROWS], rest = entry & (entry - 1);
        queue[count % CHUNK_ROWS] = rest;
        count += (uint32_t)rest != 0;

        const int row = (int)(entry >> 32), x = __builtin_ctzll(entry);
        const row_start *start = &mesher->row_starts[row];
        karst_quad quad = {.place = facing + start->position + (uint32_t)x,
                           .block = ids[(start->cell + x) & index_mask]};
        if (evenly_lit && pass->any_merged)
            quad.place += compute_packed_extent(mesher, axis, row, x);
        if (pass->shaded) {
            unsigned solid = load_ao_mask(&input->solid, row + to_front_row, x + to_front_x, axis);
            int light_cell = (int)start->light + x + to_front_light;
            quad.occlusion = input->occlusions[solid];
            if (!evenly_lit) {
                const int front_row = row + to_front_row, front_x = x + to_front_x;
                unsigned blockers =
                    pass->any_ground ? load_ao_mask(input->blocks_light, front_row, front_x, axis)
                                     : solid;
                if (pass->any_barrier)
                    blockers = add_barrier_blockers(input, front_row, front_x, axis, blockers);
                lights[index] = compute_smooth_light(input, light_cell, axis, blockers);
            } else if (uniform)
                SIMD_STORE(u32x4, &lights[index], uniform_light);
            else // dark or in full sun
                SIMD_STORE(u32x4, &lights[index], (u32x4){0} + 16U * light[light_cell]);
        }
        quads[index] = quad;
    }
    mesher->count += (uint32_t)count;
}

SIMD_INLINE void run_specialized_pass(const pass *shared, int axis, bool shaded) {
    pass own = *shared, *pass = &own; // a local copy, which no store can alias
    quad_mesher *mesher = pass->mesher;
    pass->shaded = shaded;
    pass->band_count = list_bands(pass, axis);
    int varying_row_count = join_strips(pass, axis);
    write_quads(pass, axis, &mesher->uniform_faces, stack_strips(pass, axis), true);
    write_quads(pass, axis, &mesher->varying_faces, varying_row_count, false);
    FOR_LISTED_BANDS (row, pass) {
        SIMD_STORE(u32x8, &mesher->may_join.rows[row], (u32x8){0});
        if (shaded)
            SIMD_STORE(u32x8, &mesher->may_stack.rows[row], (u32x8){0});
        SIMD_STORE(u32x8, &mesher->joined.rows[row], (u32x8){0});
        SIMD_STORE(u32x8, &mesher->stacked.rows[row], (u32x8){0});
    }
}

SIMD_INLINE void run_pass_on_axis(const pass *pass, int axis) {
    if (pass->shaded)
        run_specialized_pass(pass, axis, true);
    else
        run_specialized_pass(pass, axis, false);
}

// Specializes the pass per axis, so that every stride is a compile-time constant.
static void run_pass(const pass *pass) {
    if (pass->face / 2 == 0)
        run_pass_on_axis(pass, 0);
    else if (pass->face / 2 == 1)
        run_pass_on_axis(pass, 1);
    else
        run_pass_on_axis(pass, 2);
}

// Fills the masks that all directions share, for `slices` and one slice on each side.
static pass prepare_pass(quad_mesher *mesher, const mesher_input *input, const block_masks *masks,
                         uint32_t slices, bool shaded) {
    int low = __builtin_ctz(slices) - 1, high = CHUNK_SIZE - __builtin_clz(slices);
    pass common = {.mesher = mesher,
                   .input = input,
                   .masks = masks,
                   .shaded = shaded,
                   .any_ground = input->inside_ground_slices.some,
                   .any_barrier = input->has_barriers};
    if (common.any_ground)
        shift_mask(&input->inside_ground, low, high, &mesher->inside_ground);
    common.any_gradient = common.shaded && !input->light->uniform &&
                          find_light_gradients(input, low, high, &mesher->padded_gradient);
    if (common.any_gradient)
        shift_mask(&mesher->padded_gradient, low, high, &mesher->gradient);
    return common;
}

void SIMD_KERNEL(quads_build)(quad_mesher *mesher, const mesher_input *input,
                              const block_masks *masks, const sparse_mask *level_water,
                              karst_mesh *mesh) {
    uint32_t slices = level_water->slices;
    for (karst_opacity opacity = 0; opacity < KARST_OPACITY_COUNT; opacity++)
        slices |= masks->cubes[opacity].slices;
    if (!slices)
        return;
    const pass common = prepare_pass(mesher, input, masks, slices, mesh->quad_lights);
    karst_opacity water_opacity =
        block_table_get_variant(input->blocks, input->blocks->water)->info.opacity;
    mesher->count = 0;
    for (karst_opacity opacity = 0; opacity < KARST_OPACITY_COUNT; opacity++)
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
            uint32_t first = mesher->count;
            pass pass = common;
            pass.face = face;
            pass.cubes = &masks->cubes[opacity];
            pass.transparent = opacity != KARST_OPAQUE;
            if (pass.cubes->slices)
                run_pass(&pass);
            if (level_water->slices && opacity == water_opacity && face == KARST_FACE_TOP) {
                pass.cubes = level_water;
                pass.transparent = false;
                pass.water = true;
                run_pass(&pass);
            }
            mesh->quad_ranges[opacity][face] = (karst_range){first, mesher->count - first};
        }
    mesh->quad_count = mesher->count;
}

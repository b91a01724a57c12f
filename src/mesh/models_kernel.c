// Each group of a model's faces is shaded once, like one face of a cube. Its vertices are then
// copies of the model's, translated and with that shading interpolated, or one instance.
#include "base/vector.h"
#include "mesh/ground_rule.h"
#include "mesh/model_vertices.h"
#include "mesh/models.h"

// A model with fewer faces is cheaper to draw as vertices.
enum { MIN_INSTANCED_FACES = 16 };

enum { MIN_DETAILED_FACES = 20 }; // more than any slab or stairs has

typedef struct placed_model {
    int3 cell;
    karst_block block;
    const block_variant *variant;
    const model_form *form;
    int y_offset; // in MODEL_UNITs
    bool instanced;
    bool is_evenly_lit, has_solid_neighbour; // in the 3×3×3 cells that its shading depends on
    const karst_block *id; // of `cell` in the chunk's buffer, if its neighbours are in that too
} placed_model;

// ---- Output ----

static void add_vertices(model_stream *stream, const placed_model *placed, int first, int end,
                         const face_shading *shading) {
    const size_t first_output = BUFFER_COUNT(karst_model_vertex, stream->vertices) / 4;
    const int count = 4 * (end - first);
    karst_model_vertex *output = buffer_extend(&stream->vertices, (size_t)count * sizeof *output);
    if (!output)
        return;
    const int3 corner =
        int3_add(int3_scale(placed->cell, MODEL_UNIT), (int3){0, placed->y_offset, 0});
    interpolate_vertices(output, placed->form->vertices + 4 * first, count, corner, placed->block,
                         shading);
    for (int index = first; placed->variant->model->has_styles && index < end; index++)
        model_stream_set_style(stream, first_output + (size_t)(index - first),
                               &placed->variant->info, &placed->form->faces[index].quad);
}

static void add_watertight_faces(model_stream *stream, const placed_model *placed, int first,
                                 int end, const face_shading *shading) {
    const model_form *form = placed->form;
    for (int index = first; index < end; index++)
        if (form->faces[index].is_box_face && !placed->y_offset)
            model_stream_add_cut_quad(stream, placed->cell, placed->block, &form->faces[index].quad,
                                      form->volume);
        else
            add_vertices(stream, placed, index, index + 1, shading);
}

// Appends faces `first` up to `end` of the form, whose shading is interpolated across `axis`.
SIMD_INLINE void add_faces(model_stream *stream, const placed_model *placed, int first, int end,
                           int axis, face_shading shading) {
    if (placed->instanced) {
        const int3 cell = placed->cell;
        BUFFER_APPEND(karst_model_instance, &stream->instances,
                      (karst_model_instance){.x = (uint8_t)cell.x,
                                             .y = (uint8_t)cell.y,
                                             .z = (uint8_t)cell.z,
                                             .axis = (uint8_t)axis,
                                             .block = placed->block,
                                             .occlusion = (uint16_t)shading.occlusion,
                                             .faces = {(uint32_t)first, (uint32_t)(end - first)},
                                             .light = shading.light});
        return;
    }
    const face_shading copy = shading; // so that `shading` stays in registers for instances
    (stream->watertight ? add_watertight_faces : add_vertices)(stream, placed, first, end, &copy);
}

// ---- Culling ----

SIMD_INLINE const block_variant *get_neighbour(const mesher_input *input,
                                               const placed_model *placed, karst_face face) {
    const int3 step = get_face_normal(face);
    return block_table_get_variant(
        input->blocks, placed->id ? placed->id[step.y * CHUNK_ROWS + step.z * CHUNK_SIZE + step.x]
                                  : input_get_block(input, int3_add(placed->cell, step)));
}

// Returns the area of side `face` of `placed` that its neighbour hides, or nullptr if none.
SIMD_INLINE const model_footprint *find_cover(const mesher_input *input, const placed_model *placed,
                                              karst_face face) {
    const int3 next = int3_add(placed->cell, get_face_normal(face));
    const block_variant *variant = placed->variant, *neighbour = get_neighbour(input, placed, face);
    const block_model *model = neighbour->model;
    if (!(model->covered_faces >> (face ^ 1) & 1) ||
        (neighbour->info.opacity != KARST_OPAQUE && neighbour->def != variant->def &&
         !model_connects_to(variant->model, face, model)))
        return nullptr;
    return &resolve_form(input, next, model)->covers[face ^ 1];
}

SIMD_INLINE bool is_covered(const model_face *face, const model_footprint *cover) {
    return !has_any_bit(SIMD_LOAD(u64x4, &face->footprint) & ~SIMD_LOAD(u64x4, cover));
}

// ---- Shading ----

SIMD_INLINE face_shading get_flat_shading(const mesher_input *input, int3 cell) {
    return (face_shading){.light = make_flat_light(light_get_cell(input->light, cell))};
}

SIMD_INLINE void inspect_neighbours(const mesher_input *input, placed_model *placed) {
    const int3 cell = placed->cell;
    const packed_light *light = light_get_cells(input->light) + light_get_index(cell);
    const uint64_t *solid_rows = &input->solid.rows[get_padded_row(cell.y, cell.z)];
    u16x8 differences = {0};
    uint64_t solid = 0;
#pragma GCC unroll 9
    for (int index = 0; index < 9; index++) {
        const int y = index / 3 - 1, z = index % 3 - 1;
        differences |= SIMD_LOAD(u16x8, light + (y * LIGHT_SIDE + z) * LIGHT_ROW - 1) ^ *light;
        solid |= solid_rows[y * SLICE_STRIDE + z];
    }
    placed->is_evenly_lit = !(differences[0] | differences[1] | differences[2]);
    placed->has_solid_neighbour = solid >> cell.x & 7;
}

SIMD_INLINE face_shading compute_group_shading(const mesher_input *input,
                                               const placed_model *placed, int3 front, int axis) {
    if (!placed->is_evenly_lit)
        return compute_face_shading(input, front, axis);
    face_shading shading = get_flat_shading(input, placed->cell);
    if (placed->has_solid_neighbour)
        shading.occlusion = input->occlusions[load_ao_mask(
            &input->solid, get_padded_row(front.y, front.z), front.x, axis)];
    return shading;
}

// ---- Groups ----

// Appends the faces on side `face` that its neighbour does not hide, shaded like those of a cube.
SIMD_INLINE void add_side_group(model_stream *stream, const placed_model *placed, karst_face face) {
    const mesher_input *input = stream->input;
    const model_face *faces = placed->form->faces;
    const int3 next = int3_add(placed->cell, get_face_normal(face));
    int first = placed->form->group_starts[face];
    const int end = placed->form->group_starts[face + 1];
    if (first == end || (placed->has_solid_neighbour && padded_mask_test(&input->solid, next)))
        return;
    const model_footprint *cover = find_cover(input, placed, face);
    while (first < end) { // each iteration handles a run of visible faces, and one hidden face
        int run_end = cover ? first : end;
        while (run_end < end && !is_covered(&faces[run_end], cover))
            run_end++;
        if (run_end > first)
            add_faces(stream, placed, first, run_end, (int)face / 2,
                      compute_group_shading(input, placed, next, (int)face / 2));
        first = run_end + 1;
    }
}

// The sides of a simple model continue the surface of cubes, so they are shaded alike.
SIMD_INLINE void add_simple_model(model_stream *stream, const placed_model *placed) {
#pragma GCC unroll 6
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        add_side_group(stream, placed, face);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const int *group = &placed->form->group_starts[MODEL_GROUP_INNER + axis];
        if (group[0] < group[1])
            add_faces(stream, placed, group[0], group[1], axis,
                      compute_group_shading(stream->input, placed, placed->cell, axis));
    }
}

// Returns a mask of the sides that a neighbour hides completely.
SIMD_INLINE unsigned find_hidden_sides(const mesher_input *input, const placed_model *placed) {
    unsigned sides = 0;
#pragma GCC unroll 6
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const block_variant *neighbour = get_neighbour(input, placed, face);
        const unsigned closed = neighbour->model->closed_faces;
        sides |= (closed >> (face ^ 1) & (neighbour->info.opacity == KARST_OPAQUE)) << face;
    }
    for (karst_face face = 0; placed->has_solid_neighbour && face < KARST_FACE_COUNT; face++)
        if (padded_mask_test(&input->solid, int3_add(placed->cell, get_face_normal(face))))
            sides |= 1U << face;
    return sides;
}

// The open sides of a detailed model share the shading of its inner faces, and are hidden only as
// a whole: drawing their small faces costs less than testing them.
SIMD_INLINE void add_detailed_model(model_stream *stream, const placed_model *placed) {
    const mesher_input *input = stream->input;
    const int *starts = placed->form->group_starts;
    const unsigned hidden = find_hidden_sides(input, placed);
    const unsigned closed = placed->variant->model->closed_faces;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const face_shading shading = compute_group_shading(input, placed, placed->cell, axis);
        const int skipped = (int)((hidden | closed) >> 2 * axis & 3);
        const int first = starts[2 * axis + (skipped & 1)],
                  end = starts[2 * axis + 2 - skipped / 2];
        const int *inner = &starts[MODEL_GROUP_INNER + axis];
        if (first < end)
            add_faces(stream, placed, first, end, axis, shading);
        if (inner[0] < inner[1])
            add_faces(stream, placed, inner[0], inner[1], axis, shading);
    }
    FOR_BITS (face, closed & ~hidden)
        add_side_group(stream, placed, (karst_face)face);
}

// A neighbour hides a skirt face only if it has a skirt too.
static void add_skirt(model_stream *stream, const placed_model *placed) {
    const mesher_input *input = stream->input;
    const model_form *form = placed->form;
    const face_shading shading = get_flat_shading(input, placed->cell);
    for (int index = form->group_starts[MODEL_GROUP_SKIRT];
         index < form->group_starts[MODEL_GROUP_COUNT]; index++) {
        const model_face *face = &form->faces[index];
        const int3 next = int3_add(placed->cell, get_face_normal(face->quad.face));
        if (face->is_on_side &&
            padded_mask_test(&input->inside_ground, (int3){next.x, next.y - 1, next.z})) {
            const model_footprint *cover = find_cover(input, placed, face->quad.face);
            if (padded_mask_test(&input->solid, next) || (cover && is_covered(face, cover)))
                continue;
        }
        add_vertices(stream, placed, index, index + 1, &shading);
    }
}

static int get_ground_offset(const mesher_input *input, int3 cell) {
    int3 below = int3_add(cell, get_face_normal(KARST_FACE_BOTTOM));
    return compute_ground_offset(input_get_density(input, cell), input_get_density(input, below),
                                 input_get_block(input, below)) /
           (KARST_GROUND_UNIT / MODEL_UNIT);
}

SIMD_INLINE void add_model(model_stream *stream, int3 cell) {
    const mesher_input *input = stream->input;
    placed_model placed = {.cell = cell, .block = input_get_block(input, cell)};
    placed.variant = block_table_get_variant(input->blocks, placed.block);
    const block_model *model = placed.variant->model;
    placed.form = resolve_form(input, cell, model);
    const int *starts = placed.form->group_starts;
    if (model->flags & MODEL_SNAPS_TO_GROUND)
        placed.y_offset = get_ground_offset(input, cell);
    else
        placed.instanced = stream->instanced && !model->arm_faces &&
                           placed.variant->info.opacity == KARST_OPAQUE &&
                           starts[MODEL_GROUP_SKIRT] >= MIN_INSTANCED_FACES;
    if (!model->is_cube && starts[MODEL_GROUP_FLAT]) {
        const karst_block *ids = input_get_centre(input)->channels[CHANNEL_BLOCK].buffer;
        if (ids && box_contains(box_expand(get_chunk_bounds((int3){0}), -1), cell))
            placed.id = ids + get_cell_index(cell);
        inspect_neighbours(input, &placed);
        if (starts[MODEL_GROUP_FLAT] >= MIN_DETAILED_FACES && !model->arm_faces &&
            !stream->watertight && placed.variant->info.opacity == KARST_OPAQUE)
            add_detailed_model(stream, &placed);
        else
            add_simple_model(stream, &placed);
    }
    if (starts[MODEL_GROUP_FLAT] < starts[MODEL_GROUP_SKIRT])
        add_faces(stream, &placed, starts[MODEL_GROUP_FLAT], starts[MODEL_GROUP_SKIRT], 0,
                  get_flat_shading(input, cell));
    if (block_has_skirt(input, (int3){cell.x, cell.y - 1, cell.z}, placed.variant))
        add_skirt(stream, &placed);
}

void SIMD_KERNEL(models_build)(model_stream *stream, const sparse_mask *cells) {
    FOR_BITS (y, cells->slices)
        for (int z = 0; z < CHUNK_SIZE; z++)
            FOR_BITS (x, sparse_mask_get_row(cells, y, z))
                add_model(stream, (int3){x, y, z});
}

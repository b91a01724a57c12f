// Finds the edges and cubes that the surface crosses from the inside-ground masks, and builds the
// index buffer. See docs/kernels.md.
#include "mesh/ground.h"

// Until partition_triangles, each index carries its vertex's material in its top byte.
enum { MATERIAL_SHIFT = 24, INDEX_MASK = (1 << MATERIAL_SHIFT) - 1, SLICE_ROWS = 36 };

typedef struct edge_lists {
    int starts[3][SAMPLE_SIDE + 1]; // by axis and slice
    int first_vertex[3];
} edge_lists;

// Four rows of samples, with bit x for sample x.
SIMD_INLINE u64x4 load_samples(const mesher_input *input, int y, int z) {
    return SIMD_LOAD(u64x4, &input->inside_ground.rows[get_padded_row(y, z)]) >> 1;
}

// Appends the packed position of each set bit of `rows` to `list`, in order. Returns the new end.
SIMD_INLINE uint32_t *append_positions(const uint64_t *rows, int row_count, int y, uint32_t *list) {
    uint64_t occupied = 0;
#pragma GCC unroll 9
    for (int z = 0; z < row_count; z += 4)
        occupied |= (uint64_t)movemask_u64(-SIMD_LOAD(u64x4, rows + z)) << z;
    FOR_BITS (z, occupied & ((UINT64_C(1) << row_count) - 1)) {
        uint32_t base = (uint32_t)(y << POSITION_Y_SHIFT | z << POSITION_Z_SHIFT);
        uint64_t bits = rows[z];
        uint32_t *end = list + __builtin_popcountll(bits);
        // Writing four items unconditionally is cheaper than a mispredicted loop exit.
        for (bits |= UINT64_C(15) << 60; list < end; list += 4)
#pragma GCC unroll 4
            for (int item = 0; item < 4; item++, bits &= bits - 1)
                list[item] = base + (uint32_t)__builtin_ctzll(bits);
        list = end;
    }
    return list;
}

// Repeats the last item of `list` past `end`, so that every lane holds a valid position.
SIMD_INLINE void pad_last_batch(const uint32_t *list, uint32_t *end) {
    SIMD_STORE(u32x8, end, (u32x8){0} + (end > list ? end[-1] : 0));
}

SIMD_INLINE void list_edges(ground_mesher *mesher, const mesher_input *input, int axis,
                            int starts[SAMPLE_SIDE + 1]) {
    const slice_summary inside_ground = input->inside_ground_slices;
    const int up = axis == 1;
    uint64_t crossed_slices = ((inside_ground.some | inside_ground.some >> up) &
                               ~(inside_ground.all & inside_ground.all >> up)) >>
                              1;
    uint32_t *list = mesher->edges[axis], *end = list;
    for (int y = 0; y < SAMPLE_SIDE; y++) {
        starts[y] = (int)(end - list);
        if (!(crossed_slices >> y & 1) || (axis == 1 && y == CHUNK_SIZE))
            continue;
        uint64_t crossed[SLICE_ROWS];
#pragma GCC unroll 9
        for (int z = 0; z < SLICE_ROWS; z += 4) {
            u64x4 lower = load_samples(input, y, z);
            SIMD_STORE(u64x4, crossed + z,
                       axis == 0 ? (lower ^ lower >> 1) & UINT32_MAX
                                 : lower ^ load_samples(input, y + (axis == 1), z + (axis == 2)));
        }
        end = append_positions(crossed, axis == 2 ? CHUNK_SIZE : SAMPLE_SIDE, y, end);
    }
    starts[SAMPLE_SIDE] = (int)(end - list);
    pad_last_batch(list, end);
}

// Lists the cubes of slice `y` that have both solid and empty corners, and returns their count.
static int list_cubes(ground_mesher *mesher, const mesher_input *input, int y) {
    uint64_t crossed[CHUNK_SIZE];
#pragma GCC unroll 8
    for (int z = 0; z < CHUNK_SIZE; z += 4) {
        u64x4 a = load_samples(input, y, z), b = load_samples(input, y, z + 1);
        u64x4 c = load_samples(input, y + 1, z), d = load_samples(input, y + 1, z + 1);
        u64x4 some = a | b | c | d, all = a & b & c & d;
        SIMD_STORE(u64x4, crossed + z, (some | some >> 1) & ~(all & all >> 1) & UINT32_MAX);
    }
    uint32_t *end = append_positions(crossed, CHUNK_SIZE, y, mesher->cubes);
    pad_last_batch(mesher->cubes, end);
    return (int)(end - mesher->cubes);
}

// Records the vertex of each crossed edge in slice `y`. `vertex_at` holds only two slices, to fit
// the cache.
static void index_vertices(ground_mesher *mesher, const edge_lists *lists, int y) {
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t *positions = mesher->edges[axis];
        for (int edge = lists->starts[axis][y], end = lists->starts[axis][y + 1]; edge < end;
             edge++) {
            uint32_t vertex = (uint32_t)(lists->first_vertex[axis] + edge);
            mesher->vertex_at[positions[edge] % TWO_SLICES * 4 + (uint32_t)axis] =
                vertex | (uint32_t)mesher->vertices[vertex].material << MATERIAL_SHIFT;
        }
    }
}

// Returns the cases of the eight cubes at `positions`, from the signs of their corner densities.
SIMD_INLINE u32x8 compute_cases(const ground_mesher *mesher, i32x8 positions) {
    i32x8 offsets = get_volume_offsets(positions);
    u32x8 signs = {0};
#pragma GCC unroll 4
    for (int pair = 0; pair < 4; pair++) {
        int3 at = get_corner_offset(2 * pair);
        const uint8_t *row =
            &mesher->density[VOLUME_ORIGIN + at.y * VOLUME_SLICE + at.z * VOLUME_ROW];
        signs |= ((u32x8)gather_i32(row, offsets) >> 7 & 0x101) << 2 * pair;
    }
    return (signs | signs >> 7) & 0xFF;
}

// Writes the triangles of slice `y` to `indices`, and returns the new end. No branch in a loop body
// depends on the cells.
static uint32_t *write_triangles(ground_mesher *mesher, const mesher_input *input, int y,
                                 uint32_t *indices) {
    int cube_count = list_cubes(mesher, input, y);
    for (int cube = 0; cube < cube_count; cube += GROUND_LANES)
        SIMD_STORE(u32x8, &mesher->cube_cases[cube],
                   compute_cases(mesher, SIMD_LOAD(i32x8, &mesher->cubes[cube])));

    int count = 0;
    for (int cube = 0; cube < cube_count; cube++) {
        uint32_t solid = mesher->cube_cases[cube];
        SIMD_STORE(u16x16, &mesher->slots[count],
                   SIMD_LOAD(u16x16, mesher->lookups[solid]) + (uint16_t)(mesher->cubes[cube] * 4));
        count += mesher->cases[solid].index_count;
    }

    for (int index = 0; index < count; index += GROUND_LANES)
#pragma GCC unroll 8
        for (int lane = index; lane < index + GROUND_LANES; lane++)
            indices[lane] = mesher->vertex_at[mesher->slots[lane] % (4 * TWO_SLICES)];
    return indices + count;
}

// Returns true if each of the eight triangles at `indices` has a single material.
SIMD_INLINE bool is_single_material(const uint32_t *indices) {
    const uint32_t m = ~(uint32_t)INDEX_MASK; // for each corner but a triangle's last
    const u32x8 compared[3] = {
        {m, m, 0, m, m, 0, m, m}, {0, m, m, 0, m, m, 0, m}, {m, 0, m, m, 0, m, m, 0}};
    u32x8 differs = {0};
#pragma GCC unroll 3
    for (int part = 0; part < 3; part++, indices += GROUND_LANES)
        differs |= (SIMD_LOAD(u32x8, indices) ^ SIMD_LOAD(u32x8, indices + 1)) & compared[part];
    return !has_any_bit((u64x4)differs);
}

// Moves single-material triangles to the front, and returns their index count.
static uint32_t partition_triangles(ground_mesher *mesher, uint32_t index_count) {
    enum { BATCH = 3 * GROUND_LANES };
    uint32_t *plain = mesher->indices, *blended = mesher->blended_indices;
    for (const uint32_t *next = plain, *end = next + index_count; next < end;) {
        if (end - next >= BATCH && is_single_material(next)) {
#pragma GCC unroll 3
            for (int part = 0; part < 3; part++, plain += GROUND_LANES, next += GROUND_LANES)
                SIMD_STORE(u32x8, plain, SIMD_LOAD(u32x8, next) & INDEX_MASK);
            continue;
        }
        for (int triangle = 0; triangle < GROUND_LANES && next < end; triangle++, next += 3) {
            uint32_t a = next[0], b = next[1], c = next[2];
            bool mixed = ((a ^ b) | (a ^ c)) >> MATERIAL_SHIFT;
            plain[0] = blended[0] = a & INDEX_MASK;
            plain[1] = blended[1] = b & INDEX_MASK;
            plain[2] = blended[2] = c & INDEX_MASK;
            blended += 3 * mixed;
            plain += 3 * !mixed;
        }
    }
    memcpy(plain, mesher->blended_indices,
           (size_t)(blended - mesher->blended_indices) * sizeof *plain);
    return (uint32_t)(plain - mesher->indices);
}

static bool slice_is_crossed(const edge_lists *lists, int y) {
    bool crossed = false;
    for (int axis = 0; axis < 3; axis++)
        crossed |= lists->starts[axis][y] < lists->starts[axis][y + 1];
    return crossed;
}

// Only the vertices of triangles with several materials need a coverage.
static void measure_borders(ground_mesher *mesher, const edge_lists *lists,
                            const karst_mesh *mesh) {
    if (mesh->ground_plain_index_count == mesh->ground_index_count)
        return;
    for (uint32_t index = mesh->ground_plain_index_count; index < mesh->ground_index_count; index++)
        mesher->vertices[mesher->indices[index]].material_coverage = 1;
    for (int axis = 0; axis < 3; axis++)
        SIMD_KERNEL(ground_write_coverage)(mesher, axis, lists->starts[axis][SAMPLE_SIDE],
                                           &mesher->vertices[lists->first_vertex[axis]]);
}

void SIMD_KERNEL(ground_build)(ground_mesher *mesher, const mesher_input *input, karst_mesh *mesh) {
    edge_lists lists;
    list_edges(mesher, input, 0, lists.starts[0]);
    list_edges(mesher, input, 1, lists.starts[1]);
    list_edges(mesher, input, 2, lists.starts[2]);
    int low = 0, high = CHUNK_SIZE;
    while (low <= high && !slice_is_crossed(&lists, low))
        low++;
    if (low > high)
        return;
    while (!slice_is_crossed(&lists, high))
        high--;

    SIMD_KERNEL(ground_gather)(mesher, input, low, min_int(high + 1, CHUNK_SIZE));
    int vertex_count = 0;
    for (int axis = 0; axis < 3; axis++) {
        int count = lists.starts[axis][SAMPLE_SIDE];
        SIMD_KERNEL(ground_write_vertices)(mesher, input, axis, count,
                                           &mesher->vertices[vertex_count]);
        lists.first_vertex[axis] = vertex_count;
        vertex_count += count;
    }

    uint32_t *end = mesher->indices;
    low = max_int(low - 1, 0);
    index_vertices(mesher, &lists, low);
    for (int y = low; y <= min_int(high, CHUNK_MASK); y++) {
        index_vertices(mesher, &lists, y + 1);
        end = write_triangles(mesher, input, y, end);
    }
    mesh->ground_vertex_count = (uint32_t)vertex_count;
    mesh->ground_index_count = (uint32_t)(end - mesher->indices);
    mesh->ground_plain_index_count = partition_triangles(mesher, mesh->ground_index_count);
    measure_borders(mesher, &lists, mesh);
}

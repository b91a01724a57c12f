#include "mesh/ground_field.h"
#include "rules/field.h"

enum { SAMPLE_SIDE = CHUNK_SIZE + 1 };

// Bit x is sample x.
SIMD_INLINE uint64_t load_samples(const mesher_input *input, int y, int z) {
    return input->inside_ground.rows[get_padded_row(y, z)] >> 1;
}

SIMD_INLINE uint32_t count_bits(uint64_t bits) { return (uint32_t)__builtin_popcountll(bits); }
SIMD_INLINE uint32_t count_crossings_along(uint64_t row) {
    return count_bits((uint32_t)(row ^ row >> 1));
}

// Counts each crossed edge between `row` and `other` once for each of the two cubes that share it.
SIMD_INLINE uint32_t count_crossings_across(uint64_t row, uint64_t other) {
    return count_bits((uint32_t)(row ^ other)) + count_bits((row ^ other) >> 1);
}

// Returns an upper bound for slice `y`: a loop of n edges yields n - 2 triangles, and a crossed
// cube has at least one loop.
static uint32_t compute_max_triangles(const mesher_input *input, int y) {
    uint32_t count = 0;
    for (int z = 0; z < CHUNK_SIZE; z++) {
        uint64_t a = load_samples(input, y, z), b = load_samples(input, y, z + 1);
        uint64_t c = load_samples(input, y + 1, z), d = load_samples(input, y + 1, z + 1);
        uint64_t some = a | b | c | d, all = a & b & c & d;
        uint32_t cubes = (uint32_t)((some | some >> 1) & ~(all & all >> 1));
        if (cubes)
            count += count_crossings_along(a) + count_crossings_along(b) +
                     count_crossings_along(c) + count_crossings_along(d) +
                     count_crossings_across(a, b) + count_crossings_across(c, d) +
                     count_crossings_across(a, c) + count_crossings_across(b, d) -
                     2 * count_bits(cubes);
    }
    return count;
}

static uint32_t count_vertices(const mesher_input *input, int low, int high) {
    uint32_t count = 0;
    for (int y = low; y <= high; y++)
        for (int z = 0; z < SAMPLE_SIDE; z++) {
            uint64_t row = load_samples(input, y, z);
            count += count_crossings_along(row) +
                     count_bits(row ^ load_samples(input, min_int(y + 1, high), z)) +
                     count_bits(row ^ load_samples(input, y, min_int(z + 1, CHUNK_SIZE)));
        }
    return count;
}

static void add_light(ground_field *field, const mesher_input *input, int low, int high) {
    for (int y = low; y <= high; y++)
        for (int z = 0; z < SAMPLE_SIDE; z++) {
            int32_t *row = &field->words[field_index(0, y, z)];
            const packed_light *light = &input->light->cells[y + 1][z + 1][1];
            for (int x = 0; x < CHUNK_SIZE; x++)
                row[x] |= light[x];
            row[CHUNK_SIZE] |= light[CHUNK_SIZE];
            uint64_t covered = input->solid.rows[get_padded_row(y, z)];
            row[FIELD_COVER] = (int32_t)(uint32_t)covered;
            row[FIELD_COVER + 1] = (int32_t)(covered >> 32);
        }
}

karst_field SIMD_KERNEL(ground_field_build)(ground_field *field, const mesher_input *input,
                                            bool all_slices) {
    const slice_summary inside_ground = input->inside_ground_slices;
    uint32_t slices = (uint32_t)(((inside_ground.some | inside_ground.some >> 1) &
                                  ~(inside_ground.all & inside_ground.all >> 1)) >>
                                 1);
    karst_field built = {0};
    int low = all_slices ? 0 : CHUNK_SIZE, high = all_slices ? CHUNK_SIZE : 0;
    FOR_BITS (y, slices) {
        uint32_t triangles = compute_max_triangles(input, y);
        built.most_indices += 3 * triangles;
        low = triangles ? min_int(low, y) : low;
        high = triangles ? max_int(high, y + 1) : high;
    }
    if (low > high)
        return built;
    built.vertex_count = count_vertices(input, low, high);

    const chunk_cells *around[NEIGHBOURHOOD_CHUNKS];
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        around[index] = &input->around->chunks[index];
    karst_box cells = field_get_bounds();
    cells.low.y = low - 1;
    cells.high.y = high + 1;
    SIMD_KERNEL(field_gather)(field, around, cells);
    add_light(field, input, low, high);
    built.words = &field->words[field_index(-1, cells.low.y, -1)];
    built.first_layer = cells.low.y;
    built.layer_count = cells.high.y - cells.low.y + 1;
    return built;
}

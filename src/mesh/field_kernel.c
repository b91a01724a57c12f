#include "mesh/field.h"
#include "rules/field.h"

static_assert(FIELD_LAYER == KARST_FIELD_LAYER_WORDS, "the field layout must match karst.h");

SIMD_INLINE int32_t load_sample(const chunk_cells *cells, int index) {
    cells = cells ? cells : get_air_cells();
    return SAMPLE_OF(cells_get_density(cells, index), cells_get_material(cells, index), 0);
}

SIMD_INLINE u8x32 load_row(const cell_channel *bytes, int first) {
    if (bytes->buffer)
        return SIMD_LOAD(u8x32, (const uint8_t *)bytes->buffer + first);
    return (u8x32){0} + (uint8_t)bytes->fill;
}

SIMD_INLINE void gather_row(const chunk_cells *cells, int first, int32_t *row) {
    int8_t density[CHUNK_SIZE];
    uint8_t material[CHUNK_SIZE];
    SIMD_STORE(u8x32, density, load_row(&cells->channels[CHANNEL_DENSITY], first));
    SIMD_STORE(u8x32, material, load_row(&cells->channels[CHANNEL_MATERIAL], first));
    for (int x = 0; x < CHUNK_SIZE; x++)
        row[x] = SAMPLE_OF(density[x], material[x], 0);
}

void SIMD_KERNEL(field_gather)(ground_field *field,
                               const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS],
                               karst_box cells) {
    for (int y = cells.low.y; y <= cells.high.y; y++)
        for (int z = cells.low.z; z <= cells.high.z; z++) {
            const chunk_cells *const *middle =
                &around[get_neighbour_index(0, y >> CHUNK_SHIFT, z >> CHUNK_SHIFT)];
            int first = get_row_index(y, z) * CHUNK_SIZE;
            int32_t *row = &field->words[field_index(0, y, z)];
            row[-1] = load_sample(middle[-1], first + CHUNK_MASK);
            gather_row(*middle ? *middle : get_air_cells(), first, row);
            row[CHUNK_SIZE] = load_sample(middle[1], first);
            row[CHUNK_SIZE + 1] = load_sample(middle[1], first + 1);
            row[FIELD_COVER] = row[FIELD_COVER + 1] = 0;
        }
}

#include "base/bits.h"
#include "terrain/lanes.h"
#include "terrain/slice_mask.h"

static uint32_t find_ground_cells(const chunk_cells *slice, int first) {
    const cell_channel *density = &slice->channels[CHANNEL_DENSITY];
    if (!density->buffer)
        return density->fill < 0 ? UINT32_MAX : 0;
    return movemask_i8(SIMD_LOAD(i8x32, (const int8_t *)density->buffer + first));
}

static uint32_t find_cube_cells(const recipe *recipe, const chunk_cells *slice, int first) {
    const cell_channel *blocks = &slice->channels[CHANNEL_BLOCK];
    if (!blocks->buffer)
        return recipe_is_cube(recipe, (karst_block)blocks->fill) ? UINT32_MAX : 0;
    const karst_block *row = (const karst_block *)blocks->buffer + first;
    uint32_t cubes = compare_row_in_range(row, FIRST_OPAQUE_ID, BLOCK_ID_END);
    FOR_BITS (x, compare_row_in_range(row, FIRST_TRANSPARENT_ID, FIRST_OPAQUE_ID))
        if (recipe_is_cube(recipe, row[x]))
            cubes |= 1U << x;
    return cubes;
}

void SIMD_KERNEL(slice_find_solid)(const recipe *recipe, const chunk_cells *slice,
                                   slice_mask *solid) {
    for (int z = 0; z < CHUNK_SIZE; z++)
        solid->rows[z] = find_ground_cells(slice, z * CHUNK_SIZE) |
                         find_cube_cells(recipe, slice, z * CHUNK_SIZE);
}

SIMD_INLINE uint32_t find_positive_cells(field_values field, int z) {
    if (!field.step)
        return field.values[0] > 0 ? UINT32_MAX : 0;
    i32x8 positive[CHUNK_SIZE / LANES];
#pragma GCC unroll 4
    for (int part = 0; part < CHUNK_SIZE / LANES; part++)
        positive[part] = less_f32(lanes_broadcast(0),
                                  SIMD_LOAD(f32x8, field.values + z * CHUNK_SIZE + part * LANES));
    i8x32 bytes;
    store_low_bytes((uint8_t *)&bytes, positive);
    return movemask_i8(bytes);
}

void SIMD_KERNEL(slice_fill_water)(field_values wet, const slice_mask *solid, uint8_t *water) {
    const uint64_t each_byte = 0x0101010101010101, own_bit = 0x8040201008040201;
    for (int z = 0; z < CHUNK_SIZE; z++) {
        uint32_t wet_cells = find_positive_cells(wet, z) & ~solid->rows[z];
        u64x4 spread = {wet_cells & 0xFF, wet_cells >> 8 & 0xFF, wet_cells >> 16 & 0xFF,
                        wet_cells >> 24};
        i8x32 dry = equal_u8((u8x32)(spread * each_byte & own_bit), (u8x32){0});
        SIMD_STORE(i8x32, water + z * CHUNK_SIZE, ~dry & (int8_t)KARST_WATER_SOURCE);
    }
}

bool SIMD_KERNEL(slice_keep_positive)(field_values field, slice_mask *rows) {
    uint32_t any = 0;
    for (int z = 0; z < CHUNK_SIZE; z++)
        any |= rows->rows[z] &= find_positive_cells(field, z);
    return any != 0;
}

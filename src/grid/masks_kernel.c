#include "grid/light_modifiers.h"
#include "grid/masks.h"

void SIMD_KERNEL(mask_build)(chunk_cells *cells, channel_id mask, int first_row, int end_row) {
    uint32_t *rows = cells->channels[mask].buffer;
    if (mask == CHANNEL_INSIDE_GROUND) {
        const i8x32 *density = cells->channels[CHANNEL_DENSITY].buffer;
        for (int row = first_row; row < end_row; row++)
            rows[row] = movemask_i8(density[row]);
        return;
    }
    karst_block(*blocks)[CHUNK_SIZE] = cells->channels[CHANNEL_BLOCK].buffer;
    if (mask == CHANNEL_OPAQUE)
#pragma GCC unroll 4
        for (int row = first_row; row < end_row; row++)
            rows[row] = compare_row_at_least(blocks[row], FIRST_OPAQUE_ID);
    else
        for (int row = first_row; row < end_row; row++)
            rows[row] =
                compare_row_in_range(blocks[row], FIRST_BARRIER_ID, FIRST_OPAQUE_NON_EMISSIVE_ID);
}

static void add_barriers(const chunk_cells *cells, const block_table *blocks, int y,
                         sun_occluders *occluders) {
    for (int z = 0; z < CHUNK_SIZE; z++) {
        const int row = get_row_index(y, z);
        uint32_t remaining =
            cells_get_mask(cells, CHANNEL_LIGHT_MODIFIER, row) & ~occluders->cells[z];
        occluders->floors[z] = 0;
        for (uint32_t matching; remaining;) {
            const block_variant *variant =
                extract_variant_cells(cells, blocks, row, &remaining, &matching);
            if (variant->light_barriers >> KARST_FACE_TOP & 1 ||
                (variant->light_barriers && variant->def->shades))
                occluders->cells[z] |= matching;
            else if (variant->light_barriers >> KARST_FACE_BOTTOM & 1)
                occluders->floors[z] |= matching;
        }
        occluders->has_floors |= occluders->floors[z] != 0;
    }
}

void SIMD_KERNEL(mask_find_sun_occluders)(const chunk_cells *cells, const block_table *blocks,
                                          int y, sun_occluders *occluders) {
    karst_block(*ids)[CHUNK_SIZE] = cells->channels[CHANNEL_BLOCK].buffer;
    uint32_t uniform_row =
        !ids && block_occludes_sunlight(cells_get_block(cells, 0)) ? UINT32_MAX : 0;
    for (int z = 0; z < CHUNK_SIZE; z++) {
        int row = get_row_index(y, z);
        occluders->cells[z] =
            cells_get_mask(cells, CHANNEL_OPAQUE, row) |
            cells_get_mask(cells, CHANNEL_INSIDE_GROUND, row) |
            (ids ? compare_row_in_range(ids[row], FIRST_SHADING_ID, FIRST_CLEAR_ID) : uniform_row);
    }
    occluders->has_floors = false;
    if (!channel_is_filled_with(&cells->channels[CHANNEL_LIGHT_MODIFIER], 0))
        add_barriers(cells, blocks, y, occluders);
}

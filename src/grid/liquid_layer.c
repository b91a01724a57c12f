#include "grid/liquid_layer.h"

#include "base/bits.h"
#include "base/simd.h"
#include "grid/patch.h"

static karst_box get_chunk_part(const liquid_region *region, int3 chunk) {
    return box_intersect(region->box, get_chunk_bounds(chunk));
}

karst_block liquid_find_next(const liquid_region *region, karst_block previous) {
    const block_def *after = block_table_get_variant(region->blocks, previous)->def;
    const block_def *next_def = nullptr;
    karst_block next = KARST_AIR;
    FOR_BOX (chunk, box_to_chunks(region->box)) {
        const chunk_cells *cells = region->chunks[get_neighbour_index(chunk.x, chunk.y, chunk.z)];
        if (channel_is_filled_with(&cells->channels[CHANNEL_LIGHT_MODIFIER], 0))
            continue;
        const karst_box part = get_chunk_part(region, chunk);
        const uint32_t xs = make_row_mask(part.low.x, part.high.x);
        FOR_ROWS (y, z, part) {
            const int row = get_row_index(y, z);
            FOR_BITS (x, xs & cells_get_mask(cells, CHANNEL_LIGHT_MODIFIER, row)) {
                const karst_block block = cells_get_block(cells, row * CHUNK_SIZE + x);
                const block_variant *variant = block_get_liquid(region->blocks, block);
                if (!variant || variant->def == after || variant->def == next_def ||
                    (after && strcmp(variant->def->name, after->name) < 0) ||
                    (next_def && strcmp(variant->def->name, next_def->name) > 0))
                    continue;
                next = block;
                next_def = variant->def;
            }
        }
    }
    return next;
}

uint32_t row_find_liquids(const block_table *blocks, const karst_block ids[CHUNK_SIZE],
                          uint32_t cells) {
    uint32_t liquids = 0;
    FOR_BITS (x, cells & compare_row_in_range(ids, FIRST_TRANSPARENT_EMISSIVE_ID, FIRST_OPAQUE_ID))
        liquids |= (uint32_t)(block_get_liquid(blocks, ids[x]) != nullptr) << x;
    return liquids;
}

const block_def *cells_get_fluid(const chunk_cells *cells, int index, const block_table *blocks) {
    if (cells_get_density(cells, index) < 0)
        return nullptr;
    if (cells_get_water(cells, index))
        return block_table_get_variant(blocks, blocks->water)->def;
    const block_variant *liquid = block_get_liquid(blocks, cells_get_block(cells, index));
    return liquid ? liquid->def : nullptr;
}

// A liquid replaces a small plant, and enters a fluid with which it reacts.
static bool can_enter(const block_def *liquid, const chunk_cells *cells, int index,
                      const block_table *blocks) {
    const karst_block block = cells_get_block(cells, index);
    const karst_block_info *info = &block_table_get_variant(blocks, block)->info;
    if (block != KARST_AIR && (!info->is_replaceable || info->cell_count > 1))
        return false;
    const block_def *fluid = cells_get_fluid(cells, index, blocks);
    return !fluid || liquid_find_product(liquid, fluid);
}

void liquid_layer_build(liquid_layer *layer, const liquid_region *region, karst_block block) {
    const block_def *liquid = block_table_get_variant(region->blocks, block)->def;
    for (int slot = 0; slot < NEIGHBOURHOOD_CHUNKS; slot++)
        layer->around.chunks[slot] = cells_make_air();
    FOR_BOX (chunk, box_to_chunks(region->box)) {
        const int slot = get_neighbour_index(chunk.x, chunk.y, chunk.z);
        const chunk_cells *cells = region->chunks[slot];
        auto buffers = &layer->buffers[slot];
        layer->around.chunks[slot] = *cells;
        layer->around.chunks[slot].channels[CHANNEL_BLOCK] =
            (cell_channel){.buffer = buffers->blocks};
        layer->around.chunks[slot].channels[CHANNEL_WATER] =
            (cell_channel){.buffer = buffers->levels};
        const karst_box part = get_chunk_part(region, chunk);
        FOR_ROWS (y, z, part) {
            const int first = get_row_index(y, z) * CHUNK_SIZE;
            memset(&buffers->blocks[first], 0, CHUNK_SIZE * sizeof *buffers->blocks);
            memset(&buffers->levels[first], 0, CHUNK_SIZE);
            FOR_BITS (x, make_row_mask(part.low.x, part.high.x)) {
                const int index = first + x;
                const block_variant *variant =
                    block_get_liquid(region->blocks, cells_get_block(cells, index));
                if (variant && variant->def == liquid)
                    buffers->levels[index] = (uint8_t)liquid_get_level(variant);
                else if (!can_enter(liquid, cells, index, region->blocks))
                    buffers->blocks[index] = block;
            }
        }
    }
}

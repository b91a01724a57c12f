#include "world/regions/provenance.h"

#include "base/simd.h"
#include "edit/material_map.h"
#include "edit/patch_builder.h"
#include "world/cache/loader.h"

static uint32_t find_built_blocks(const block_table *blocks, const row_values ids, uint32_t cells) {
    uint32_t built = 0;
    while (cells) {
        const karst_block id = ids[__builtin_ctz(cells)];
        const uint32_t matching = cells & compare_row_in_range(ids, id, id + 1);
        const block_variant *variant = block_table_get_variant(blocks, id);
        if (!variant_is_terrain(variant) && !variant->info.is_replaceable)
            built |= matching;
        cells &= ~matching;
    }
    return built;
}

bool provenance_compute(chunk_provenance *provenance, const chunk_cache *cache, int3 position,
                        const chunk_cells *cells, karst_error *error) {
    *provenance = (chunk_provenance){};
    if (channel_is_filled_with(&cells->channels[CHANNEL_BLOCK], KARST_AIR) &&
        channel_is_filled_with(&cells->channels[CHANNEL_WATER], 0))
        return true;
    loader loader = loader_begin(cache, 0, position.x, position.z, (column_mask){}, error);
    chunk *generated = loader_load_chunk(&loader, position.y);
    if (!generated)
        return false;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        row_values current, original;
        cells_read_row(cells, CHANNEL_BLOCK, row, current);
        cells_read_row(&generated->cells, CHANNEL_BLOCK, row, original);
        const uint32_t filled = row_find_nonzero(current);
        const uint32_t placed = filled & ~compare_rows_equal(current, original);
        provenance->placed[row] = placed;
        provenance->built[row] =
            placed | find_built_blocks(cache->definition->blocks, current, filled & ~placed);
        cells_read_row(cells, CHANNEL_WATER, row, current);
        cells_read_row(&generated->cells, CHANNEL_WATER, row, original);
        provenance->poured[row] = row_find_nonzero(current) & ~row_find_nonzero(original);
    }
    chunk_free(generated);
    return true;
}

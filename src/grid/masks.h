// Builds a chunk's mask channels from its blocks and density.
#pragma once

#include "grid/block_table.h"
#include "grid/cells.h"

static inline channel_id mask_get_source(channel_id mask) {
    return mask == CHANNEL_INSIDE_GROUND ? CHANNEL_DENSITY : CHANNEL_BLOCK;
}

// Returns a row of `mask` for a source channel whose elements all equal `fill`.
static inline int32_t mask_from_fill(channel_id mask, int32_t fill) {
    if (mask == CHANNEL_INSIDE_GROUND)
        return -(fill < 0);
    return -(mask == CHANNEL_OPAQUE ? block_is_opaque((karst_block)fill)
                                    : block_modifies_light((karst_block)fill));
}

// Builds rows `first_row` up to `end_row`. Both `mask` and its source must have buffers, and that
// of `mask` must be unshared.
SIMD_DECLARE(void, mask_build, chunk_cells *cells, channel_id mask, int first_row, int end_row);

// Rows by z of the cells in one slice at which direct sunlight ends.
typedef struct sun_occluders {
    uint32_t cells[CHUNK_SIZE];  // it does not enter these
    uint32_t floors[CHUNK_SIZE]; // it does not leave these; undefined unless `has_floors`
    bool has_floors;
} sun_occluders;

SIMD_DECLARE(void, mask_find_sun_occluders, const chunk_cells *cells, const block_table *blocks,
             int y, sun_occluders *occluders);

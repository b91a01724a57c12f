// The emissive blocks whose light may reach a chunk, and the closed faces that may stop it.
#pragma once

#include "grid/block_table.h"
#include "grid/light_volume.h"
#include "light/region.h"

// Cells of one row of the padded region that emit the same light.
typedef struct light_source_row {
    uint32_t cells; // bit 0 is at `x`
    int8_t x, y, z;
    packed_light emission;
} light_source_row;

typedef struct light_source_list {
    int count;
    bool same_colour; // every row has the same `emission`
    light_source_row rows[REGION_SIDE * REGION_SIDE * REGION_SIDE];
} light_source_list;

enum { BARRIER_PADDING = 4 };

// Bit x of rows[y + 1][axis][z + BARRIER_PADDING] is set if light cannot pass between that cell of
// the padded region and the next one along `axis`. It must be zero-initialized.
typedef struct light_barriers {
    uint64_t rows[1 + REGION_SIDE][3][BARRIER_PADDING + REGION_SIDE];
    uint64_t slices; // those with a block that has a barrier
} light_barriers;

// Returns a chunk's row of `cells`, whose bit 0 is at region coordinate `x`, as a region row.
static inline uint64_t get_region_row(uint32_t cells, int x) {
    return x < 0 ? cells >> -x : (uint64_t)cells << x;
}

// Fills `sources` with the emitters in `around` that are in range of the centre chunk, and
// `barriers` with those of its padded region.
SIMD_DECLARE(void, light_modifiers_find, const neighbourhood *around, const block_table *blocks,
             light_source_list *sources, light_barriers *barriers);

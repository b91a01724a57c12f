// A box's checksum is a sum over its cells of value × wx × wy × wz, where each weight is an odd
// hash of the cell's distance along one axis from the box's low corner. A sum may be taken in any
// order, so it does not depend on where the chunks' borders fall, and a uniform channel costs one
// product.
#pragma once

#include "grid/block_table.h"
#include "grid/cells.h"
#include "grid/light_volume.h"

typedef struct sums {
    uint64_t names; // of the hashes of block names, metadata, and material names inside ground
    uint32_t density, water, light;
} sums;

typedef struct summed_box {
    karst_box box;
    const block_table *blocks;
    uint64_t material_hashes[MAX_MATERIALS + 1]; // from 1; the first is for no ground
} summed_box;

// Adds the cells of `chunk` that are within the box to `total`. `light` may be sparse.
SIMD_DECLARE(void, sum_chunk, const summed_box *summed, int3 chunk, const chunk_cells *cells,
             const light_volume *light, sums *total);

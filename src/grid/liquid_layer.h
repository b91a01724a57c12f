// Presents one liquid as water, so that the flow rules and the meshers of water apply to it.
#pragma once

#include "grid/cells.h"
#include "grid/liquid.h"

// The blocks and water of a chunk and its neighbours, as one liquid sees them.
typedef struct liquid_layer {
    neighbourhood around; // holds no references
    struct {
        alignas(64) karst_block blocks[CHUNK_CELLS];
        uint8_t levels[CHUNK_CELLS];
    } buffers[NEIGHBOURHOOD_CHUNKS];
} liquid_layer;

// Some cells of a chunk and its neighbours.
typedef struct liquid_region {
    const chunk_cells *chunks[NEIGHBOURHOOD_CHUNKS]; // only those in `box` are read
    karst_box box;                                   // relative to the origin of the centre chunk
    const block_table *blocks;
} liquid_region;

// Returns a block of the liquid in `region` whose name is the next after that of `previous`, or
// KARST_AIR if there is none. Start with KARST_AIR.
karst_block liquid_find_next(const liquid_region *region, karst_block previous);

// Returns the cells of the mask `cells` in which the row `ids` has a liquid.
uint32_t row_find_liquids(const block_table *blocks, const karst_block ids[CHUNK_SIZE],
                          uint32_t cells);

// Returns the definition of the liquid or water in a cell, or nullptr. `index` is within `cells`.
const block_def *cells_get_fluid(const chunk_cells *cells, int index, const block_table *blocks);

// Fills the rows of `layer` that `region` touches. The water channel has the levels of the liquid
// of `block`. A cell that the liquid can enter has no block, and any other a watertight one.
void liquid_layer_build(liquid_layer *layer, const liquid_region *region, karst_block block);

// The interface through which rays, bodies and exports read chunks, however they are loaded.
#pragma once

#include "grid/block_table.h"
#include "grid/cells.h"

typedef struct cell_source {
    // Returns nullptr if loading failed, which the source reports itself, or if it serves only
    // resident chunks and `chunk` is not one. Chunks above and below the world are air.
    const chunk_cells *(*get_chunk)(void *context, int3 chunk);
    // Invalidates every chunk returned so far. Long operations call it periodically to bound
    // memory.
    void (*release_chunks)(void *context);
    void *context;
    const block_table *blocks;
    karst_progress progress; // for rays and bodies; the source itself reports a cancellation
} cell_source;

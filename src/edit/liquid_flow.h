// The flow of liquids other than water: the automaton of flow.h on a liquid_layer, and reactions.
#pragma once

#include "edit/flow.h"
#include "grid/liquid_layer.h"

// Zero it, and set the heaps of `scratch` and the fields above it.
typedef struct liquid_flow {
    block_table *blocks; // gains the levels and products that are written
    water_barriers barriers;
    uint64_t tick;
    patch_builder scratch;
    cell_bitmap written; // the cells of the open chunk that this tick has changed
    karst_box pending;   // the cells that change in this tick, or wait for their liquid's next step
    liquid_layer layer;
} liquid_flow;

// Writes one tick of every liquid for the cells in `part`, and sets `pending`. Returns false if out
// of memory.
[[nodiscard]] bool liquid_flow_write(liquid_flow *flow, patch_builder *builder, karst_box part);

// Returns whether `entries` write a liquid.
bool patch_has_liquid(patch_reader entries, const block_table *blocks);

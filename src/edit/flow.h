// The water automaton. Sources and ponds are constant here; any other value is a function of nearby
// cells. On blocks water spreads and loses a level per cell, and on ground it runs downhill.
#pragma once

#include "base/simd.h"
#include "edit/patch_builder.h"
#include "edit/water_barriers.h"

// A cell depends on the flowing water of its adjacent cells only, but on the blocks, ground,
// sources and ponds this far from it horizontally, and this far below it.
enum { FLOW_RADIUS = 2, FLOW_DEPTH = 4 };

// Returns the box that a tick of `cells` reads.
static inline karst_box flow_get_read_box(karst_box cells) {
    return (karst_box){int3_subtract(cells.low, (int3){FLOW_RADIUS, FLOW_DEPTH, FLOW_RADIUS}),
                       int3_add(cells.high, (int3){FLOW_RADIUS, 1, FLOW_RADIUS})};
}

// Returns the box of the cells whose ticks read `cells`.
static inline karst_box flow_get_dependent_box(karst_box cells) {
    return (karst_box){int3_subtract(cells.low, (int3){FLOW_RADIUS, 1, FLOW_RADIUS}),
                       int3_add(cells.high, (int3){FLOW_RADIUS, FLOW_DEPTH, FLOW_RADIUS})};
}

// Writes one tick for the cells in `part`.
void flow_write(patch_builder *builder, karst_box part, water_barriers barriers);

// Returns the level that the water in `from` gives to the cell on its horizontal side `face`, which
// water must be able to enter from there.
int flow_compute_offer(water_reader *reader, int3 from, karst_face face);

// Returns whether `cell` is the end of a stream: it rests on ground, and has no lower neighbour.
bool flow_is_pit(water_reader *reader, int3 cell);

// Returns a mask of the cells in `row` whose water value is at least `min_value`.
static inline uint32_t flow_find_values(const chunk_cells *cells, int row, int min_value) {
    const i8x32 *rows = cells->channels[CHANNEL_WATER].buffer;
    if (!rows)
        return cells_get_water(cells, 0) >= min_value ? UINT32_MAX : 0;
    return ~movemask_i8(rows[row] - (int8_t)min_value);
}

// The placements of a scatter rule's templates. A placement depends only on its position, so every
// chunk that its template intersects computes the same one.
#pragma once

#include "terrain/evaluator.h"

typedef struct placement {
    int3 anchor;
    unsigned rotation; // quarter turns, below ROTATION_COUNT
    const palette_entry *palette;
    const variant *variant;
} placement;

// Lists the placements whose templates may intersect `box`, and returns their count, which is at
// most `rule->max_placements`. `box` must be no larger than a chunk, or a column of chunks for a
// rule with a height field. The relative order of two placements is always the same.
int placements_find(const recipe *recipe, const rule *rule, evaluator *evaluator, karst_box box,
                    placement *placements);

// For level of detail: lists the placements anchored in `box`, for a rule with a height field. Only
// one grid square in each 2^`decimation` × 2^`decimation` is used, and it is also used at every
// lower `decimation`.
int placements_sample(const recipe *recipe, const rule *rule, evaluator *evaluator, karst_box box,
                      int decimation, placement *placements);

// Rotates the template-space `offset` about the placement's anchor.
static inline int3 placement_rotate(const placement *placement, int3 offset) {
    int cosine = (placement->rotation == 0) - (placement->rotation == 2);
    int sine = (placement->rotation == 1) - (placement->rotation == 3);
    return (int3){offset.x * cosine - offset.z * sine, offset.y,
                  offset.x * sine + offset.z * cosine};
}

static inline karst_box placement_get_bounds(const placement *placement) {
    return (karst_box){int3_add(placement->anchor, placement->variant->box.low),
                       int3_add(placement->anchor, placement->variant->box.high)};
}

// Writes the part of the placement's template that lies in `chunk` to `cells`. Returns false if out
// of memory.
[[nodiscard]] bool placement_write(const recipe *recipe, const placement *placement, int3 chunk,
                                   pool *pool, chunk_cells *cells);

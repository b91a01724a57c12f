// Searches a recipe's terrain for a new player's first view, which faces north.
#pragma once

#include "terrain/terrain.h"

// The y-invariant number fields that the search samples. docs/terrain.md describes them.
typedef enum view_field {
    VIEW_HEIGHT,
    VIEW_WATER_LEVEL,
    VIEW_CANOPY,
    VIEW_SITE,
    VIEW_INTEREST,
    VIEW_REGION,
    VIEW_FIELD_COUNT,
} view_field;

// Sets `viewpoint` to the column with the highest score, or to the origin if no candidate has a
// positive one. `fields` holds node indices of `recipe`. The result is within 4,096 cells of the
// origin on each axis, and identical on every processor. Returns false if out of memory.
[[nodiscard]] bool viewpoint_find(recipe *recipe, const int fields[VIEW_FIELD_COUNT],
                                  simd_level simd, int3 *viewpoint);

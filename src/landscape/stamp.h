// Plans height-map stamps.
#pragma once

#include "edit/heightmap.h"
#include "landscape/planner.h"

[[nodiscard]] bool stamp_plan(landform_planner *planner, const karst_stamp_desc *stamp,
                              karst_error *error);

// Converts an imported `image` as karst_height_map_load describes.
[[nodiscard]] bool height_map_reduce(const heightmap *image, int max_side, heap *heap,
                                     karst_height_map *map, karst_error *error);

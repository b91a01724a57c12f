// Plans the planting and the removal of trees and plants.
#pragma once

#include "karst.h"
#include "landscape/planner.h"
#include "landscape/tree_library.h"

// Both set `count` to the number of trees and plants. The first may register blocks in `blocks`.
[[nodiscard]] bool vegetation_plan_planting(landform_planner *planner,
                                            const karst_planting_desc *desc, tree_library *library,
                                            block_table *blocks, size_t *count, karst_error *error);
[[nodiscard]] bool vegetation_plan_removal(landform_planner *planner, karst_point at, double radius,
                                           size_t *count, karst_error *error);

// Adds the mirrored and rotated images of a placement or a removal to its plan.
#pragma once

#include "edit/placement.h"

// As karst_plan_add_symmetry: fills the empty plan of `planner` from `original`.
[[nodiscard]] bool plan_symmetry(const planner *planner, const karst_symmetry *symmetry,
                                 const karst_block_plan *original);

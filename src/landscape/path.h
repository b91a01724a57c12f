// Plans roads, bridges, tunnels and river beds.
#pragma once

#include "karst.h"
#include "landscape/planner.h"

// It may register blocks in `blocks`.
[[nodiscard]] bool path_plan(landform_planner *planner, const karst_path_desc *desc,
                             block_table *blocks, karst_error *error);

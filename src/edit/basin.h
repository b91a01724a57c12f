// Finds the cells of a basin, or where it leaks.
#pragma once

#include "edit/flood.h"

// Searches with `flood`, which has just been reset. If the basin is closed, its cells are the nodes
// of `flood`. `query` must be in range, with a positive `max_cell_count`.
[[nodiscard]] bool basin_find(flood *flood, const karst_basin_query *query, karst_basin *basin,
                              karst_error *error);

// Simulates erosion on a height field under a brush, in integers.
#pragma once

#include "edit/brush.h"
#include "grid/source.h"

// Fills `map` with the changes of height for `brush`, and its values into `storage`. Returns false
// if out of memory, or if `source` has failed.
[[nodiscard]] bool erosion_compute_map(const brush *brush, const cell_source *source,
                                       buffer *storage, displacement_map *map, karst_error *error);

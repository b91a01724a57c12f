// Converts a model's cells to a density field.
#pragma once

#include "grid/sparse.h"

// Writes `density`, which is negative exactly where `cells` is nonzero.
[[nodiscard]] bool smooth_ground(const sparse *cells, sparse *density, progress_range progress,
                                 karst_error *error);

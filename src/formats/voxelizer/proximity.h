// Unsigned distances from the cell centres to a mesh. A proximity is linear in the squared
// distance: MAX_PROXIMITY on the surface, and 0 from GRID_MARGIN cells away.
#pragma once

#include "base/dispatch.h"
#include "formats/voxelizer/voxelizer.h"

enum {
    PROXIMITY_PER_SQUARE_CELL = 2047,
    MAX_PROXIMITY = PROXIMITY_PER_SQUARE_CELL * GRID_MARGIN * GRID_MARGIN,
};

// Writes the proximities to the empty `grid`. They are exact in the cells that position the
// ground's surface, and further out are those of the nearest crossing.
SIMD_DECLARE(bool, compute_proximities, const voxelizer *state, sparse *grid,
             progress_range progress);

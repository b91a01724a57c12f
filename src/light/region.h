// A flood covers a padded region: the chunk plus LIGHT_PADDING cells on every side. The region is
// 64 cells wide, so a row along x fits one 64-bit word, as does a set of slices.
#pragma once

#include "grid/cells.h"
#include "grid/light_volume.h"

// A chunk's light volume depends on no cell further from the chunk than this.
enum { LIGHT_PADDING = 16 };

enum {
    REGION_SIDE = CHUNK_SIZE + 2 * LIGHT_PADDING,
    OUTPUT_FIRST = LIGHT_PADDING - 1, // the output range, on each axis
    OUTPUT_LAST = OUTPUT_FIRST + LIGHT_SIDE - 1,
};

// Returns the distance from region coordinate `at` to the output range, or 0 inside it.
static inline int get_distance_to_output(int at) {
    return max_int(max_int(OUTPUT_FIRST - at, at - OUTPUT_LAST), 0);
}

// The brushes that move the surface vertically: raise, lower, roughen and erode. Each resamples the
// cells from a distance above or below, so caves, overhangs and materials move with the surface.
#pragma once

#include "karst.h"

// Displacements are in 1/BRUSH_UNIT of a cell, and at most this many cells.
enum { MAX_DISPLACEMENT_CELLS = 16 };

// The displacement of each `step`-th column, before the brush's strength and falloff.
typedef struct displacement_map {
    int32_t *values; // in rows along x
    int x, z;        // of the first column
    int width, length, step;
} displacement_map;

static inline bool mode_displaces_surface(int mode) { return mode >= KARST_BRUSH_RAISE; }

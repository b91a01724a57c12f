// The geometry of a roof: concentric rings, each one cell further in from the eaves.
#pragma once

#include "edit/build_row.h"

typedef struct roof_geometry {
    karst_box footprint; // of the walls; `low.y` is the first level above them
    bool slopes_x, slopes_z;
    karst_roof_desc desc;
} roof_geometry;

karst_box roof_get_bounds(const roof_geometry *roof);

// Appends to `row`. `y` and `z` must be within the bounds.
void roof_list_spans(const roof_geometry *roof, int y, int z, build_row *row);

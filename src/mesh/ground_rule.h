// Where the ground's surface crosses the edge between two cell centres.
#pragma once

#include "rules/vertex.h"

// Scalar edge_crossing for the densities `solid` and `empty`.
static inline int compute_ground_crossing(int solid, int empty) {
    return edge_crossing(as_ints(solid), as_ints(empty))[0];
}

// Returns the vertical offset, in KARST_GROUND_UNIT, that puts a plant or torch on the ground
// surface. Meshing and ray casting share it.
static inline int compute_ground_offset(int density, int density_below, karst_block below) {
    bool is_on_ground = density_below < 0 && density > 0 && below == KARST_AIR;
    return is_on_ground ? compute_ground_crossing(density_below, density) - GROUND_MIDPOINT : 0;
}

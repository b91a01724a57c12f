// The marching cubes case table.
//
// Corner c lies at x = c & 1, y = c >> 1 & 1, z = c >> 2, and bit c of a case is set if it is
// solid. An edge id is its lower corner times four plus its axis.
#pragma once

#include "base/coords.h"

enum { CASE_COUNT = 256, CASE_MAX_TRIANGLES = 5, CUBE_CORNERS = 8 };

// Sixteen bytes with no padding, so that shaders can read the table directly.
typedef struct ground_case {
    uint8_t edges[3 * CASE_MAX_TRIANGLES]; // anticlockwise from the empty side
    uint8_t index_count;
} ground_case;

void ground_cases_derive(ground_case cases[CASE_COUNT]);

static inline int3 get_corner_offset(int corner) {
    return (int3){corner & 1, corner >> 1 & 1, corner >> 2};
}
static inline int get_edge_corner(int edge) { return edge >> 2; }
static inline int get_edge_axis(int edge) { return edge & 3; }

static inline int get_edge_between(int corner, int other) {
    return (corner & other) << 2 | (corner ^ other) >> 1;
}

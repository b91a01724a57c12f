// Cuts axis-aligned rectangles and boxes by the ground's surface, given the density at the nodes on
// their outlines. The cut of a rectangle depends only on its nodes, so boxes that share it agree.
#pragma once

#include "formats/surface/block_occupancy.h"

// Vertices are in KARST_GROUND_UNITs from the current chunk, and anticlockwise from outside.
typedef struct triangle_sink {
    void (*add)(void *context, int3 a, int3 b, int3 c);
    void *context;
} triangle_sink;

// A rectangle has up to four crossings, and a box up to half a cell of rectangles along each side.
enum {
    MAX_OUTLINE_POINTS = 4 * CELL_STEPS + 4,
    MAX_CONTOUR_SEGMENTS = 2 * KARST_FACE_COUNT * CELL_STEPS * CELL_STEPS / 4,
};

typedef enum point_kind : uint8_t { POINT_EMPTY, POINT_BURIED, POINT_CROSSING } point_kind;

typedef struct outline_point {
    int3 position;
    point_kind kind;
    bool is_pinched; // two blocks touch only along the edge to the next point
} outline_point;

// A convex polygon with the normal `face`, anticlockwise. A crossing lies between each empty point
// and an adjacent buried one, and a straight side has at most one.
typedef struct outline {
    karst_face face;
    int count;
    outline_point points[MAX_OUTLINE_POINTS];
} outline;

// The ground's surface on the faces of a box, as directed segments. Initialize only `count`.
typedef struct contour {
    int count;
    int3 segments[MAX_CONTOUR_SEGMENTS][2];
} contour;

typedef struct density_node {
    int3 position;
    int density; // to any scale; zero is buried, so ground that is flush with a block joins it
} density_node;

// Returns the crossing between nodes of different signs, which are at least STEP_UNITS apart.
int3 compute_node_crossing(density_node from, density_node to);

// Appends `from`, and the crossing between it and `to` if there is one.
void outline_add_edge(outline *outline, density_node from, density_node to, bool is_pinched);

// These triangulate all of `outline`, its part outside the ground, and its part inside.
void outline_emit_whole(outline *outline, triangle_sink sink); // consumes `outline`
void outline_emit_empty(const outline *outline, triangle_sink sink);
void outline_emit_buried(outline *outline, triangle_sink sink); // consumes `outline`

// Adds the segments on `outline`, which is part of the box's surface and faces out of it.
void contour_add_outline(contour *contour, const outline *outline);

// Triangulates the ground's surface inside `bounds`, which is in KARST_GROUND_UNITs, and empties
// `contour`.
void contour_emit(contour *contour, karst_box bounds, triangle_sink sink);

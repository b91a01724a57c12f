// Decimates a LOD tile's ground wherever shape and appearance change by less than a pixel.
#pragma once

#include "lod/terrain.h"

enum {
    MAX_SURFACE_POINTS = 3 * TILE_CELLS * (TILE_CELLS + 1) * (TILE_CELLS + 1),
    MAX_SURFACE_CORNERS = 15 * TILE_CELLS * TILE_CELLS * TILE_CELLS,
};

typedef struct surface_point {
    karst_far_vertex vertex;
    bool locked;         // on the tile boundary, where it must match the next tile and the seam
    bool low_visibility; // dark, hidden or deep under water; allows a larger error
    bool hidden;         // a triangle with three hidden points is omitted
} surface_point;

// A sum of squared distances to planes, each weighted by its triangle's area.
typedef struct quadric {
    float xx, yy, zz, xy, xz, yz, x, y, z, constant, weight;
} quadric;

typedef struct simplifier {
    int tolerance_scale; // at least 1; larger where fog reduces contrast
    int point_count, corner_count;
    surface_point points[MAX_SURFACE_POINTS];
    uint16_t corners[MAX_SURFACE_CORNERS]; // points, three to a triangle

    // The corners at each point are a linked list.
    uint16_t first_corner[MAX_SURFACE_POINTS], next_corner[MAX_SURFACE_CORNERS];
    quadric quadrics[MAX_SURFACE_POINTS];
    uint32_t vertex_indices[MAX_SURFACE_POINTS]; // in the list of vertices
} simplifier;

// Fills the empty lists `vertices` (karst_far_vertex) and `indices` (uint32_t). `points` is not
// modified.
void simplify_surface(simplifier *surface, buffer *vertices, buffer *indices);

// After simplify_surface: returns the index of `point` in `vertices`, appending it if absent.
uint32_t simplifier_get_vertex(simplifier *surface, int point, buffer *vertices);

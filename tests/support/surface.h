// A triangle soup, with geometric queries and assertions.
#pragma once

#include "base/vector.h"
#include "support/test.h"

typedef struct triangle {
    karst_point corners[3];
} triangle;

typedef struct surface {
    triangle *triangles;
    size_t count, capacity;
} surface;

void surface_add(surface *surface, karst_point a, karst_point b, karst_point c);
void surface_add_ground(surface *surface, const karst_mesh *mesh, int3 origin);
void surface_add_quads(surface *surface, const karst_mesh *mesh, int3 origin);
void surface_add_models(surface *surface, const karst_mesh *mesh, int3 origin);
void surface_free(surface *surface);

// Keeps the file's axes, and asserts that each stored normal matches its triangle.
surface surface_read_stl(const char *path);

// Returns a normal whose length is twice the area of `triangle`.
karst_point triangle_get_normal(const triangle *triangle);

double surface_get_area(const surface *surface);
double surface_get_volume(const surface *surface);

// Asserts that, after welding equal vertices, no triangle is degenerate and each edge is traversed
// equally often in both directions: exactly once, unless `shells_may_touch`.
void assert_closed(const surface *surface, bool shells_may_touch);

// Returns the first triangle that the ray hits, or nullptr.
const triangle *surface_raycast(const surface *surface, karst_point from, karst_point direction);

// Returns the box of cells whose faces `quad` merges.
karst_box quad_get_cells(karst_quad quad);
karst_face quad_get_face(karst_quad quad);

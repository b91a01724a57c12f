// Most LOD vertices are corners of rectangles. Only two opposite corners of each are stored, as an
// adjacent pair, and lod.vert reconstructs the others.
//
// Compressed index 2n refers to stored vertex n. Index 2n + 1 refers to that vertex with its
// partner's x, or with its partner's z if their x are equal.
#pragma once

#include "karst.h"

// Returns the number of vertices written to `stored`, and sets each vertex's compressed index in
// `remap`. Both arrays need a capacity of `mesh->far_vertex_count`.
uint32_t lod_compress_vertices(const karst_mesh *mesh, karst_far_vertex *stored, uint32_t *remap);

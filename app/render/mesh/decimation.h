// A software renderer has a fixed cost per triangle. So a chunk's ground gets a second, decimated
// index list over the same vertices, used where a cell spans only a few pixels.
//
// Vertex clustering merges similar, coplanar vertices within each cube of three cells. Vertices on
// the chunk's boundary or between materials are kept, so that no cracks open.
#pragma once

#include "render/mesh/clusters.h"

typedef struct decimated_ground {
    ARRAY(uint32_t) indices;
    ARRAY(uint32_t) replacements; // scratch: the replacement of each vertex
} decimated_ground;

// Call after clusters_sort. Sets `clusters->decimated_ground`, and extends the cluster boxes to
// contain it. Returns false if out of memory.
bool ground_decimate(const karst_mesh *mesh, chunk_clusters *clusters, decimated_ground *result);

void decimated_ground_free(decimated_ground *ground);

// Converts each mesh to its upload format on the worker thread that built it, so that the main
// thread only copies it. Data that karst_mesh has no field for goes in its attachment.
#pragma once

#include "render/mesh/decimation.h"
#include "render/mesh/lod_clusters.h"

// A chunk's attachment. The mesh's arrays are sorted by cluster.
typedef struct prepared_chunk {
    chunk_clusters clusters;
    uint32_t decimated_count;
    uint32_t decimated_indices[];
} prepared_chunk;

// A LOD tile's attachment. The mesh keeps only its ranges.
typedef struct prepared_tile {
    lod_bounds bounds;
    uint32_t index_size; // 2, or 4 for the rare mesh that needs it
    uint32_t vertex_count, element_count;
    bool clustered;
    _Alignas(16)
        karst_far_vertex elements[]; // compressed vertices, indices, and optional lod_clusters
} prepared_tile;

static inline const lod_clusters *prepared_tile_get_clusters(const prepared_tile *tile) {
    return tile->clustered ? (const void *)(tile->elements + tile->element_count) : nullptr;
}

typedef struct preparer_scratch {
    clustered_mesh clustered;
    decimated_ground decimated;
    ARRAY(karst_far_vertex) stored;
    ARRAY(uint32_t) remap;
    ARRAY(uint8_t) attachment;
} preparer_scratch;

// Zero-initialize it.
typedef struct preparer {
    bool for_software; // decimates ground, and splits LOD tiles into clusters
    preparer_scratch scratches[KARST_MAX_WORKERS + 1];
} preparer;

karst_preparer preparer_get_callback(preparer *preparer);
void preparer_free(preparer *preparer);

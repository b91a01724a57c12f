// Splits a LOD tile's opaque triangles into a horizontal grid of clusters. Much of a tile is often
// occluded, and a software renderer also spends time on occluded triangles.
#pragma once

#include "karst.h"

enum {
    LOD_CLUSTERS_ACROSS = 3,
    LOD_CLUSTERS = LOD_CLUSTERS_ACROSS * LOD_CLUSTERS_ACROSS,
    ALL_LOD_CLUSTERS = (1 << LOD_CLUSTERS) - 1,
    CLUSTERED_PARTS = KARST_FAR_WATER, // the parts before KARST_FAR_WATER
};

typedef uint16_t lod_cluster_set; // one bit per cluster

typedef struct lod_bounds {
    int16_t low[3], high[3]; // in vertex units
} lod_bounds;

typedef struct lod_clusters {
    lod_cluster_set filled;
    lod_bounds bounds[LOD_CLUSTERS];
    uint16_t starts[CLUSTERED_PARTS][LOD_CLUSTERS + 1]; // index offsets within each part
} lod_clusters;

lod_bounds lod_compute_bounds(const karst_mesh *mesh);

// Returns whether `mesh` has enough triangles to benefit, and few enough for 16-bit offsets.
bool lod_should_cluster(const karst_mesh *mesh);

// Writes the indices of the clustered parts, remapped through `remap` and sorted by cluster within
// each part. `clusters` must be zeroed.
void lod_clusters_sort(const karst_mesh *mesh, const uint32_t *remap, lod_clusters *clusters,
                       uint16_t *indices);

// Sorts a chunk's opaque faces into eight clusters, one per octant. Each is culled separately, for
// example a cave just below the surface.
#pragma once

#include "render/mesh/faces.h"

// Bit `axis` of a cluster's index is set in the chunk's high half along that axis.
enum { CLUSTERS = 8 };

// In cells from the chunk's low corner.
typedef struct cluster_box {
    int8_t low[3], high[3];
    bool daylit; // it contains a face with sky light
} cluster_box;

static const cluster_box EMPTY_BOX = {.low = {INT8_MAX, INT8_MAX, INT8_MAX},
                                      .high = {INT8_MIN, INT8_MIN, INT8_MIN}};

void cluster_box_extend(cluster_box *bounds, cluster_box box);

// The ranges count quads, model faces, model instances and ground triangles.
typedef struct chunk_clusters {
    cluster_box boxes[CLUSTERS]; // EMPTY_BOX for an empty cluster
    karst_range quads[KARST_TRANSLUCENT][KARST_FACE_COUNT][CLUSTERS];
    karst_range models[KARST_TRANSLUCENT][CLUSTERS];
    karst_range model_instances[CLUSTERS];
    karst_range plain_ground[CLUSTERS], mixed_ground[CLUSTERS];
    karst_range decimated_ground[CLUSTERS]; // see decimation.h
} chunk_clusters;

// A mesh's arrays, in the order that the clusters' ranges refer to.
typedef struct clustered_mesh {
    ARRAY(karst_quad) quads;
    ARRAY(karst_quad_light) quad_lights;
    vertex_list models;
    instance_list model_instances;
    instance_list split_instances; // scratch: with at most INSTANCE_FACES each
    ARRAY(uint32_t) ground_indices;
    ARRAY(uint8_t) cluster_indices; // scratch: each element's cluster
} clustered_mesh;

// Points `mesh` at sorted copies of its arrays in `result`. Returns false if out of memory.
bool clusters_sort(karst_mesh *mesh, chunk_clusters *clusters, clustered_mesh *result);
void clustered_mesh_free(clustered_mesh *mesh);

cluster_box cluster_box_from_vertices(const karst_model_vertex *vertices, size_t count);

// Extends `box` to contain the ground vertices that `indices` refer to.
void cluster_box_include_ground(cluster_box *box, const karst_mesh *mesh, const uint32_t *indices,
                                size_t count);

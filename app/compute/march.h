// Dispatches marching cubes on many fields at once.
#pragma once

#include "compute/fields.h"
#include "render/mesh/clusters.h"

// Same layouts as in kernels/march.comp.
typedef struct march_params {
    field_view field;
    int32_t pad_indices;           // if nonzero, unused indices form degenerate triangles
    karst_range vertices, indices; // output ranges
} march_params;

typedef struct march_counts {
    uint32_t vertex_count, index_count;        // if either exceeds its range, nothing was written
    uint32_t plain[CLUSTERS], mixed[CLUSTERS]; // triangle counts, in output order
    struct {
        uint32_t cubes[3]; // bit n is set if a cube has coordinate n on that axis
        uint32_t daylit;
    } extents[CLUSTERS];
} march_counts;

// Buffer textures, of karst_ground_vertex and of indices.
typedef struct march_target {
    GLuint vertices, indices;
} march_target;

// Output buffers for meshes that are not drawn.
typedef struct march_output {
    gpu_buffer vertices, indices;
    march_target target;
} march_output;

bool march_output_reserve(march_output *output, size_t vertices, size_t indices,
                          karst_error *error);
void march_output_free(march_output *output);

// `counts` receives one march_counts for each of `params`.
bool march_dispatch(device *device, const gpu_buffer *fields, const march_params *params,
                    size_t count, march_target target, readback *counts, karst_error *error);

static inline bool march_result_fits(const march_params *params, const march_counts *counts) {
    return counts->vertex_count <= params->vertices.count &&
           counts->index_count <= params->indices.count;
}

// Meshes a box as the game draws it, in batches of textured triangles with one material each. A
// batch goes to the sink when it is full, so the whole mesh is never in memory.
#pragma once

#include "formats/export_job.h"
#include "formats/surface/materials.h"

typedef struct batch_vertex {
    float position[3]; // from the box's low corner
    float normal[3];
    float uv[2];      // from the image's top left; repeats beyond 1
    uint16_t tint[4]; // linear; stored only with MATERIAL_VERTEX_TINTS
} batch_vertex;

typedef struct batch {
    buffer vertices;
    buffer indices; // uint16_t, three to a triangle
    size_t vertex_size;
    uint32_t vertex_count;
} batch;

static inline const batch_vertex *batch_get_vertex(const batch *batch, uint32_t index) {
    return (const void *)(batch->vertices.bytes + index * batch->vertex_size);
}

typedef struct batch_sink {
    bool (*write)(void *context, uint32_t material, const batch *batch, karst_error *error);
    void *context;
    bool tints_in_vertices;
} batch_sink;

[[nodiscard]] bool batches_export(export_job *job, material_table *materials, batch_sink sink,
                                  karst_error *error);

// Returns a value from 0 to 1.
double convert_srgb_to_linear(uint8_t value);

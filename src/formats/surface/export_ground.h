// Meshes the ground in a box as a closed surface with no T-junctions: the game's triangles, clipped
// to the box and capped.
#pragma once

#include "formats/surface/export_walk.h"

// `corners` are relative to the current chunk and anticlockwise from outside, with no light.
typedef struct ground_sink {
    void (*add)(void *context, const karst_ground_vertex *corners[3]);
    void *context;
} ground_sink;

static inline int3 ground_vertex_get_position(const karst_ground_vertex *vertex) {
    return (int3){vertex->x, vertex->y, vertex->z};
}

static inline karst_ground_vertex make_ground_vertex(int3 at, karst_material material) {
    return (karst_ground_vertex){
        .x = (uint16_t)at.x, .y = (uint16_t)at.y, .z = (uint16_t)at.z, .material = material};
}

// Meshes the chunk's unclipped ground, on the back end if there is one. Changes `chunk->input`.
[[nodiscard]] bool mesh_chunk_ground(export_chunk *chunk, karst_mesh *mesh, karst_error *error);

[[nodiscard]] bool export_ground(export_chunk *chunk, ground_sink sink, karst_error *error);

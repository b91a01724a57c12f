// The input of the mesher benchmarks: a cube of chunks surrounded by air.
#pragma once

#include "bench.h"
#include "mesh/mesher.h"

typedef enum scene_kind {
    SCENE_HILLS,
    SCENE_CAVES,
    SCENE_RANDOM,
    SCENE_CHESSBOARD,
    SCENE_FURNITURE,   // SCENE_RANDOM, with a piece of furniture in place of each cube
    SCENE_CUBE_FLOORS, // every fourth slice is a floor, with shafts for sunlight and a few torches
    SCENE_SLAB_FLOORS,
} scene_kind;

typedef struct scene {
    scene_kind kind;
    int side; // in chunks
    chunk_cells *chunks;
    pool *pool;
    content content;
    block_table *blocks;
    simd_level simd;
} scene;

// Create the shape `kind` from blocks or from ground. On failure, print the error and return
// nullptr.
scene *scene_create_blocks(scene_kind kind, int side);
scene *scene_create_ground(scene_kind kind, int side);
void scene_destroy(scene *scene);
const char *scene_get_name(const scene *scene);

static inline karst_box scene_get_chunk_bounds(const scene *scene) {
    return (karst_box){{0, 0, 0}, {scene->side - 1, scene->side - 1, scene->side - 1}};
}

chunk_cells *scene_get_chunk(const scene *scene, int3 chunk);
neighbourhood scene_get_neighbourhood(const scene *scene, int3 chunk);

// Maps `block` to a byte, for peers with 8-bit ids. Air is 0.
static inline uint8_t scene_encode_block(karst_block block) { return block ? block % 255 + 1 : 0; }

// Writes blocks or density, by `channel`, as a cube of bytes in [y][z][x] order. Returns the path.
bench_text scene_write(const scene *scene, channel_id channel);

// Rebuilds `mask` for the centre chunk and meshes it, as a world does.
karst_mesh scene_mesh_chunk(const scene *scene, mesher *mesher, const neighbourhood *around,
                            channel_id mask, const light_volume *light);

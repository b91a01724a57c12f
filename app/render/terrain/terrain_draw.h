// Draws terrain parts, with one multi-draw call per shader kind.
#pragma once

#include "render/renderer.h"
#include "render/terrain/terrain_cull.h"
#include "render/view/depth_partitions.h"

enum { BATCH_RANGES = 4096 };

// Index ranges queued for one draw call.
typedef struct batch {
    shader_kind kind;
    unsigned variant;
    depth_partition partition;
    const lod_buffer_block *block; // nullptr unless drawing LOD tiles
    float fade_alpha;              // of fading tiles
    GLsizei size;
    GLsizei counts[BATCH_RANGES];
    const void *offsets[BATCH_RANGES];
    GLint bases[BATCH_RANGES];
} batch;

typedef struct terrain_batcher {
    terrain *terrain;
    shader_set *shaders;
    depth_partitions partitions;
    GLuint vertex_array, face_indices;
    renderer_stats stats;
    bool throttled;   // for a software renderer: see throttle_driver
    size_t unflushed; // triangles
    GLsync flushed;
    batch batch;
} terrain_batcher;

// The maximum number of faces in one range of `face_indices`.
enum { MAX_DRAWN_FACES = (UINT16_MAX + 1) / FACE_VERTICES };

bool terrain_batcher_open(terrain_batcher *batcher, terrain *terrain, shader_set *shaders,
                          karst_error *error);
void terrain_batcher_close(terrain_batcher *batcher);

// Both leave the near depth partition bound.
void terrain_draw_opaque(terrain_batcher *batcher, const terrain_part *parts, size_t count);
void terrain_draw_translucent(terrain_batcher *batcher, const part_list *parts, karst_cell eye);

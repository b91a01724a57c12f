// Block instances outside the chunk meshes. All instances of one block are drawn in one call.
#pragma once

#include "render/icon_layout.h"
#include "render/terrain/terrain_draw.h"
#include "render/view/frame.h"

// Same layout as the instance attributes in model.vert.
typedef struct block_instance {
    float transform[3][4]; // rows of an affine matrix
    float light[4];
    float opacity, faces;
    karst_block block;
    bool blended;
} block_instance;

typedef struct block_instances {
    karst_world *world;
    terrain_batcher *batcher;
    GLuint vertex_array, buffer;
    ARRAY(block_instance) list;
    ARRAY(icon_layout) icon_layouts; // indexed by block; computed on first use
    uint32_t block_generation;       // of the ids in `icon_layouts`
} block_instances;

void instances_open(block_instances *instances, karst_world *world, terrain_batcher *batcher);
void instances_close(block_instances *instances);

// Each replaces the instances that the draw calls below use.
bool instances_set_scene(block_instances *instances, const scene *scene,
                         const frame_uniforms *frame, karst_error *error);
bool instances_set_icons(block_instances *instances, const block_icon *icons, size_t count,
                         int height, karst_error *error);

void instances_draw_opaque(const block_instances *instances, unsigned variant);
void instances_draw_blended(const block_instances *instances, unsigned variant);

// The scene graph of a .vox file, in MagicaVoxel's own frame, which has Z up.
#pragma once

#include "formats/input.h"

enum { VOX_MAX_DEPTH = 1024, VOX_MAX_VISITS = 1 << 22, VOX_MAX_OFFSET = 1 << 28 };

// Coordinate i of the result is sign[i] * v[axis[i]] + shift[i].
typedef struct vox_transform {
    int axis[3], sign[3];
    int32_t shift[3];
} vox_transform;

typedef struct vox_instance {
    int32_t model;
    vox_transform transform;
} vox_instance;

typedef struct vox_scene {
    buffer nodes, hidden_layers;
} vox_scene;

static inline vox_transform vox_make_identity(void) {
    return (vox_transform){{0, 1, 2}, {1, 1, 1}, {0}};
}

// Parses the `content` of the chunk `id`, and ignores chunks that are not part of the graph.
void vox_scene_read_chunk(vox_scene *scene, const char id[4], input *content);

// Appends a vox_instance to `instances` for each visible model, in depth-first order.
[[nodiscard]] bool vox_scene_list_instances(vox_scene *scene, buffer *instances, input *file);

void vox_scene_free(vox_scene *scene);

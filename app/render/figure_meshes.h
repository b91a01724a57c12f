// The meshes of figures on the GPU: one for each entity type that is drawn, and each plain shape.
#pragma once

#include "render/gl/shaders.h"
#include "render/scene.h"
#include "shared/array.h"

enum { FIGURE_VERTEX_ATTRIBUTES = 4 };

// In quads. The first `coarse_count` are those that can be seen from afar.
typedef struct part_range {
    uint32_t first, count, coarse_count;
} part_range;

typedef struct figure_mesh {
    const karst_entity_type *type; // null until it is loaded
    GLuint vertex_array, buffer;
    part_range parts[KARST_MAX_MODEL_PARTS];
    float radius; // of a sphere about the feet that contains the rest pose
} figure_mesh;

// The zero value is empty.
typedef struct figure_meshes {
    ARRAY(figure_mesh) list;
    GLuint quad_indices; // 32-bit, two triangles for each quad
    size_t indexed_quad_count;
} figure_meshes;

// Sets `index` to that of the mesh of `figure` in `meshes->list`, and builds it on first use.
[[nodiscard]] bool figure_meshes_load(figure_meshes *meshes, const karst_world *world,
                                      const scene_figure *figure, size_t *index,
                                      karst_error *error);
void figure_meshes_free(figure_meshes *meshes);

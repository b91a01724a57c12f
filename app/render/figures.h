// Culls, poses and draws a scene's figures, with one instanced call for each part of a mesh.
#pragma once

#include "render/figure_meshes.h"
#include "render/view/frame.h"

typedef enum figure_pass : uint8_t {
    FIGURE_PASS_OPAQUE,
    FIGURE_PASS_SHADOW_MAP,
    FIGURE_PASS_BLOB_SHADOWS, // blended
} figure_pass;

// The zero value is ready to use.
typedef struct figure_renderer {
    figure_meshes meshes;
    GLuint instance_buffer;
    ARRAY(struct culled_figure) culled;
    ARRAY(struct figure_batch) batches;
    ARRAY(struct part_instance) instances;
} figure_renderer;

void figures_free(figure_renderer *figures);

// Replaces the figures that figures_draw draws.
[[nodiscard]] bool figures_set_scene(figure_renderer *figures, const karst_world *world,
                                     const scene *scene, const frame_uniforms *frame,
                                     karst_error *error);

// Draws into the near depth partition, which must be bound.
void figures_draw(const figure_renderer *figures, shader_set *shaders, figure_pass pass,
                  unsigned variant);

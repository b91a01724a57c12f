// Draws a world into the current window.
//
// These calls set the OpenGL state that they need. They leave the default framebuffer bound, with a
// full viewport, texture unit 0 active, and depth testing, culling and blending off. The other
// texture units belong to the renderer, and must not be rebound.
#pragma once

#include "render/scene.h"

typedef struct renderer renderer;

// Needs a current gl_window. Close it before the window and the world.
bool renderer_open(renderer **renderer, karst_world *world, karst_error *error);
void renderer_close(renderer *renderer); // nullptr is allowed

// Discards the renderer's meshes, and binds it to the new `viewer`. Close the viewer before the
// renderer.
bool renderer_open_viewer(renderer *renderer, karst_viewer **viewer, karst_viewer_desc desc,
                          karst_error *error);

// Handles all of `viewer`'s mesh events and its draw list. Call it after every world update.
bool renderer_update_meshes(renderer *renderer, karst_viewer *viewer, karst_error *error);

// Handles mesh events in place of the renderer, for a back end that meshes the ground itself.
struct terrain;
typedef struct mesh_source {
    bool (*handle_events)(void *context, struct terrain *terrain, karst_viewer *viewer,
                          karst_error *error);
    void (*cancel)(void *context, struct terrain *terrain); // cancels pending work
    void *context;
} mesh_source;

// A zeroed `source` removes the current one.
void renderer_set_mesh_source(renderer *renderer, mesh_source source);

// The two halves of renderer_update_meshes. Only the second may be skipped for an update that is
// not drawn.
bool renderer_handle_events(renderer *renderer, karst_viewer *viewer, karst_error *error);
void renderer_update_draw_list(renderer *renderer, karst_viewer *viewer);

// Draws the whole window. Detects whether the camera is under water or under ground.
bool renderer_draw(renderer *renderer, const scene *scene, karst_error *error);

// Draws over the window, which is `width` by `height` pixels. Respects the scissor box.
bool renderer_draw_icons(renderer *renderer, const block_icon *icons, size_t count, int width,
                         int height, karst_error *error);

typedef struct renderer_stats {
    size_t chunks;       // chunks and LOD tiles with a mesh
    size_t chunks_drawn; // in the last frame's field of view
    // Both cover the last frame's terrain, including shadow passes. Conditionally rendered
    // triangles are not counted.
    size_t triangles;
    size_t draw_calls;
    size_t mesh_bytes; // of graphics memory
} renderer_stats;

renderer_stats renderer_describe(const renderer *renderer);

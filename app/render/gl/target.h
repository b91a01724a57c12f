// The frame's render target: the default framebuffer, or a multisampled one for MSAA.
#pragma once

#include "render/gl/shaders.h"

typedef struct render_target {
    int width, height, samples;
    GLuint framebuffer, colour, depth; // all 0 if `samples` is 0
    GLuint copy_framebuffer, colour_copy, depth_copy;
} render_target;

// Binds `target` for drawing. Recreates it if `width`, `height` or `samples` has changed.
bool target_begin(render_target *target, int width, int height, int samples, karst_error *error);

// Copies the current colour and depth to textures that shaders can sample.
void target_copy(const render_target *target);

// Row y of the frame is row |flip - y| of a copy. The default framebuffer is stored top-down, and a
// software blit that preserves that order is thirty times as fast.
int target_get_copy_flip(const render_target *target);

// Resolves the samples into the default framebuffer.
void target_end(const render_target *target);

void target_free(render_target *target);

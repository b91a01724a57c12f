// Cascaded shadow maps for the sun or moon: a fine cascade near the camera, and a coarse one.
#pragma once

#include "render/gl/shaders.h"
#include "render/view/frame.h"

enum { MAX_SHADOW_DISTANCE = 512 }; // maximum distance of terrain in a shadow map

typedef struct shadow_maps {
    GLuint texture, framebuffer;
} shadow_maps;

// Sets `frame`'s shadow_from_position and shadow_texel.
void shadows_fit_cascades(frame_uniforms *frame, int view);

// Binds cascade `map` for drawing, and clears it.
void shadows_begin(shadow_maps *maps, int map);

void shadows_free(shadow_maps *maps);

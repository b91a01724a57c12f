// A tileable value-noise texture, which shaders use for clouds, ripples and tint variation.
#pragma once

#include "render/gl/shaders.h"

// Red holds the height, and green and blue its gradient, all biased by 0.5. Returns 0 if out of
// memory.
GLuint noise_texture_create(void);

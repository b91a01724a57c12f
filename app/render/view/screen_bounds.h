// The screen-space bounds of a camera-relative box.
#pragma once

#include "render/view/frame.h"

typedef struct screen_bounds {
    vec2 low, high; // in NDC, not clamped
    double depth;   // minimum depth buffer value of the box
} screen_bounds;

// Returns false if `box` crosses the near plane.
bool compute_screen_bounds(frame_uniforms *frame, vec3 box[2], screen_bounds *bounds);

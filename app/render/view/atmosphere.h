// Computes lighting and fog from the time of day and the camera's environment.
#pragma once

#include "render/view/frame.h"

typedef struct camera_environment {
    bool known;
    double seconds;     // time of the last update
    float sky_exposure; // from 0 in a cave to 1 under the sky, smoothed
    bool underwater;    // also in another liquid
    bool is_in_liquid;
    vec3 liquid_colour;
    bool is_liquid_opaque, is_liquid_emissive;
} camera_environment;

// Never waits for chunks to load.
void camera_environment_update(camera_environment *environment, karst_world *world,
                               const scene *scene);

void atmosphere_apply(frame_uniforms *frame, const scene *scene,
                      const camera_environment *environment);

// Uniform white light from the upper left, for block icons.
void atmosphere_apply_icon_lighting(frame_uniforms *frame);

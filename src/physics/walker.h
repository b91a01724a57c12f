// The character controller: walking, climbing, swimming and flying.
#pragma once

#include "physics/collider.h"

constexpr double WALK_SPEED = 4.3;
constexpr double JUMP_HEIGHT = 1.25;
constexpr double GRAVITY = 28;

typedef struct walker {
    collider box;
    vector velocity;
    bool grounded, climbing, swimming;
    double speed, jump_height, gravity; // as in karst_body, with defaults applied
} walker;

// `self->box` must overlap nothing. The body stops before an unavailable chunk.
void walker_run(walker *self, const karst_controls *controls, double seconds);

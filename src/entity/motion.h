// The motion of one entity in one step. These calls change no entity, so that the caller can
// discard a step that needed an unavailable chunk.
#pragma once

#include "entity/entity_set.h"
#include "entity/route.h"
#include "grid/source.h"

typedef struct entity_motion {
    karst_body body; // its new position, velocity and contacts
    double yaw;
    bool has_collided;
    karst_entity_event collision;
} entity_motion;

// For an entity that walks, falls, or floats without gravity.
void motion_compute_walk(const entity *entity, const steering *steering, const cell_source *source,
                         entity_motion *motion);

// For a projectile that is not spent. It sweeps against cells, `set` and the bodies of `desc`.
void motion_compute_flight(const entity *entity, const entity_set *set, const karst_step_desc *desc,
                           const cell_source *source, entity_motion *motion);

// For a falling block, which moves down its column of cells. It is `grounded` once it has landed.
void motion_compute_fall(const entity *entity, const cell_source *source, entity_motion *motion);

// Returns whether a falling block passes through `cell`, and so may also replace what is there.
bool is_open_to_falling_blocks(const cell_source *source, int3 cell);

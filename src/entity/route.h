// Follows a route: turns its points into the controls of each step.
#pragma once

#include "entity/entity.h"
#include "shared/heap.h"

typedef struct steering {
    karst_point velocity; // the target; y applies only without gravity
    bool is_active, jumps;
    bool opens_door;
    int3 door;
} steering;

typedef enum route_outcome : uint8_t { ROUTE_CONTINUES, ROUTE_ARRIVED, ROUTE_FAILED } route_outcome;

// Discards the points of `entity`'s route, and enters `phase`.
void route_reset(entity *entity, route_phase phase);

// Starts following a copy of `found`. Returns false if out of memory.
[[nodiscard]] bool route_assign(entity *entity, const karst_route *found, heap *heap);

// `entity` must be in ROUTE_FOLLOWING. If it is stuck, this may return it to ROUTE_QUEUED.
route_outcome route_steer(entity *entity, steering *steering);

// Returns whether a change of `cells` may affect the rest of the route.
bool route_is_near(const entity *entity, karst_box cells);

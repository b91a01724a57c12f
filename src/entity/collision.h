// Collisions among bodies: the pushes that separate them, and rays.
#pragma once

#include "entity/entity_set.h"

// Adds to the `push` of `entity` for each walker that it overlaps. If it is moving, it wakes them.
void entity_collect_pushes(entity_set *set, entity *entity);

// Adds to the `push` of each walker that overlaps `body`, and wakes it.
void entities_push_from_body(entity_set *set, entity_bounds body);

typedef struct body_ray {
    karst_point from, direction; // of length 1
    double margin;               // added to every side of each body
    bool ignores_projectiles;
    karst_entity_hit hit; // `distance` starts as the reach, and shrinks with each hit
} body_ray;

// Updates `ray->hit`, except its `entity`, and returns true, if `ray` enters `body` from outside.
bool body_ray_intersect(body_ray *ray, entity_bounds body);

entity_bounds body_ray_get_bounds(const body_ray *ray);

// Intersects `ray` with every entity but dropped items.
void entities_intersect_ray(const entity_set *set, body_ray *ray);

// The public operations on bodies: argument checks, and conversion to and from local coordinates.
#include "base/result.h"
#include "base/vector.h"
#include "physics/physics.h"
#include "physics/walker.h"

enum { MAX_BODY_SPEED = 10000, MAX_WALK_SPEED = 100, MAX_JUMP_HEIGHT = 100, MAX_GRAVITY = 1000 };

static collider make_collider(const karst_body *body, collision_cache *cache, int3 origin) {
    return (collider){.cache = cache,
                      .feet = vector_from_point(point_subtract(body->feet, cell_to_point(origin))),
                      .half_width = (body->width == 0 ? 0.6 : body->width) / 2,
                      .height = body->height == 0 ? 1.8 : body->height};
}

static collider open_collider(collision_cache *cache, const cell_source *source,
                              const karst_body *body) {
    karst_point origin = body->feet;
    origin.y = select_max(origin.y, KARST_MIN_Y); // a body below the world is lifted into it
    collision_cache_open(cache, source, origin);
    return make_collider(body, cache, cache->reader.origin);
}

static bool check_body(const karst_body *body, karst_error *error) {
    if (!(body->width >= 0 && body->width <= MAX_BODY_SIZE && body->height >= 0 &&
          body->height <= MAX_BODY_SIZE))
        return fail(error, KARST_ERROR_ARGUMENT, "a body is up to %d by %d cells, not %g by %g",
                    MAX_BODY_SIZE, MAX_BODY_SIZE, body->width, body->height);
    return validate_point(body->feet, "the body at", error);
}

static bool check_length(karst_point value, int max_length, const char *what, karst_error *error) {
    return point_length(value) <= max_length ||
           fail(error, KARST_ERROR_ARGUMENT, "%s %g,%g,%g must be at most %d long", what, value.x,
                value.y, value.z, max_length);
}

static bool check_parameter(double value, int max_value, const char *name, karst_error *error) {
    return (value >= 0 && value <= max_value) ||
           fail(error, KARST_ERROR_ARGUMENT, "a body's %s must be from 0 to %d, not %g", name,
                max_value, value);
}

static double apply_default(double value, double default_value) {
    return value == 0 ? default_value : value;
}

bool karst_body_apply_impulse(karst_body *body, karst_point impulse, karst_error *error) {
    const karst_point velocity = point_add(body->velocity, impulse);
    if (!check_length(velocity, MAX_BODY_SPEED, "the velocity", error))
        return false;
    body->velocity = velocity;
    return true;
}

bool physics_move(const cell_source *source, karst_body *body, karst_point displacement,
                  karst_error *error) {
    if (!check_body(body, error) || !check_length(displacement, KARST_MAX_REACH, "the move", error))
        return false;
    collision_cache cache;
    collider box = open_collider(&cache, source, body);
    collider_depenetrate(&box);
    if (cache.reader.missing)
        return true;
    body->grounded = collider_slide(&box, vector_from_point(displacement), true).landed ||
                     contact_is_walkable(collider_probe_floor(box));
    body->feet = reader_to_global(&cache.reader, box.feet);
    return true;
}

bool physics_walk(const cell_source *source, karst_body *body, const karst_controls *controls,
                  double seconds, karst_error *error) {
    const double max_seconds = floor(KARST_MAX_REACH / fmax(body->speed, WALK_SPEED));
    if (!check_body(body, error) || !check_parameter(body->speed, MAX_WALK_SPEED, "speed", error) ||
        !check_parameter(body->jump_height, MAX_JUMP_HEIGHT, "jump_height", error) ||
        !check_parameter(body->gravity, MAX_GRAVITY, "gravity", error) ||
        !check_length(body->velocity, MAX_BODY_SPEED, "the velocity", error) ||
        !check_length(controls->direction, INT32_MAX, "the direction", error))
        return false;
    if (!(seconds >= 0 && seconds <= max_seconds))
        return fail(error, KARST_ERROR_ARGUMENT, "a walk lasts from 0 to %g seconds, not %g",
                    max_seconds, seconds);
    collision_cache cache;
    walker moving = {open_collider(&cache, source, body),
                     vector_from_point(body->velocity),
                     body->grounded,
                     body->climbing,
                     body->swimming,
                     apply_default(body->speed, WALK_SPEED),
                     apply_default(body->jump_height, JUMP_HEIGHT),
                     apply_default(body->gravity, GRAVITY)};
    collider_depenetrate(&moving.box);
    if (cache.reader.missing)
        return true;
    walker_run(&moving, controls, seconds);
    body->feet = reader_to_global(&cache.reader, moving.box.feet);
    body->velocity = vector_to_point(moving.velocity);
    body->grounded = moving.grounded;
    body->climbing = moving.climbing;
    body->swimming = moving.swimming;
    return true;
}

// Tests every form of a block that connects, since its neighbours may change.
bool physics_overlaps_block(const karst_body *body, int3 cell, const block_variant *kind) {
    const collider box = make_collider(body, nullptr, cell);
    const bounds extent = collider_get_bounds(&box);
    for (int form = 0; form < kind->model->form_count; form++) {
        const model_box_list obstacles = kind->model->forms[form].collision;
        for (int index = 0; index < obstacles.count; index++) {
            const bounds obstacle = model_box_to_bounds(obstacles.boxes[index], (vector){0});
            if (bounds_overlap(&extent, &obstacle))
                return true;
        }
    }
    return false;
}

bool physics_find_ground_position(const cell_source *source, karst_point from, double depth,
                                  karst_point *feet) {
    collision_cache cache;
    collider box = open_collider(&cache, source, &(karst_body){.feet = from});
    if (!collider_fits(&box))
        return false;
    contact below = {0};
    for (int fallen = 0; fallen < depth && !below.touched; fallen++)
        below = collider_sweep(&box, AXIS_Y, -fmin(depth - fallen, 1));
    karst_point rest = reader_to_global(&cache.reader, box.feet);
    if (!contact_is_walkable(below) || cache.reader.missing || rest.y <= KARST_MIN_Y)
        return false;
    *feet = rest;
    return true;
}

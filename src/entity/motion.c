#include "entity/motion.h"

#include "entity/collision.h"
#include "physics/physics.h"

constexpr double TURN_PER_STEP = 0.5; // in radians
constexpr double FULL_TURN = 6.283185307179586;
constexpr double AIR_DRAG_FACTOR = 0.98; // for each step
constexpr double MAX_PUSH_SPEED = 8;
constexpr double MAX_BLOCK_FALL_SPEED = 40;

// The character controller takes this many ticks for a step.
constexpr double TICKS_PER_STEP = 3;

static karst_point limit_length(karst_point value, double max_length) {
    const double length = point_length(value);
    return length > max_length ? point_scale(value, max_length / length * (1 - 1e-12)) : value;
}

static void begin_motion(const entity *entity, entity_motion *motion) {
    motion->body = (karst_body){.feet = entity->state.feet,
                                .velocity = entity->state.velocity,
                                .width = entity->half_width * 2,
                                .height = entity->height,
                                .grounded = entity->grounded,
                                .jump_height = entity->type->jump_height,
                                .gravity = entity->type->gravity};
    motion->yaw = entity->state.yaw;
    motion->has_collided = false;
}

static double turn_towards(double yaw, karst_point direction, double max_turn) {
    if (direction.x * direction.x + direction.z * direction.z < 1e-4)
        return yaw;
    const double target = atan2(direction.x, -direction.z);
    if (fabs(target - yaw) <= max_turn)
        return target;
    const double turn = remainder(target - yaw, FULL_TURN);
    return fabs(turn) <= max_turn ? target : yaw + copysign(max_turn, turn);
}

// It keeps its velocity until it touches something.
static void float_body(const entity *entity, const steering *steering, const cell_source *source,
                       karst_body *body) {
    if (steering->is_active)
        body->velocity = steering->velocity;
    const karst_point displacement = point_scale(
        point_add(body->velocity, limit_length(entity->push, MAX_PUSH_SPEED)), ENTITY_STEP_SECONDS);
    const karst_point target = point_add(body->feet, displacement);
    if (physics_move(source, body, displacement, nullptr) &&
        point_length(point_subtract(body->feet, target)) > 1e-4)
        body->velocity = (karst_point){};
}

// On a floor nothing depends on the length of a tick, so one tick at a multiple of the speed
// replaces the ticks of a step.
static void walk_body(const entity *entity, const steering *steering, const cell_source *source,
                      karst_body *body) {
    const bool is_driven = steering->is_active || entity->push.x != 0 || entity->push.z != 0;
    karst_point target = point_add(steering->velocity, limit_length(entity->push, MAX_PUSH_SPEED));
    if (!is_driven && !entity->swimming && (!entity->grounded || body->velocity.y > 0))
        target = point_scale((karst_point){body->velocity.x, 0, body->velocity.z}, AIR_DRAG_FACTOR);
    target = limit_length(target, MAX_ENTITY_WALK_SPEED);
    const bool jumps = (steering->jumps && (entity->type->jump_height > 0 || entity->climbing)) ||
                       (entity->swimming && entity->kind == ENTITY_WALKER);
    const bool is_on_floor = entity->grounded && !jumps && body->velocity.y <= 0;
    const double scale = is_on_floor ? TICKS_PER_STEP : 1, speed = point_length(target);
    if (is_on_floor && is_driven)
        body->velocity = target;
    body->velocity = point_scale(body->velocity, scale);
    body->speed = speed * scale;
    const karst_controls controls = {
        speed > 1e-9 ? point_scale(target, 1 / speed) : (karst_point){}, .jump = jumps};
    (void)physics_walk(source, body, &controls, ENTITY_STEP_SECONDS / scale, nullptr);
    body->velocity = limit_length(point_scale(body->velocity, 1 / scale), KARST_MAX_ENTITY_SPEED);
}

void motion_compute_walk(const entity *entity, const steering *steering, const cell_source *source,
                         entity_motion *motion) {
    begin_motion(entity, motion);
    (entity->type->gravity > 0 ? walk_body : float_body)(entity, steering, source, &motion->body);
    if (steering->is_active)
        motion->yaw = turn_towards(motion->yaw, steering->velocity, TURN_PER_STEP);
}

// A body that contains the start of the sweep, as its shooter's does, is not hit.
static bool sweep_projectile(const entity_set *set, const karst_step_desc *desc,
                             const cell_source *source, body_ray *ray, karst_entity_event *event) {
    const karst_ray cell_ray = {ray->from, ray->direction, ray->hit.distance,
                                .filter = KARST_RAY_SOLID};
    if (physics_raycast(source, &cell_ray, &event->hit, nullptr) && event->hit.kind)
        ray->hit.distance = event->hit.distance;
    entities_intersect_ray(set, ray);
    const entity_bounds swept = body_ray_get_bounds(ray);
    for (size_t index = 0; index < desc->body_count; index++) {
        const entity_bounds body = get_host_body_bounds(&desc->bodies[index]);
        if (entity_bounds_touch(swept, body) && body_ray_intersect(ray, body))
            event->body_index = (int)index;
    }
    if (event->body_index < 0 && !(event->other = ray->hit.entity))
        return event->hit.kind;
    event->hit =
        (karst_hit){.at = ray->hit.at, .normal = ray->hit.normal, .distance = ray->hit.distance};
    return true;
}

void motion_compute_flight(const entity *entity, const entity_set *set, const karst_step_desc *desc,
                           const cell_source *source, entity_motion *motion) {
    begin_motion(entity, motion);
    karst_body *body = &motion->body;
    const double speed_change = body->gravity * ENTITY_STEP_SECONDS;
    const karst_point mean_velocity =
        point_add(body->velocity, (karst_point){0, -speed_change / 2, 0});
    const double speed = point_length(mean_velocity);
    body->velocity.y -= speed_change;
    body->velocity = limit_length(body->velocity, KARST_MAX_ENTITY_SPEED);
    if (speed < 1e-9)
        return;
    motion->yaw = turn_towards(motion->yaw, mean_velocity, FULL_TURN);
    body_ray ray = {point_add(body->feet, (karst_point){0, entity->height / 2, 0}),
                    point_scale(mean_velocity, 1 / speed), entity->half_width,
                    .ignores_projectiles = true, .hit.distance = speed * ENTITY_STEP_SECONDS};
    motion->collision = (karst_entity_event){KARST_ENTITY_EVENT_COLLISION, entity->id,
                                             .body_index = -1, .velocity = mean_velocity};
    motion->has_collided = sweep_projectile(set, desc, source, &ray, &motion->collision);
    body->feet = point_add(body->feet, point_scale(ray.direction, ray.hit.distance));
    if (motion->has_collided) {
        const double clearance = fmax(entity->half_width, entity->height / 2);
        if (motion->collision.hit.kind)
            body->feet =
                point_add(body->feet, point_scale(motion->collision.hit.normal, clearance));
        body->velocity = (karst_point){};
    }
}

bool is_open_to_falling_blocks(const cell_source *source, int3 cell) {
    const chunk_cells *cells =
        cell.y >= KARST_MIN_Y ? source->get_chunk(source->context, cell_to_chunk(cell)) : nullptr;
    if (!cells || cells_get_density(cells, get_cell_index(cell)) < 0)
        return false;
    const karst_block block = cells_get_block(cells, get_cell_index(cell));
    return block == KARST_AIR ||
           block_table_get_variant(source->blocks, block)->info.is_replaceable;
}

void motion_compute_fall(const entity *entity, const cell_source *source, entity_motion *motion) {
    begin_motion(entity, motion);
    karst_body *body = &motion->body;
    const double speed = fmax(-body->velocity.y, 0) + body->gravity * ENTITY_STEP_SECONDS;
    body->velocity = (karst_point){0, -fmin(speed, MAX_BLOCK_FALL_SPEED), 0};
    const double target_y = body->feet.y + body->velocity.y * ENTITY_STEP_SECONDS;
    int3 cell = point_to_cell(body->feet);
    cell.y = (int)ceil(body->feet.y);
    while (cell.y > target_y &&
           is_open_to_falling_blocks(source, (int3){cell.x, cell.y - 1, cell.z}))
        cell.y--;
    body->grounded = cell.y > target_y;
    body->feet.y = body->grounded ? cell.y : target_y;
    if (body->grounded)
        body->velocity.y = 0;
}

#include "entity/route.h"

#include <string.h>

// In cells.
constexpr double WAYPOINT_RADIUS = 0.25;
constexpr double ARRIVAL_RADIUS = 0.05;
constexpr double CROWDED_ARRIVAL_RADIUS = 1.5; // applies once it makes no progress
constexpr double DOOR_REACH = 1.6;
constexpr double MAX_STEP_HEIGHT = 0.6;

enum {
    STALLED_STEPS_BEFORE_JUMP = 4,
    STALLED_STEPS_BEFORE_RETRY = 30,
    MAX_RETRIES = 3,
    POINTS_THAT_RESET_RETRIES = 4,
};

void route_reset(entity *entity, route_phase phase) {
    heap_free(entity->route.points);
    entity->route = (entity_route){.retry_count = entity->route.retry_count};
    entity->phase = phase;
}

bool route_assign(entity *entity, const karst_route *found, heap *heap) {
    karst_route_point *points = heap_allocate(heap, found->point_count * sizeof *points);
    if (!points)
        return false;
    memcpy(points, found->points, found->point_count * sizeof *points);
    route_reset(entity, ROUTE_FOLLOWING);
    entity_route *route = &entity->route;
    route->points = points;
    route->point_count = (uint32_t)found->point_count;
    route->next_index = found->point_count > 1;
    route->is_partial = found->status == KARST_ROUTE_PARTIAL;
    route->min_distance = INFINITY;
    route->cells = (karst_box){point_to_cell(points->feet), point_to_cell(points->feet)};
    for (size_t index = 1; index < found->point_count; index++) {
        const int3 cell = point_to_cell(points[index].feet);
        route->cells = box_union(route->cells, (karst_box){cell, cell});
    }
    return true;
}

bool route_is_near(const entity *entity, karst_box cells) {
    const entity_route *route = &entity->route;
    cells = box_expand(cells, (int)entity->half_width + 1);
    cells.low.y -= (int)entity->height;
    if (entity->destination.is_direct || box_is_empty(box_intersect(cells, route->cells)))
        return false;
    for (uint32_t index = route->next_index; index < route->point_count; index++)
        if (box_contains(cells, point_to_cell(route->points[index].feet)))
            return true;
    return false;
}

// A walker steers only horizontally.
static karst_point get_steerable_part(const entity *entity, karst_point offset) {
    return (karst_point){offset.x, entity->type->gravity > 0 ? 0 : offset.y, offset.z};
}

static bool has_reached(const entity *entity, const karst_route_point *point, double radius) {
    const karst_point offset = point_subtract(point->feet, entity->state.feet);
    const double max_rise = entity->destination.is_direct     ? INFINITY
                            : point->gait == KARST_GAIT_CLIMB ? 0.3
                            : entity->swimming                ? 1.5
                                                              : MAX_STEP_HEIGHT;
    return point_length(get_steerable_part(entity, offset)) <= radius && fabs(offset.y) <= max_rise;
}

static route_outcome get_final_outcome(const entity_route *route) {
    return route->is_partial ? ROUTE_FAILED : ROUTE_ARRIVED;
}

static route_outcome handle_stall(entity *entity) {
    entity_route *route = &entity->route;
    if (entity->push.x != 0 || entity->push.z != 0)
        if (has_reached(entity, &route->points[route->point_count - 1], CROWDED_ARRIVAL_RADIUS))
            return get_final_outcome(route);
    if (entity->destination.is_direct || ++route->retry_count > MAX_RETRIES)
        return ROUTE_FAILED;
    route_reset(entity, ROUTE_QUEUED);
    return ROUTE_CONTINUES;
}

static bool should_jump(const entity *entity, const karst_route_point *point) {
    const double rise = point->feet.y - entity->state.feet.y;
    if (point->gait == KARST_GAIT_CLIMB)
        return rise > 0;
    return (point->gait == KARST_GAIT_JUMP && rise > 0.1) ||
           (entity->route.stalled_steps >= STALLED_STEPS_BEFORE_JUMP &&
            (rise > 0.1 || entity->destination.is_direct));
}

route_outcome route_steer(entity *entity, steering *steering) {
    entity_route *route = &entity->route;
    const karst_destination *destination = &entity->destination;
    while (route->next_index + 1 < route->point_count &&
           has_reached(entity, &route->points[route->next_index], WAYPOINT_RADIUS)) {
        route->min_distance = INFINITY;
        if (++route->next_index > POINTS_THAT_RESET_RETRIES)
            route->retry_count = 0;
    }
    karst_route_point *point = &route->points[route->next_index];
    const double arrival_radius =
        ARRIVAL_RADIUS + (destination->is_direct ? destination->tolerance : 0);
    if (route->next_index + 1 == route->point_count && has_reached(entity, point, arrival_radius))
        return get_final_outcome(route);

    const double speed = destination->speed > 0 ? destination->speed : entity->type->speed;
    const karst_point offset = point_subtract(point->feet, entity->state.feet);
    const double distance = point_length(offset);
    if (distance < route->min_distance - speed * ENTITY_STEP_SECONDS / 8) {
        route->min_distance = distance;
        route->stalled_steps = 0;
    } else if (++route->stalled_steps >= STALLED_STEPS_BEFORE_RETRY) {
        return handle_stall(entity);
    }

    const karst_point heading = get_steerable_part(entity, offset);
    const double length = point_length(heading);
    const bool is_last_step = length <= speed * ENTITY_STEP_SECONDS;
    *steering = (struct steering){
        point_scale(heading, is_last_step ? 1 / ENTITY_STEP_SECONDS : speed / length),
        .is_active = true, .jumps = should_jump(entity, point)};
    if (point->gait == KARST_GAIT_DOOR && length < DOOR_REACH) {
        point->gait = KARST_GAIT_WALK;
        steering->opens_door = true;
        steering->door = point_to_cell(point_add(point->feet, (karst_point){0, 0.5, 0}));
    }
    return ROUTE_CONTINUES;
}

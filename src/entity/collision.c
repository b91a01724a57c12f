#include "entity/collision.h"

constexpr double PUSH_RATE = 10; // in cells per second, for each cell of penetration
constexpr double MIN_PENETRATION = 0.01;

// Bounds the cost of a crowd in one cell.
enum { MAX_PUSHES = 8 };

// Bodies push as vertical cylinders. Returns false if `entity` and `body` do not overlap.
static bool add_push(entity *entity, entity_bounds body) {
    const karst_point feet = entity->state.feet;
    double x = feet.x - (body.low.x + body.high.x) / 2, z = feet.z - (body.low.z + body.high.z) / 2;
    double distance = sqrt(x * x + z * z);
    const double penetration = entity->half_width + (body.high.x - body.low.x) / 2 - distance;
    if (penetration < MIN_PENETRATION || feet.y > body.high.y - MIN_PENETRATION ||
        feet.y + entity->height < body.low.y + MIN_PENETRATION)
        return false;
    if (distance < 1e-6) {
        constexpr double GOLDEN_ANGLE = 2.399963229728653;
        const double angle = (double)(entity->id % 1024) * GOLDEN_ANGLE;
        x = cos(angle);
        z = sin(angle);
        distance = 1;
    }
    // A walker with a destination also steps aside, so that two that meet head-on can pass.
    const double scale = PUSH_RATE * penetration / distance;
    const double sideways = entity->phase == ROUTE_FOLLOWING ? 0.5 : 0;
    entity->push.x += (x - z * sideways) * scale;
    entity->push.z += (z + x * sideways) * scale;
    return true;
}

typedef struct push_query {
    entity_set *set;
    entity *entity;
    entity_bounds body;
    int push_count;
} push_query;

static bool push_from_neighbour(void *context, entity *other) {
    push_query *query = context;
    if (other == query->entity || other->kind != ENTITY_WALKER ||
        !add_push(query->entity, entity_get_bounds(other)))
        return true;
    if (other->awake_index == ENTITY_ASLEEP && query->entity->resting_steps == 0)
        entity_set_wake(query->set, other);
    return ++query->push_count < MAX_PUSHES;
}

void entity_collect_pushes(entity_set *set, entity *entity) {
    entity_set_visit(set, entity_get_bounds(entity), push_from_neighbour,
                     &(push_query){.set = set, .entity = entity});
}

static bool push_from_body(void *context, entity *entity) {
    const push_query *query = context;
    if (entity->kind == ENTITY_WALKER && add_push(entity, query->body))
        entity_set_wake(query->set, entity);
    return true;
}

void entities_push_from_body(entity_set *set, entity_bounds body) {
    entity_set_visit(set, body, push_from_body, &(push_query){.set = set, .body = body});
}

bool body_ray_intersect(body_ray *ray, entity_bounds body) {
    body = entity_bounds_expand(body, ray->margin);
    const karst_point low = point_subtract(body.low, ray->from),
                      high = point_subtract(body.high, ray->from);
    const double slabs[3][3] = {{low.x, high.x, ray->direction.x},
                                {low.y, high.y, ray->direction.y},
                                {low.z, high.z, ray->direction.z}};
    double entry = -INFINITY, exit = INFINITY;
    karst_face face = KARST_FACE_TOP;
    for (int axis = 0; axis < 3; axis++) {
        const double *slab = slabs[axis], speed = slab[2];
        if (speed == 0 && (slab[0] > 0 || slab[1] < 0))
            return false;
        if (speed == 0)
            continue;
        exit = fmin(exit, slab[speed > 0] / speed);
        if (slab[speed < 0] / speed > entry) {
            entry = slab[speed < 0] / speed;
            face = (karst_face)(axis * 2 + (speed < 0));
        }
    }
    if (entry < 0 || entry > exit || entry > ray->hit.distance)
        return false;
    ray->hit.distance = entry;
    ray->hit.at = point_add(ray->from, point_scale(ray->direction, entry));
    ray->hit.normal = cell_to_point(get_face_normal(face));
    return true;
}

entity_bounds body_ray_get_bounds(const body_ray *ray) {
    const karst_point end = point_add(ray->from, point_scale(ray->direction, ray->hit.distance));
    return entity_bounds_expand(entity_bounds_enclose(ray->from, end), ray->margin);
}

static bool intersect_entity(void *context, entity *entity) {
    body_ray *ray = context;
    const bool is_ignored = entity->kind == ENTITY_ITEM || entity->kind == ENTITY_UNKNOWN ||
                            (entity->kind == ENTITY_PROJECTILE && ray->ignores_projectiles);
    if (!is_ignored && body_ray_intersect(ray, entity_get_bounds(entity)))
        ray->hit.entity = entity->id;
    return true;
}

void entities_intersect_ray(const entity_set *set, body_ray *ray) {
    entity_set_visit(set, body_ray_get_bounds(ray), intersect_entity, ray);
}

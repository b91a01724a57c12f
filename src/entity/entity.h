// One loaded entity.
#pragma once

#include "base/coords.h"
#include "base/vector.h"
#include "karst.h"

constexpr double ENTITY_STEP_SECONDS = 1.0 / KARST_ENTITY_STEPS_PER_SECOND;
constexpr karst_entity MAX_ENTITY_ID = 1ULL << 60;
constexpr double MAX_ENTITY_WALK_SPEED = 30;

typedef enum entity_kind : uint8_t {
    ENTITY_WALKER,
    ENTITY_ITEM,
    ENTITY_PROJECTILE,
    ENTITY_FALLING_BLOCK,
    ENTITY_UNKNOWN, // the world lacks its type
} entity_kind;

typedef enum route_phase : uint8_t {
    ROUTE_NONE, // it has no destination
    ROUTE_QUEUED,
    ROUTE_SEARCHING,
    ROUTE_FOLLOWING,
} route_phase;

typedef struct entity_route {
    karst_route_point *points; // on the heap
    uint32_t point_count, next_index;
    karst_box cells;     // bounds the points
    double min_distance; // to the next point, so far
    uint16_t stalled_steps;
    uint8_t retry_count;
    bool is_partial;
} entity_route;

// The deadlines of karst_entity_state's three countdowns.
enum { DEADLINE_TIMER, DEADLINE_EXPIRY, DEADLINE_PICKUP, DEADLINE_COUNT };

typedef struct entity entity;

typedef struct entity_link {
    entity *next, **previous_next;
} entity_link;

enum { LINK_GRID, LINK_ID, LINK_CHUNK, LINK_COUNT };

constexpr uint32_t ENTITY_ASLEEP = UINT32_MAX;

// The writer thread reads the saved fields, so change them only under the writer's lock.
struct entity {
    // Saved, as are the route's phase and `is_spent`. The countdowns of `state` are unused, and its
    // strings are nullptr or on the heap.
    karst_entity_state state;
    karst_entity id;
    int64_t deadlines[DEADLINE_COUNT]; // in steps of the clock of `chunk`; 0 for none
    karst_bytes slots[KARST_ENTITY_SLOT_COUNT];
    karst_destination destination;

    entity_link links[LINK_COUNT];
    double half_width, height;
    entity_kind kind;
    route_phase phase;
    bool is_spent; // a projectile that has hit something
    bool grounded, climbing, swimming;
    uint8_t resting_steps;
    uint32_t awake_index; // or ENTITY_ASLEEP
    uint32_t grid_index, revision;
    karst_point push; // the velocity that overlapping bodies add in this step
    entity_route route;
    const karst_entity_type *type;
    struct entity_chunk *chunk;
    char name[];
};

static inline void entity_link_insert(entity **head, entity *entity, int link) {
    entity->links[link] = (entity_link){*head, head};
    if (*head)
        (*head)->links[link].previous_next = &entity->links[link].next;
    *head = entity;
}

static inline void entity_link_remove(const entity *entity, int link) {
    const entity_link links = entity->links[link];
    *links.previous_next = links.next;
    if (links.next)
        links.next->links[link].previous_next = links.previous_next;
}

// The body may unlink `item`.
#define FOR_LINKED(item, head, link)                                                               \
    for (struct entity *item = (head), *item##_next;                                               \
         item && (item##_next = item->links[link].next, true); item = item##_next)

// A box that is aligned with the axes.
typedef struct entity_bounds {
    karst_point low, high;
} entity_bounds;

static inline entity_bounds make_body_bounds(karst_point feet, double half_width, double height) {
    return (entity_bounds){{feet.x - half_width, feet.y, feet.z - half_width},
                           {feet.x + half_width, feet.y + height, feet.z + half_width}};
}

static inline entity_bounds entity_get_bounds(const entity *entity) {
    return make_body_bounds(entity->state.feet, entity->half_width, entity->height);
}

static inline entity_bounds entity_bounds_expand(entity_bounds box, double margin) {
    const karst_point offset = {margin, margin, margin};
    return (entity_bounds){point_subtract(box.low, offset), point_add(box.high, offset)};
}

static inline entity_bounds entity_bounds_enclose(karst_point a, karst_point b) {
    return (entity_bounds){{fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)},
                           {fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)}};
}

static inline bool entity_bounds_touch(entity_bounds a, entity_bounds b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.z <= b.high.z &&
           b.low.z <= a.high.z && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline entity_bounds get_host_body_bounds(const karst_host_body *body) {
    return make_body_bounds(body->feet, (body->width == 0 ? 0.6 : body->width) / 2,
                            body->height == 0 ? 1.8 : body->height);
}

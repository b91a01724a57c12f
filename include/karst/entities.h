// Entities: bodies that a world simulates, and saves with the chunk that contains their feet.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_ENTITIES_H
#define KARST_ENTITIES_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
    KARST_MAX_LOADED_ENTITIES = 1 << 16, // above which spawning fails
    KARST_MAX_CHUNK_ENTITIES = 4096,     // above which spawning and teleporting fail
    KARST_MAX_ENTITY_NAME = 255,         // bytes in the name of a type, an animation or an item
    KARST_MAX_ENTITY_SPEED = 500,        // in cells per second
    KARST_MAX_ENTITY_STACK = 9999,       // items in one entity
    KARST_ENTITY_STEPS_PER_SECOND = 20,
};

// An id that a world never reuses, and that survives reopening. 0 is no entity. The calls that take
// one fail with KARST_ERROR_ARGUMENT unless its entity is loaded. Spawning and queries load the
// entities of the chunks that they touch, and only a step with `nearby_only` unloads any.
typedef uint64_t karst_entity;

// What an entity carries for the host. Each is empty, or CBOR within the limits of cell metadata.
typedef enum karst_entity_slot {
    KARST_ENTITY_DATA,
    KARST_ENTITY_INVENTORY,
    KARST_ENTITY_SLOT_COUNT,
} karst_entity_slot;

// The properties that a host may set. All are saved.
typedef struct karst_entity_state {
    karst_point feet;      // the centre of its base
    karst_point velocity;  // in cells per second
    double yaw;            // in radians clockwise from north; it turns to where it walks or flies
    double health;         // not negative; only the host changes it
    double timer;          // seconds until KARST_ENTITY_EVENT_TIMER, or 0
    double lifetime;       // seconds until it is removed, or 0
    double pickup_delay;   // seconds until a dropped item can be collected
    const char *animation; // "" or NULL lets the host choose by its speed
    const char *item;      // of a dropped item; the block of a falling block; otherwise "" or NULL
    int count, wear;       // of `item`. Dropped items merge if `item` is equal and `wear` is 0
    karst_colour tint;     // of the tinted boxes of its model
} karst_entity_state;

// Its pointers are valid until the next call that changes or steps an entity.
typedef struct karst_entity_info {
    karst_entity id;
    const char *name;              // of its type
    const karst_entity_type *type; // NULL if the world lacks it: the entity is kept, and inert
    karst_entity_state state;
    karst_bytes slots[KARST_ENTITY_SLOT_COUNT];
    uint32_t revision; // changes with `animation`, `item`, `count`, `tint` and `health`
    bool grounded, swimming;
    bool is_moving;   // it has a destination
    bool is_sleeping; // it is at rest, and costs a step nothing until an edit or a push wakes it
} karst_entity_info;

// Sets `entity`, which may be NULL, to a new entity of the type `name`. If they are zero, `health`
// is that of the type, `tint` is white, and the `lifetime` of a projectile is 60 seconds.
bool karst_entity_spawn(karst_world *world, const char *name, const karst_entity_state *state,
                        karst_entity *entity, karst_error *error);
bool karst_entity_remove(karst_world *world, karst_entity entity, karst_error *error);

// Returns false if `entity` is removed or not loaded. `info` may be NULL.
bool karst_entity_describe(const karst_world *world, karst_entity entity, karst_entity_info *info);

// Replaces every property: pass a changed copy of `karst_entity_info.state`.
bool karst_entity_set_state(karst_world *world, karst_entity entity,
                            const karst_entity_state *state, karst_error *error);
bool karst_entity_set_slot(karst_world *world, karst_entity entity, karst_entity_slot slot,
                           karst_bytes value, karst_error *error);

// For a replica, which takes no steps: creates or updates the entity `info->id` as a copy of
// another world's. It reads only `id`, `name`, `state`, `grounded` and `swimming`.
bool karst_entity_replicate(karst_world *world, const karst_entity_info *info, karst_error *error);

// ---- Walking --------------------------------------------------------------------------------

typedef struct karst_destination {
    karst_point to;       // within KARST_MAX_ROUTE_DISTANCE on each axis
    double speed;         // in cells per second; that of the type
    double tolerance;     // it arrives this far from `to`; 0
    size_t max_nodes;     // of each search; 20,000
    bool accepts_partial; // if `to` is unreachable, walk to the closest point before failing
    bool is_direct;       // walk, or without gravity fly, in a straight line, with no search
} karst_destination;

// Replaces the destination of `entity`, which is saved. Later steps find a route and follow it, and
// search again if it is blocked, until they report KARST_ENTITY_EVENT_ARRIVAL or _FAILURE.
bool karst_entity_move_to(karst_world *world, karst_entity entity,
                          const karst_destination *destination, karst_error *error);
bool karst_entity_stop(karst_world *world, karst_entity entity, karst_error *error);

// ---- Queries --------------------------------------------------------------------------------

// Selects the entities whose feet are within `radius` of `at`, nearest first; or, if `is_box`,
// those whose bodies overlap the box from `low` to `high`, in order of id.
typedef struct karst_entity_query {
    karst_point at;
    double radius;
    bool is_box;
    karst_point low, high;
    const char *name; // of a type; any
    bool loaded_only; // skip the entities that are not loaded
    bool is_unsorted; // any order will do
} karst_entity_query;

typedef struct karst_entity_list {
    const karst_entity *entities; // valid until the next query
    size_t count;
} karst_entity_list;

bool karst_entities_find(karst_world *world, const karst_entity_query *query,
                         karst_entity_list *found, karst_error *error);

typedef struct karst_entity_hit {
    karst_entity entity; // 0 for a miss
    karst_point at, normal;
    double distance;
} karst_entity_hit;

// Finds the first body that `ray` enters, other than a dropped item. It ignores cells: to stop at
// them, set `ray->reach` to the distance that karst_raycast gives.
bool karst_entities_raycast(karst_world *world, const karst_ray *ray, karst_entity_hit *hit,
                            karst_error *error);

// ---- Stepping -------------------------------------------------------------------------------

// A body that the host moves, such as a player's. It pushes entities, and projectiles hit it.
typedef struct karst_host_body {
    karst_point feet;
    double width, height; // 0.6 and 1.8
} karst_host_body;

typedef struct karst_step_desc {
    const karst_host_body *bodies;
    size_t body_count;
    // For a game's loop: loads and steps only the entities within about `distance` of a body, an
    // anchor or a viewer, and unloads distant ones. An entity pauses while the workers load the
    // terrain around it. Otherwise every loaded entity steps, and every search completes.
    bool nearby_only;
    int distance;       // in cells, up to 256; 64
    size_t node_budget; // shared by the route searches of a step with `nearby_only`; 1,000
} karst_step_desc;

typedef enum karst_entity_event_type {
    KARST_ENTITY_EVENT_TIMER,
    KARST_ENTITY_EVENT_ARRIVAL,
    KARST_ENTITY_EVENT_FAILURE,   // it cannot reach its destination, and has stopped
    KARST_ENTITY_EVENT_COLLISION, // a projectile has hit `other`, `body_index` or `hit`, and
                                  // stopped
    KARST_ENTITY_EVENT_PICKUP,    // a dropped item is within reach of `body_index`; at every step
} karst_entity_event_type;

typedef struct karst_entity_event {
    karst_entity_event_type type;
    karst_entity entity, other;
    int body_index;       // in `karst_step_desc.bodies`, or -1
    karst_hit hit;        // `at` and `normal` are set for every collision
    karst_point velocity; // of a projectile, before the collision
} karst_entity_event;

typedef struct karst_entity_events {
    const karst_entity_event *events; // valid until the next step
    size_t count;
    bool is_idle; // no entity is loaded and no block is about to fall
} karst_entity_events;

// Advances the entities by 1 / KARST_ENTITY_STEPS_PER_SECOND seconds. Doors and falling blocks edit
// the world without undo steps. Motion alone is saved every 5 seconds of steps, and by
// karst_world_save. `events` is set even if the call fails.
bool karst_entities_step(karst_world *world, const karst_step_desc *desc,
                         karst_entity_events *events, karst_error *error);

typedef struct karst_entity_counts {
    size_t loaded, awake;
    size_t searching; // for a route, or queued to
} karst_entity_counts;

karst_entity_counts karst_entities_count(const karst_world *world);

#ifdef __cplusplus
}
#endif
#endif

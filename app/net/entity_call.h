// A script's call on entities as a value, so that one function executes it on a file or, as the
// argument of a request, on a server.
#pragma once

#include "karst.h"
#include "net/wire.h"

#define ENTITY_REQUEST_NAME "entity"

// Each comment names the fields that it reads, and after a semicolon its results.
typedef enum entity_operation : uint8_t {
    ENTITY_DESCRIBE, // `id`; `id`, which is 0 unless it is loaded, `name`, `state`, `data` and
                     // flags
    ENTITY_FIND,     // `query`, `name`; `found`
    ENTITY_RAYCAST,  // `ray`; `hit`
    ENTITY_SPAWN,    // `name`, `state`, `data`; `id`. This and the following change the world
    ENTITY_SET,      // `id`, and the `property` of `state` or `data`
    ENTITY_MOVE_TO,  // `id`, `destination`
    ENTITY_STOP,     // `id`
    ENTITY_REMOVE,   // `id`
} entity_operation;

typedef enum entity_property : uint8_t {
    ENTITY_POSITION,
    ENTITY_VELOCITY,
    ENTITY_YAW,
    ENTITY_HEALTH,
    ENTITY_TIMER,
    ENTITY_LIFETIME,
    ENTITY_ANIMATION,
    ENTITY_TINT,
    ENTITY_DATA,
} entity_property;

// A null string is empty. Results point into the world, or into what they were decoded from.
typedef struct entity_call {
    entity_operation operation;
    entity_property property;
    karst_entity id;
    const char *name;
    karst_entity_state state;
    karst_bytes data;
    bool is_moving, is_grounded, is_swimming;
    karst_destination destination;
    karst_entity_query query;
    karst_bytes found; // ids, which may be unaligned
    karst_ray ray;
    karst_entity_hit hit;
} entity_call;

[[nodiscard]] bool entity_call_execute(karst_world *world, entity_call *call, karst_error *error);

// Codes the arguments and the results alike.
void wire_code_entity_call(wire *wire, entity_call *call);

// Codes the fields of `state` that are visible and are not part of a pose.
void wire_code_entity_appearance(wire *wire, karst_entity_state *state);

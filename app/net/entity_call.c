#include "net/entity_call.h"

#include "karst.h"

#include <float.h>

// ---- Execution ----

static void describe_entity(const karst_world *world, entity_call *call) {
    karst_entity_info info;
    if (!karst_entity_describe(world, call->id, &info)) {
        call->id = 0;
        return;
    }
    call->name = info.name;
    call->state = info.state;
    call->data = info.slots[KARST_ENTITY_DATA];
    call->is_moving = info.is_moving;
    call->is_grounded = info.grounded;
    call->is_swimming = info.swimming;
}

static bool find_entities(karst_world *world, entity_call *call, karst_error *error) {
    karst_entity_list found;
    call->query.name = call->name && *call->name ? call->name : nullptr;
    const bool ok = karst_entities_find(world, &call->query, &found, error);
    call->found = (karst_bytes){found.entities, found.count * sizeof(karst_entity)};
    return ok;
}

static bool spawn_entity(karst_world *world, entity_call *call, karst_error *error) {
    karst_batch_begin(world);
    const bool is_spawned = karst_entity_spawn(world, call->name, &call->state, &call->id, error);
    const bool ok =
        is_spawned && karst_entity_set_slot(world, call->id, KARST_ENTITY_DATA, call->data, error);
    if (is_spawned && !ok)
        karst_entity_remove(world, call->id, nullptr);
    karst_batch_end(world);
    return ok;
}

static bool set_property(karst_world *world, const entity_call *call, karst_error *error) {
    karst_entity_info info = {}; // if the entity is gone, the call below reports that
    karst_entity_describe(world, call->id, &info);
    karst_entity_state *state = &info.state;
    switch (call->property) {
    case ENTITY_POSITION:
        state->feet = call->state.feet;
        break;
    case ENTITY_VELOCITY:
        state->velocity = call->state.velocity;
        break;
    case ENTITY_YAW:
        state->yaw = call->state.yaw;
        break;
    case ENTITY_HEALTH:
        state->health = call->state.health;
        break;
    case ENTITY_TIMER:
        state->timer = call->state.timer;
        break;
    case ENTITY_LIFETIME:
        state->lifetime = call->state.lifetime;
        break;
    case ENTITY_ANIMATION:
        state->animation = call->state.animation;
        break;
    case ENTITY_TINT:
        state->tint = call->state.tint;
        break;
    case ENTITY_DATA:
        return karst_entity_set_slot(world, call->id, KARST_ENTITY_DATA, call->data, error);
    }
    return karst_entity_set_state(world, call->id, state, error);
}

bool entity_call_execute(karst_world *world, entity_call *call, karst_error *error) {
    switch (call->operation) {
    case ENTITY_DESCRIBE:
        describe_entity(world, call);
        return true;
    case ENTITY_FIND:
        return find_entities(world, call, error);
    case ENTITY_RAYCAST:
        return karst_entities_raycast(world, &call->ray, &call->hit, error);
    case ENTITY_SPAWN:
        return spawn_entity(world, call, error);
    case ENTITY_SET:
        return set_property(world, call, error);
    case ENTITY_MOVE_TO:
        return karst_entity_move_to(world, call->id, &call->destination, error);
    case ENTITY_STOP:
        return karst_entity_stop(world, call->id, error);
    default:
        return karst_entity_remove(world, call->id, error);
    }
}

// ---- Encoding ----

static void code_number(wire *wire, double *value) {
    *value = wire_code_real(wire, *value, -DBL_MAX, DBL_MAX);
}

static void code_point(wire *wire, karst_point *point) {
    code_number(wire, &point->x);
    code_number(wire, &point->y);
    code_number(wire, &point->z);
}

// Decoding points into the input.
static void code_bytes(wire *wire, karst_bytes *bytes) {
    WIRE_UNSIGNED(wire, bytes->size, UINT32_MAX);
    if (!wire->output && !(bytes->data = bytes_read(&wire->reader, bytes->size)))
        bytes->size = 0;
    else if (wire->output && bytes->size)
        byte_buffer_append(wire->output, bytes->data, bytes->size);
}

// With its terminator, so that decoding needs no copy.
static void code_string(wire *wire, const char **text) {
    karst_bytes bytes = {*text, *text && **text ? strlen(*text) + 1 : 0};
    code_bytes(wire, &bytes);
    if (wire->output)
        return;
    const char *decoded = bytes.data;
    *text = bytes.size && bytes_expect(&wire->reader, decoded[bytes.size - 1] == 0) ? decoded : "";
}

void wire_code_entity_appearance(wire *wire, karst_entity_state *state) {
    code_string(wire, &state->animation);
    code_string(wire, &state->item);
    WIRE_SIGNED(wire, state->count, 0, KARST_MAX_ENTITY_STACK);
    code_number(wire, &state->health);
    wire_code_array(wire, &state->tint, sizeof state->tint);
}

static void code_state(wire *wire, karst_entity_state *state) {
    wire_code_entity_appearance(wire, state);
    code_point(wire, &state->feet);
    code_point(wire, &state->velocity);
    code_number(wire, &state->yaw);
    code_number(wire, &state->timer);
    code_number(wire, &state->lifetime);
    code_number(wire, &state->pickup_delay);
    WIRE_SIGNED(wire, state->wear, 0, INT32_MAX);
}

static void code_query(wire *wire, entity_call *call) {
    karst_entity_query *query = &call->query;
    code_point(wire, &query->at);
    code_number(wire, &query->radius);
    WIRE_FLAG(wire, query->is_box);
    code_point(wire, &query->low);
    code_point(wire, &query->high);
    code_bytes(wire, &call->found);
}

static void code_ray(wire *wire, entity_call *call) {
    code_point(wire, &call->ray.from);
    code_point(wire, &call->ray.direction);
    code_number(wire, &call->ray.reach);
    WIRE_UNSIGNED(wire, call->hit.entity, INT64_MAX);
    code_point(wire, &call->hit.at);
    code_point(wire, &call->hit.normal);
    code_number(wire, &call->hit.distance);
}

static void code_destination(wire *wire, karst_destination *destination) {
    code_point(wire, &destination->to);
    code_number(wire, &destination->speed);
    code_number(wire, &destination->tolerance);
    WIRE_UNSIGNED(wire, destination->max_nodes, UINT32_MAX);
    WIRE_FLAG(wire, destination->accepts_partial);
    WIRE_FLAG(wire, destination->is_direct);
}

void wire_code_entity_call(wire *wire, entity_call *call) {
    WIRE_UNSIGNED(wire, call->operation, ENTITY_REMOVE);
    WIRE_UNSIGNED(wire, call->id, INT64_MAX);
    code_string(wire, &call->name);
    if (call->operation == ENTITY_FIND) {
        code_query(wire, call);
    } else if (call->operation == ENTITY_RAYCAST) {
        code_ray(wire, call);
    } else if (call->operation == ENTITY_MOVE_TO) {
        code_destination(wire, &call->destination);
    } else {
        WIRE_UNSIGNED(wire, call->property, ENTITY_DATA);
        code_state(wire, &call->state);
        code_bytes(wire, &call->data);
        WIRE_FLAG(wire, call->is_moving);
        WIRE_FLAG(wire, call->is_grounded);
        WIRE_FLAG(wire, call->is_swimming);
    }
}

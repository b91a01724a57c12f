// Lua bindings for entities.
#include "karst.h"
#include "script/bind_inventory.h"
#include "script/entity_value.h"
#include "script/interrupt.h"
#include "script/value_codec.h"
#include "script/values.h"
#include "sim/items.h"

#include <stdlib.h>

constexpr double DEFAULT_PICKUP_DELAY = 0.5;

// ---- Arguments ----

// Accepts a table or three numbers at `*index`, and advances that past them.
static karst_point check_flexible_point(lua_State *lua, int *index, const char *function_name) {
    const int first = *index;
    *index += lua_type(lua, first) == LUA_TNUMBER ? 3 : 1;
    if (*index == first + 3)
        return check_point_argument(lua, first);
    luaL_checktype(lua, first, LUA_TTABLE);
    lua_createtable(lua, 0, 1);
    lua_pushvalue(lua, first);
    lua_setfield(lua, -2, "point");
    const fields wrapper = {lua, lua_gettop(lua), function_name, "", .wording = WORDING_OF_SCRIPTS};
    const karst_point point = field_get_point(&wrapper, "point");
    lua_settop(lua, wrapper.index - 1);
    return point;
}

static fields check_options(lua_State *lua, int index, const char *function_name,
                            const char *const *names) {
    if (!lua_isnoneornil(lua, index))
        luaL_checktype(lua, index, LUA_TTABLE);
    return check_optional_fields(lua, index, function_name, names);
}

static int get_integer_or(const fields *table, const char *name, int max, int fallback) {
    if (!field_is_set(table, name))
        return fallback;
    field_push(table, name);
    return field_pop_integer(table, name, 0, max);
}

static karst_colour parse_tint(lua_State *lua, const char *text) {
    if (strlen(text) != 7 || *text != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6)
        luaL_error(lua, "a tint must be like \"#rrggbb\", not '%s'", text);
    const unsigned long value = strtoul(text + 1, nullptr, 16);
    // The engine reads black as the default.
    return (karst_colour){(uint8_t)(value >> 16), (uint8_t)(value >> 8),
                          value ? (uint8_t)value : 1};
}

// The result is valid until the next call.
static karst_bytes encode_data(lua_State *lua, int index) {
    static const char BUFFER_KEY[] = "entity data";
    if (lua_isnoneornil(lua, index))
        return (karst_bytes){};
    if (!lua_istable(lua, index))
        luaL_error(lua, "an entity's data must be a table, not a %s", luaL_typename(lua, index));
    if (lua_getfield(lua, LUA_REGISTRYINDEX, BUFFER_KEY) == LUA_TNIL) {
        lua_newuserdatauv(lua, KARST_MAX_METADATA_BYTES, 0);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, LUA_REGISTRYINDEX, BUFFER_KEY);
    }
    return encode_lua_value(lua, index, "an entity's data", lua_touserdata(lua, -1),
                            KARST_MAX_METADATA_BYTES);
}

// ---- Functions of `world` ----

static int spawn_with_options(lua_State *lua, entity_call *call, const fields *options) {
    if (field_is_set(options, "velocity"))
        call->state.velocity = field_get_point(options, "velocity");
    call->state.lifetime = field_get_number_or(options, "lifetime", 0);
    field_push(options, "data");
    call->data = encode_data(lua, lua_gettop(lua));
    execute_entity_call(lua, call);
    push_entity(lua, call->id);
    return 1;
}

static int world_spawn_entity(lua_State *lua) {
    static const char *const names[] = {"velocity",  "yaw",  "health", "timer", "lifetime",
                                        "animation", "tint", "data",   nullptr};
    entity_call call = {ENTITY_SPAWN, .name = check_name_argument(lua, 1)};
    karst_entity_state *state = &call.state;
    int index = 2;
    state->feet = check_flexible_point(lua, &index, "world.spawn_entity");
    const fields options = check_options(lua, index, "world.spawn_entity", names);
    state->yaw = field_get_number_or(&options, "yaw", 0);
    state->health = field_get_number_or(&options, "health", 0);
    state->timer = field_get_number_or(&options, "timer", 0);
    state->animation = field_get_string_or(&options, "animation", "");
    state->tint = parse_tint(lua, field_get_string_or(&options, "tint", "#ffffff"));
    return spawn_with_options(lua, &call, &options);
}

static int world_drop_item(lua_State *lua) {
    static const char *const names[] = {"velocity", "lifetime", "pickup_delay", "wear", nullptr};
    entity_call call = {ENTITY_SPAWN, .name = KARST_ITEM_ENTITY};
    karst_entity_state *state = &call.state;
    int index = 1;
    state->feet = check_flexible_point(lua, &index, "world.drop_item");
    const char *name = check_name_argument(lua, index);
    const lua_Integer count = luaL_optinteger(lua, index + 1, 1);
    luaL_argcheck(lua, count >= 1 && count <= KARST_MAX_ENTITY_STACK, index + 1,
                  "the count must be from 1 to 9999");
    const fields options = check_options(lua, index + 2, "world.drop_item", names);
    state->count = (int)count;
    state->wear = get_integer_or(&options, "wear", INT32_MAX, 0);
    state->pickup_delay = field_get_number_or(&options, "pickup_delay", DEFAULT_PICKUP_DELAY);
    item_id item;
    karst_error error;
    CHECK_WITH_RECLAIM(lua, item_find(get_world(lua), name, &item, &error), &error);
    state->item = item_get_name(get_world(lua), item);
    return spawn_with_options(lua, &call, &options);
}

static int world_find_entities(lua_State *lua) {
    static const char *const names[] = {"at", "radius", "from", "to", "name", nullptr};
    const fields table = check_fields(lua, 1, "world.find_entities", names);
    entity_call call = {ENTITY_FIND, .name = field_get_string_or(&table, "name", "")};
    karst_entity_query *query = &call.query;
    query->is_box = !field_is_set(&table, "at") && field_is_set(&table, "from");
    if (query->is_box) {
        query->low = field_get_point(&table, "from");
        query->high = field_get_point(&table, "to");
    } else {
        query->at = field_get_point(&table, "at");
        query->radius = field_get_number(&table, "radius");
    }
    execute_entity_call(lua, &call);
    // A finalizer that an allocation runs may make another query, so the ids are copied first.
    const char *ids = lua_pushlstring(lua, call.found.data, call.found.size);
    const size_t count = call.found.size / sizeof(karst_entity);
    lua_createtable(lua, (int)count, 0);
    for (size_t index = 0; index < count; index++) {
        karst_entity id;
        memcpy(&id, ids + index * sizeof id, sizeof id);
        push_entity(lua, id);
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    return 1;
}

// ---- Methods ----

static entity_call begin_call(lua_State *lua, entity_operation operation) {
    return (entity_call){operation, .id = check_entity_argument(lua, 1)};
}

static entity_call describe_entity(lua_State *lua) {
    entity_call call = begin_call(lua, ENTITY_DESCRIBE);
    execute_entity_call(lua, &call);
    if (!call.id)
        luaL_error(lua, "entity %I has been removed or is not loaded",
                   (lua_Integer)check_entity_argument(lua, 1));
    return call;
}

static int set_property(lua_State *lua, entity_property property, karst_entity_state state) {
    entity_call call = {ENTITY_SET, property, check_entity_argument(lua, 1), .state = state};
    execute_entity_call(lua, &call);
    return 0;
}

static int push_number(lua_State *lua, double value) {
    lua_pushnumber(lua, value);
    return 1;
}

// Pushes nil for 0, which means that the countdown is not running.
static int push_countdown(lua_State *lua, double seconds) {
    if (seconds > 0)
        return push_number(lua, seconds);
    lua_pushnil(lua);
    return 1;
}

// A countdown of 0 seconds ends at the next step, and nil cancels it.
static double check_countdown(lua_State *lua) {
    if (lua_isnoneornil(lua, 2))
        return 0;
    const double seconds = check_number_argument(lua, 2);
    return seconds == 0 ? 1.0 / KARST_ENTITY_STEPS_PER_SECOND : seconds;
}

static int entity_get_id(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)check_entity_argument(lua, 1));
    return 1;
}

static int entity_is_valid(lua_State *lua) {
    entity_call call = begin_call(lua, ENTITY_DESCRIBE);
    execute_entity_call(lua, &call);
    lua_pushboolean(lua, call.id != 0);
    return 1;
}

static int entity_get_name(lua_State *lua) {
    lua_pushstring(lua, describe_entity(lua).name);
    return 1;
}

static int entity_get_position(lua_State *lua) {
    return push_coordinates(lua, describe_entity(lua).state.feet);
}

static int entity_set_position(lua_State *lua) {
    const karst_point feet = check_flexible_point(lua, &(int){2}, "entity:set_position");
    return set_property(lua, ENTITY_POSITION, (karst_entity_state){.feet = feet});
}

static int entity_get_velocity(lua_State *lua) {
    return push_coordinates(lua, describe_entity(lua).state.velocity);
}

static int entity_set_velocity(lua_State *lua) {
    const karst_point velocity = check_flexible_point(lua, &(int){2}, "entity:set_velocity");
    return set_property(lua, ENTITY_VELOCITY, (karst_entity_state){.velocity = velocity});
}

static int entity_get_yaw(lua_State *lua) {
    return push_number(lua, describe_entity(lua).state.yaw);
}

static int entity_set_yaw(lua_State *lua) {
    return set_property(lua, ENTITY_YAW,
                        (karst_entity_state){.yaw = check_number_argument(lua, 2)});
}

static int entity_get_health(lua_State *lua) {
    return push_number(lua, describe_entity(lua).state.health);
}

static int entity_set_health(lua_State *lua) {
    return set_property(lua, ENTITY_HEALTH,
                        (karst_entity_state){.health = check_number_argument(lua, 2)});
}

static int entity_get_timer(lua_State *lua) {
    return push_countdown(lua, describe_entity(lua).state.timer);
}

static int entity_set_timer(lua_State *lua) {
    return set_property(lua, ENTITY_TIMER, (karst_entity_state){.timer = check_countdown(lua)});
}

static int entity_set_lifetime(lua_State *lua) {
    return set_property(lua, ENTITY_LIFETIME,
                        (karst_entity_state){.lifetime = check_countdown(lua)});
}

static int entity_get_animation(lua_State *lua) {
    const char *name = describe_entity(lua).state.animation;
    lua_pushstring(lua, *name ? name : nullptr);
    return 1;
}

static int entity_set_animation(lua_State *lua) {
    const char *name = lua_isnoneornil(lua, 2) ? "" : check_name_argument(lua, 2);
    return set_property(lua, ENTITY_ANIMATION, (karst_entity_state){.animation = name});
}

static int entity_set_tint(lua_State *lua) {
    return set_property(lua, ENTITY_TINT,
                        (karst_entity_state){.tint = parse_tint(lua, check_name_argument(lua, 2))});
}

static int entity_get_item(lua_State *lua) {
    const karst_entity_state state = describe_entity(lua).state;
    lua_pushstring(lua, *state.item ? state.item : nullptr);
    lua_pushinteger(lua, state.count);
    return 2;
}

static int entity_get_data(lua_State *lua) {
    const karst_bytes data = describe_entity(lua).data;
    if (data.size == 0)
        lua_newtable(lua);
    else // from a copy, since a finalizer may change the entity
        push_decoded_value(lua,
                           (karst_bytes){lua_pushlstring(lua, data.data, data.size), data.size});
    return 1;
}

static int entity_set_data(lua_State *lua) {
    entity_call call = {ENTITY_SET, ENTITY_DATA, .id = check_entity_argument(lua, 1)};
    call.data = encode_data(lua, 2);
    execute_entity_call(lua, &call);
    return 0;
}

static int entity_move_to(lua_State *lua) {
    static const char *const names[] = {"speed",   "tolerance", "max_nodes",
                                        "partial", "direct",    nullptr};
    entity_call call = begin_call(lua, ENTITY_MOVE_TO);
    karst_destination *destination = &call.destination;
    int index = 2;
    destination->to = check_flexible_point(lua, &index, "entity:move_to");
    const fields options = check_options(lua, index, "entity:move_to", names);
    destination->speed = field_get_number_or(&options, "speed", 0);
    destination->tolerance = field_get_number_or(&options, "tolerance", 0);
    destination->max_nodes =
        (size_t)get_integer_or(&options, "max_nodes", KARST_MAX_ROUTE_NODES, 0);
    destination->accepts_partial = field_get_boolean(&options, "partial", false);
    destination->is_direct = field_get_boolean(&options, "direct", false);
    execute_entity_call(lua, &call);
    return 0;
}

static int entity_stop(lua_State *lua) {
    entity_call call = begin_call(lua, ENTITY_STOP);
    execute_entity_call(lua, &call);
    return 0;
}

static int entity_is_moving(lua_State *lua) {
    lua_pushboolean(lua, describe_entity(lua).is_moving);
    return 1;
}

static int entity_get_state(lua_State *lua) {
    const entity_call call = describe_entity(lua);
    lua_pushstring(lua, call.is_swimming ? "swimming" : call.is_grounded ? "grounded" : "airborne");
    return 1;
}

static int entity_get_inventory(lua_State *lua) {
    push_inventory(lua,
                   (inventory_ref){INVENTORY_OF_ENTITY, .entity = check_entity_argument(lua, 1)});
    return 1;
}

static int entity_remove(lua_State *lua) {
    entity_call call = begin_call(lua, ENTITY_REMOVE);
    execute_entity_call(lua, &call);
    return 0;
}

void bind_entities(lua_State *lua) {
    static const luaL_Reg functions[] = {{"spawn_entity", world_spawn_entity},
                                         {"drop_item", world_drop_item},
                                         {"find_entities", world_find_entities},
                                         {nullptr, nullptr}};
    static const luaL_Reg methods[] = {
        {"get_id", entity_get_id},
        {"is_valid", entity_is_valid},
        {"get_name", entity_get_name},
        {"get_position", entity_get_position},
        {"set_position", entity_set_position},
        {"get_velocity", entity_get_velocity},
        {"set_velocity", entity_set_velocity},
        {"get_yaw", entity_get_yaw},
        {"set_yaw", entity_set_yaw},
        {"get_health", entity_get_health},
        {"set_health", entity_set_health},
        {"get_timer", entity_get_timer},
        {"set_timer", entity_set_timer},
        {"set_lifetime", entity_set_lifetime},
        {"get_animation", entity_get_animation},
        {"set_animation", entity_set_animation},
        {"set_tint", entity_set_tint},
        {"get_item", entity_get_item},
        {"get_data", entity_get_data},
        {"set_data", entity_set_data},
        {"move_to", entity_move_to},
        {"stop", entity_stop},
        {"is_moving", entity_is_moving},
        {"get_state", entity_get_state},
        {"get_inventory", entity_get_inventory},
        {"remove", entity_remove},
        {nullptr, nullptr},
    };
    luaL_setfuncs(lua, functions, 0);
    define_type(lua, ENTITY_TYPE, methods);
}

// Lua bindings for ray casts, physics bodies and path finding.
#include "karst.h"
#include "script/entity_value.h"
#include "script/interrupt.h"
#include "script/values.h"

#include <float.h>
#include <limits.h>
#include <math.h>

static const char BODY_TYPE[] = "body";

static void push_hit(lua_State *lua, const karst_hit *hit) {
    lua_createtable(lua, 0, 6);
    set_point_field(lua, "at", hit->at);
    set_point_field(lua, "normal", hit->normal);
    set_cell_field(lua, "cell", hit->cell);
    set_cell_field(lua, "place", hit->place);
    lua_pushnumber(lua, hit->distance);
    lua_setfield(lua, -2, "distance");
    bool on_block = hit->kind == KARST_HIT_BLOCK;
    lua_pushstring(lua, on_block ? karst_block_describe(get_world(lua), hit->block)->name
                                 : karst_material_describe(get_world(lua), hit->material)->name);
    lua_setfield(lua, -2, on_block ? "block" : "material");
}

// Pushes the first entity that `ray` hits before `cell_hit`, and returns whether there is one.
static bool push_entity_hit(lua_State *lua, karst_ray ray, const karst_hit *cell_hit) {
    if (cell_hit->kind != KARST_HIT_NOTHING)
        ray.reach = fmax(cell_hit->distance, DBL_MIN);
    entity_call call = {ENTITY_RAYCAST, .ray = ray};
    execute_entity_call(lua, &call);
    if (!call.hit.entity)
        return false;
    lua_createtable(lua, 0, 4);
    set_point_field(lua, "at", call.hit.at);
    set_point_field(lua, "normal", call.hit.normal);
    lua_pushnumber(lua, call.hit.distance);
    lua_setfield(lua, -2, "distance");
    push_entity(lua, call.hit.entity);
    lua_setfield(lua, -2, "entity");
    return true;
}

static int world_raycast(lua_State *lua) {
    static const char *const names[] = {"from", "dir", "reach", "filter", "entities", nullptr};
    static const char *const filters[] = {"blocks", "solid", "all", nullptr}; // as karst_ray_filter
    fields table = check_fields(lua, 1, "world.raycast", names);
    karst_ray ray = {.from = field_get_point(&table, "from")};
    ray.direction = field_get_point(&table, "dir");
    ray.reach = field_get_number_or(&table, "reach", 100);
    if (ray.reach == 0) // the engine reads 0 as the default
        ray.reach = DBL_MIN;
    ray.filter = (karst_ray_filter)field_get_choice(&table, "filter", filters, KARST_RAY_BLOCKS);
    karst_hit hit;
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_raycast(get_world(lua), &ray, &hit, &error), &error);
    if (field_get_boolean(&table, "entities", false) && push_entity_hit(lua, ray, &hit))
        return 1;
    if (hit.kind == KARST_HIT_NOTHING)
        lua_pushnil(lua);
    else
        push_hit(lua, &hit);
    return 1;
}

// Returns 0, which the engine reads as the default, only if the field is absent.
static double get_body_parameter(fields *table, const char *name) {
    const double value = field_get_number_or(table, name, NAN);
    return isnan(value) ? 0 : value == 0 ? DBL_MIN : value;
}

static int world_create_body(lua_State *lua) {
    static const char *const names[] = {"at", "speed", "jump_height", "gravity", nullptr};
    fields table = check_fields(lua, 1, "world.body", names);
    karst_point feet = field_get_point(&table, "at");
    if (fmax(fabs(feet.x), fmax(fabs(feet.y), fabs(feet.z))) > KARST_MAX_XZ + 1)
        field_fail_expected(&table, "at", "inside the world");
    const karst_body body = {.feet = feet,
                             .speed = get_body_parameter(&table, "speed"),
                             .jump_height = get_body_parameter(&table, "jump_height"),
                             .gravity = get_body_parameter(&table, "gravity")};
    *(karst_body *)lua_newuserdatauv(lua, sizeof body, 0) = body;
    luaL_setmetatable(lua, BODY_TYPE);
    return 1;
}

static karst_body *check_body_argument(lua_State *lua) {
    return luaL_checkudata(lua, 1, BODY_TYPE);
}

static int body_move(lua_State *lua) {
    karst_body *body = check_body_argument(lua);
    karst_error error;
    CHECK_WITH_FETCH(
        lua, karst_body_move(get_world(lua), body, check_point_argument(lua, 2), &error), &error);
    return 0;
}

static int body_walk(lua_State *lua) {
    static const char *const names[] = {"jump", "sprint", "crouch", nullptr};
    karst_body *body = check_body_argument(lua);
    karst_controls controls = {.direction.x = check_number_argument(lua, 2)};
    controls.direction.z = check_number_argument(lua, 3);
    double seconds = check_number_argument(lua, 4);
    if (!lua_isnoneornil(lua, 5)) {
        fields table = check_fields(lua, 5, "body:walk", names);
        controls.jump = field_get_boolean(&table, "jump", false);
        controls.sprint = field_get_boolean(&table, "sprint", false);
        controls.crouch = field_get_boolean(&table, "crouch", false);
    }
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_body_walk(get_world(lua), body, &controls, seconds, &error),
                     &error);
    return 0;
}

static int body_apply_impulse(lua_State *lua) {
    karst_body *body = check_body_argument(lua);
    karst_error error;
    check_result(lua, karst_body_apply_impulse(body, check_point_argument(lua, 2), &error), &error);
    return 0;
}

static int body_get_position(lua_State *lua) {
    return push_coordinates(lua, check_body_argument(lua)->feet);
}

static int body_get_state(lua_State *lua) {
    lua_pushstring(lua, body_get_state_name(check_body_argument(lua)));
    return 1;
}

static const char PATHFINDER_TYPE[] = "pathfinder";

static int close_pathfinder(lua_State *lua) {
    karst_pathfinder_close(*(karst_pathfinder **)lua_touserdata(lua, 1));
    return 0;
}

// The state's one pathfinder is opened on first use, and kept in the registry.
static karst_pathfinder *get_pathfinder(lua_State *lua) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, PATHFINDER_TYPE) == LUA_TNIL) {
        *(karst_pathfinder **)lua_newuserdatauv(lua, sizeof(karst_pathfinder *), 0) = nullptr;
        lua_createtable(lua, 0, 1);
        lua_pushcfunction(lua, close_pathfinder);
        lua_setfield(lua, -2, "__gc");
        lua_setmetatable(lua, -2);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, PATHFINDER_TYPE);
    }
    karst_pathfinder **pathfinder = lua_touserdata(lua, -1);
    karst_error error;
    check_result(lua, *pathfinder || karst_pathfinder_open(pathfinder, get_world(lua), &error),
                 &error);
    return *pathfinder;
}

static int world_find_path(lua_State *lua) {
    static const char *const names[] = {
        "from",       "to",    "width",   "height", "jump_height", "max_drop", "tolerance",
        "max_detour", "doors", "ladders", "water",  "partial",     nullptr};
    static const char *const gaits[] = {"walk", "jump", "climb", "swim", "door"}; // as karst_gait
    fields table = check_fields(lua, 1, "world.find_path", names);
    karst_route_desc desc = {.from = field_get_point(&table, "from")};
    desc.to = field_get_point(&table, "to");
    desc.width = get_body_parameter(&table, "width");
    desc.height = get_body_parameter(&table, "height");
    desc.jump_height = get_body_parameter(&table, "jump_height");
    desc.max_drop = get_body_parameter(&table, "max_drop");
    desc.tolerance = field_get_number_or(&table, "tolerance", 0);
    desc.max_detour = (int)fmax(fmin(field_get_number_or(&table, "max_detour", 0), INT_MAX), -1);
    desc.avoids_doors = !field_get_boolean(&table, "doors", true);
    desc.avoids_ladders = !field_get_boolean(&table, "ladders", true);
    desc.avoids_water = !field_get_boolean(&table, "water", true);
    desc.accepts_partial = field_get_boolean(&table, "partial", false);
    karst_pathfinder *pathfinder = get_pathfinder(lua);
    karst_route route = {};
    karst_error error;
    CHECK_WITH_FETCH(lua,
                     karst_pathfinder_start(pathfinder, &desc, &error) &&
                         karst_pathfinder_run(pathfinder, 0, &route, &error),
                     &error);
    if (route.status == KARST_ROUTE_NOT_FOUND) {
        lua_pushnil(lua);
        return 1;
    }
    lua_createtable(lua, (int)route.point_count, 0);
    for (size_t index = 0; index < route.point_count; index++) {
        const karst_point feet = route.points[index].feet;
        lua_createtable(lua, 3, 1);
        push_coordinates(lua, feet);
        for (int axis = 3; axis > 0; axis--)
            lua_rawseti(lua, -1 - axis, axis);
        lua_pushstring(lua, gaits[route.points[index].gait]);
        lua_setfield(lua, -2, "gait");
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    return 1;
}

void bind_physics(lua_State *lua) {
    static const luaL_Reg functions[] = {{"raycast", world_raycast},
                                         {"body", world_create_body},
                                         {"find_path", world_find_path},
                                         {nullptr, nullptr}};
    static const luaL_Reg methods[] = {{"move", body_move},
                                       {"walk", body_walk},
                                       {"apply_impulse", body_apply_impulse},
                                       {"position", body_get_position},
                                       {"state", body_get_state},
                                       {nullptr, nullptr}};
    luaL_setfuncs(lua, functions, 0);
    define_type(lua, BODY_TYPE, methods);
}

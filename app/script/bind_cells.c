// Lua bindings for cell access and world properties.
#include "script/interrupt.h"
#include "script/player_events.h"
#include "sim/entities.h"
#include "sim/sim.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static karst_contents get_argument_contents(lua_State *lua) {
    karst_contents contents;
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_get(get_world(lua), check_cell_argument(lua, 1), &contents, &error),
                     &error);
    return contents;
}

static int world_get_block(lua_State *lua) {
    karst_block block = get_argument_contents(lua).block;
    lua_pushstring(lua, karst_block_describe(get_world(lua), block)->name);
    return 1;
}

static int world_get_ground(lua_State *lua) {
    karst_contents contents = get_argument_contents(lua);
    if (contents.buried)
        lua_pushstring(lua, karst_material_describe(get_world(lua), contents.material)->name);
    else
        lua_pushnil(lua);
    return 1;
}

static int world_get_water(lua_State *lua) {
    lua_pushinteger(lua, get_argument_contents(lua).water);
    return 1;
}

static int world_get_liquid(lua_State *lua) {
    karst_block liquid;
    karst_error error;
    CHECK_WITH_FETCH(
        lua, karst_get_liquid(get_world(lua), check_point_argument(lua, 1), &liquid, &error),
        &error);
    lua_pushstring(lua, liquid == KARST_AIR
                            ? nullptr
                            : karst_block_describe(get_world(lua), liquid)->base_name);
    return 1;
}

static int world_get_light(lua_State *lua) {
    karst_light light;
    karst_error error;
    CHECK_WITH_FETCH(
        lua, karst_get_light(get_world(lua), check_cell_argument(lua, 1), &light, &error), &error);
    lua_pushinteger(lua, light.sky);
    lua_pushinteger(lua, light.red);
    lua_pushinteger(lua, light.green);
    lua_pushinteger(lua, light.blue);
    return 4;
}

static int world_compute_checksum(lua_State *lua) {
    uint64_t sum;
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_checksum(get_world(lua), check_box_argument(lua, 1), &sum, &error),
                     &error);
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, sum);
    lua_pushstring(lua, digits);
    return 1;
}

static int world_set_block(lua_State *lua) {
    karst_cell cell = check_cell_argument(lua, 1);
    karst_error error;
    cell_action action = {};
    if (get_event_sim(lua))
        action = begin_cell_action(lua, (karst_cell_block){cell, check_block_argument(lua, 4)});
    CHECK_WITH_RECLAIM(lua, karst_set(get_world(lua), cell, check_block_argument(lua, 4), &error),
                       &error);
    end_cell_action(lua, &action);
    return 0;
}

static int world_save(lua_State *lua) {
    karst_error error;
    check_result(lua, karst_world_save(get_world(lua), &error), &error);
    return 0;
}

// A guest's entities are copies, which only the server moves.
static int world_step(lua_State *lua) {
    script *script = get_script(lua);
    karst_world *world = get_world(lua);
    const double seconds = check_number_argument(lua, 1);
    karst_error error;
    check_result(lua,
                 script->desc.guest ? karst_flow(world, seconds, &error)
                                    : advance_world_time(world, script->desc.sim, seconds,
                                                         &script->step_remainder, &error),
                 &error);
    return 0;
}

static int world_fill_basin(lua_State *lua) {
    static const char *const names[] = {"at", "level", nullptr};
    const fields table = check_fields(lua, 1, "world.fill_basin", names);
    karst_basin_desc basin = {.at = field_get_point(&table, "at")};
    const double level = field_get_number(&table, "level");
    if (level <= KARST_MIN_Y || level > KARST_MAX_Y + 1)
        field_fail_expected(&table, "level", "a height within the world");
    basin.level = (int32_t)ceil(level - 0.5); // a cell is below `level` if its centre is
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_fill_basin(get_world(lua), &basin, &error), &error);
    return 0;
}

// A simulation has the time of day, and saves it only periodically.
static int world_get_or_set_time(lua_State *lua) {
    karst_world *world = get_world(lua);
    sim *sim = get_script(lua)->desc.sim;
    if (!lua_isnone(lua, 1)) {
        karst_error error;
        check_result(lua, karst_world_set_time(world, check_number_argument(lua, 1), &error),
                     &error);
        if (sim)
            sim_set_hour(sim, karst_world_time(world));
    }
    lua_pushnumber(lua, sim ? sim_get_hour(sim) : karst_world_time(world));
    return 1;
}

static int world_get_spawn(lua_State *lua) {
    karst_point feet;
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_world_spawn(get_world(lua), &feet, &error), &error);
    return push_coordinates(lua, feet);
}

static int world_get_seed(lua_State *lua) {
    lua_pushinteger(lua, karst_world_describe(get_world(lua)).seed);
    return 1;
}

static void append_name(lua_State *lua, const char *name) {
    lua_pushstring(lua, name);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static int world_list_blocks(lua_State *lua) {
    const karst_world *world = get_world(lua);
    lua_newtable(lua);
    for (size_t index = 0; index < karst_block_count(world); index++)
        append_name(lua, karst_block_describe(world, karst_block_at(world, index))->name);
    return 1;
}

static int world_list_materials(lua_State *lua) {
    const karst_world *world = get_world(lua);
    lua_newtable(lua);
    for (size_t index = 0; index < karst_material_count(world); index++)
        append_name(lua, karst_material_describe(world, (karst_material)index)->name);
    return 1;
}

void bind_cells(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"get", world_get_block},
        {"ground", world_get_ground},
        {"water", world_get_water},
        {"get_liquid", world_get_liquid},
        {"light", world_get_light},
        {"checksum", world_compute_checksum},
        {"set", world_set_block},
        {"fill_basin", world_fill_basin},
        {"time", world_get_or_set_time},
        {"spawn", world_get_spawn},
        {"seed", world_get_seed},
        {"blocks", world_list_blocks},
        {"materials", world_list_materials},
        {nullptr, nullptr},
    };
    luaL_setfuncs(lua, functions, 0);
    if (!get_script(lua)->is_sandboxed)
        luaL_setfuncs(lua, (const luaL_Reg[]){{"save", world_save}, {"step", world_step}, {}}, 0);
}

// Lua bindings for undo, groups and the list of steps.
#include "script/interrupt.h"
#include "script/values.h"
#include "sim/command.h"

#include <stdio.h>

void check_outside_group(lua_State *lua) {
    if (get_script(lua)->group_depth > 0)
        luaL_error(lua, "undo and redo cannot be used inside world.group");
}

static int step_history(lua_State *lua, bool (*step)(karst_world *, bool *, karst_error *)) {
    check_outside_group(lua);
    get_player(lua); // undoing a player's edit also changes their inventory
    bool done;
    karst_error error;
    CHECK_WITH_RECLAIM(lua, step(get_world(lua), &done, &error), &error);
    lua_pushboolean(lua, done);
    return 1;
}

static int world_undo(lua_State *lua) { return step_history(lua, karst_undo); }
static int world_redo(lua_State *lua) { return step_history(lua, karst_redo); }

// Only the outermost group has an effect.
static int world_run_undo_group(lua_State *lua) {
    const int function = lua_type(lua, 1) == LUA_TSTRING ? 2 : 1;
    luaL_checktype(lua, function, LUA_TFUNCTION);
    karst_world *world = get_world(lua);
    int *depth = &get_script(lua)->group_depth;
    const bool is_named = function == 2 && *depth == 0;
    karst_error error;
    char previous_name[KARST_MAX_STEP_NAME + 1];
    snprintf(previous_name, sizeof previous_name, "%s", karst_history_get_name(world));
    if (is_named)
        check_result(lua, karst_history_set_name(world, check_name_argument(lua, 1), &error),
                     &error);
    const bool is_remote = get_script(lua)->desc.remote && *depth == 0;
    if (is_remote)
        execute_remote_command(lua, &(command){.type = COMMAND_BEGIN_STROKE});
    if (++*depth == 1)
        karst_stroke_begin(world);
    const int lua_status = lua_pcall(lua, lua_gettop(lua) - function, LUA_MULTRET, 0);
    const bool is_restored = !is_named || karst_history_set_name(world, previous_name, &error);
    if (--*depth == 0)
        check_result(lua, karst_stroke_end(world, &error) && is_restored, &error);
    if (is_remote)
        execute_remote_command(lua, &(command){.type = COMMAND_END_STROKE});
    return lua_status == LUA_OK ? lua_gettop(lua) - (function - 1) : lua_error(lua);
}

void append_history_step(lua_State *lua, const char *name, bool is_done) {
    lua_createtable(lua, 0, 2);
    lua_pushstring(lua, *name ? name : nullptr);
    lua_setfield(lua, -2, "name");
    lua_pushboolean(lua, is_done);
    lua_setfield(lua, -2, "done");
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static int world_list_history(lua_State *lua) {
    karst_world *world = get_world(lua);
    const karst_history_info history = karst_history_describe(world);
    lua_createtable(lua, (int)history.step_count, 0);
    for (size_t index = 0; index < history.step_count; index++) {
        karst_step_info step;
        karst_error error;
        check_result(lua, karst_history_get_step(world, index, &step, &error), &error);
        append_history_step(lua, step.name, index < history.done_count);
    }
    return 1;
}

void bind_history(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"undo", world_undo},
        {"redo", world_redo},
        {"group", world_run_undo_group},
        {"history", world_list_history},
        {nullptr, nullptr},
    };
    luaL_setfuncs(lua, functions, 0);
}

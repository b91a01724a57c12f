// State shared by the Lua bindings. Lua raises errors with longjmp, so a binding must not own
// memory across a call into Lua.
#pragma once

#include "script/script.h"

#include <lauxlib.h>
#include <lua.h>

typedef enum interrupt_reason : uint8_t {
    INTERRUPT_NONE,
    INTERRUPT_EXIT,
    INTERRUPT_BY_SIGNAL,
    INTERRUPT_BY_HOST
} interrupt_reason;

struct script {
    script_desc desc;
    lua_State *lua;
    struct player *owned_player; // opened on demand if `desc.player` is nullptr
    double step_remainder;       // of world.step
    int group_depth;             // nesting depth of world.group
    interrupt_reason interrupt;
    int exit_status;
    bool is_sandboxed; // `lua` is a mod's: it has shared/lua_limits.h instead of interrupts
};

static inline script *get_script(lua_State *lua) { return *(script **)lua_getextraspace(lua); }

int print_to_host(lua_State *lua); // the `print` that calls `desc.print`

// A sandboxed script's table lacks the functions that use files, undo steps or the passage of time.
void push_world_table(lua_State *lua);

// Each adds its functions to the table on top of the stack.
void bind_cells(lua_State *lua);
void bind_metadata(lua_State *lua);
void bind_sculpting(lua_State *lua);
void bind_landscaping(lua_State *lua);
void bind_editing(lua_State *lua);
void bind_history(lua_State *lua);
void bind_building(lua_State *lua);
void bind_regions(lua_State *lua);
void bind_placement(lua_State *lua);
void bind_physics(lua_State *lua);
void bind_entities(lua_State *lua);
void bind_inventories(lua_State *lua);
void bind_import(lua_State *lua);
void bind_export(lua_State *lua);
void bind_player(lua_State *lua);
void bind_waypoints(lua_State *lua);

// Adapts the table `world`, on top of the stack, to `desc.remote`.
void bind_remote(lua_State *lua);

// Executes `command` through `desc.remote`, and raises its rejection.
struct command;
void execute_remote_command(lua_State *lua, struct command *command);

void check_outside_group(lua_State *lua); // for undo and redo

// Appends an element of world.history to the array on top of the stack.
void append_history_step(lua_State *lua, const char *name, bool is_done);

// Returns `desc.player`, or else the world's saved player.
struct player *get_player(lua_State *lua);

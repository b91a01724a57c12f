#include "common/failure.h"
#include "common/stop.h"
#include "script/format_table.h"
#include "script/interrupt.h"
#include "script/standard_library.h"
#include "shared/source_file.h"
#include "sim/player.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int print_to_host(lua_State *lua) {
    int count = lua_gettop(lua);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (int index = 1; index <= count; index++) {
        luaL_addstring(&text, index > 1 ? "\t" : "");
        luaL_tolstring(lua, index, nullptr);
        luaL_addvalue(&text);
    }
    luaL_pushresult(&text);
    const script_desc *desc = &get_script(lua)->desc;
    desc->print(desc->context, lua_tostring(lua, -1));
    return 0;
}

void push_world_table(lua_State *lua) {
    lua_newtable(lua);
    bind_cells(lua);
    bind_metadata(lua);
    bind_sculpting(lua);
    bind_landscaping(lua);
    bind_editing(lua);
    bind_building(lua);
    bind_regions(lua);
    bind_placement(lua);
    bind_physics(lua);
    bind_entities(lua);
    bind_inventories(lua);
    if (get_script(lua)->is_sandboxed)
        return;
    bind_history(lua);
    bind_import(lua);
    bind_export(lua);
    if (get_script(lua)->desc.remote)
        bind_remote(lua);
}

static int install_libraries(lua_State *lua) {
    luaL_openlibs(lua);
    interrupt_install(lua);
    standard_library_make_interruptible(lua);
    if (get_script(lua)->desc.print)
        lua_register(lua, "print", print_to_host);
    push_world_table(lua);
    lua_setglobal(lua, "world");
    lua_newtable(lua);
    bind_player(lua);
    bind_waypoints(lua);
    lua_setglobal(lua, "player");
    return 0;
}

bool script_open(script **out_script, const script_desc *desc, karst_error *error) {
    script *script = calloc(1, sizeof *script);
    lua_State *lua = script ? luaL_newstate() : nullptr;
    if (lua) {
        *script = (struct script){.desc = *desc, .lua = lua};
        *(struct script **)lua_getextraspace(lua) = script;
        lua_pushcfunction(lua, install_libraries);
        if (lua_pcall(lua, 0, 0, 0) == LUA_OK) {
            *out_script = script;
            return true;
        }
        lua_close(lua);
    }
    free(script);
    return failure(error, KARST_ERROR_MEMORY, "out of memory");
}

void script_close(script *script) {
    if (!script)
        return;
    lua_close(script->lua);
    if (script->owned_player)
        player_close(script->owned_player);
    free(script);
}

static bool has_line_number(const char *message) {
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        size_t digits = strspn(colon + 1, "0123456789");
        if (digits > 0 && strncmp(colon + 1 + digits, ": ", 2) == 0)
            return true;
    }
    return false;
}

// The message handler: converts the error value to a string prefixed with its file and line.
static int add_error_location(lua_State *lua) {
    const char *message = luaL_tolstring(lua, 1, nullptr);
    lua_Debug frame;
    for (int level = 1; !has_line_number(message) && lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "Sl", &frame) && frame.currentline > 0)
            message =
                lua_pushfstring(lua, "%s:%d: %s", frame.short_src, frame.currentline, message);
    return 1;
}

static bool convert_run_status(const script *script, const char *name, int lua_status,
                               karst_error *error) {
    if (script->interrupt == INTERRUPT_EXIT ||
        (script->interrupt == INTERRUPT_NONE && lua_status == LUA_OK))
        return true;
    if (script->interrupt == INTERRUPT_BY_HOST)
        return failure(error, KARST_ERROR_CANCELLED, "%s: stopped", name);
    if (stop_is_requested())
        return failure(error, KARST_ERROR_CANCELLED, "%s: %s", name,
                       stop_get_signal() == SIGNAL_BROKEN_PIPE
                           ? "stopped, since its output was closed"
                           : "interrupted");
    if (lua_status == LUA_ERRMEM)
        return failure(error, KARST_ERROR_MEMORY, "%s: out of memory", name);
    const char *message = lua_tostring(script->lua, -1);
    return has_line_number(message) || strstr(message, name)
               ? failure(error, KARST_ERROR_DATA, "%s", message)
               : failure(error, KARST_ERROR_DATA, "%s: %s", name, message);
}

// Calls `body` with `request` in protected mode, with interrupts enabled.
static bool run_protected(script *script, const char *name, lua_CFunction body, void *request,
                          karst_error *error) {
    lua_State *lua = script->lua;
    lua_pushcfunction(lua, add_error_location);
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, request);
    script->exit_status = EXIT_SUCCESS;
    interrupt_enable(script);
    stop_set_listener(&(stop_listener){interrupt_request, script});
    const karst_progress previous =
        karst_world_set_progress(script->desc.world, interrupt_get_progress(lua));
    int lua_status = lua_pcall(lua, 1, 0, 1);
    karst_world_set_progress(script->desc.world, previous);
    stop_set_listener(nullptr);
    bool finished = convert_run_status(script, name, lua_status, error);
    interrupt_disable(script);
    lua_settop(lua, 0);
    return finished;
}

typedef struct file_request {
    const char *path;
    char *const *arguments;
    int argument_count;
} file_request;

// A searcher for `require`, since package.path cannot hold a directory name containing ? or ;.
static int search_script_directory(lua_State *lua) {
    const char *module = luaL_gsub(lua, luaL_checkstring(lua, 1), ".", "/");
    const char *path =
        lua_pushfstring(lua, "%s/%s.lua", lua_tostring(lua, lua_upvalueindex(1)), module);
    int lua_status = source_file_load(lua, path, interrupt_poll);
    if (lua_status == LUA_ERRFILE)
        return 1;
    if (lua_status != LUA_OK)
        return lua_error(lua);
    lua_insert(lua, -2);
    return 2;
}

static void add_directory_searcher(lua_State *lua, const char *path) {
    const char *slash = strrchr(path, '/');
    if (strcmp(path, "-") == 0)
        return;
    lua_getglobal(lua, "table");
    lua_getfield(lua, -1, "insert");
    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, "searchers");
    lua_remove(lua, -2);
    lua_pushinteger(lua, 2); // after package.preload
    lua_pushlstring(lua, slash ? path : ".", slash ? (size_t)(slash - path) : 1);
    lua_pushcclosure(lua, search_script_directory, 1);
    lua_call(lua, 3, 0);
    lua_pop(lua, 1);
}

static int run_file(lua_State *lua) {
    const file_request *request = lua_touserdata(lua, 1);
    add_directory_searcher(lua, request->path);
    interrupt_check(lua);
    if (source_file_load(lua, strcmp(request->path, "-") ? request->path : nullptr,
                         interrupt_poll) != LUA_OK)
        return lua_error(lua);
    luaL_checkstack(lua, request->argument_count + 3, "too many arguments");
    lua_newtable(lua);
    lua_pushstring(lua, request->path);
    lua_rawseti(lua, -2, 0);
    for (int index = 0; index < request->argument_count; index++) {
        lua_pushstring(lua, request->arguments[index]);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, index + 1);
        lua_insert(lua, -2);
    }
    lua_setglobal(lua, "arg");
    lua_call(lua, request->argument_count, 0);
    return 0;
}

bool script_run_file(script *script, const char *path, char *const *arguments, int argument_count,
                     int *status, karst_error *error) {
    file_request request = {path, arguments, argument_count};
    bool finished =
        run_protected(script, strcmp(path, "-") ? path : "stdin", run_file, &request, error);
    *status = script->exit_status;
    return finished;
}

static bool load_line(lua_State *lua, const char *line) {
    return luaL_loadbufferx(lua, line, strlen(line), "=console", "t") == LUA_OK;
}

static int run_line(lua_State *lua) {
    const char *line = *(const char **)lua_touserdata(lua, 1);
    if (!load_line(lua, lua_pushfstring(lua, "return %s", line)) && !load_line(lua, line))
        return lua_error(lua);
    int first_value = lua_gettop(lua);
    lua_call(lua, 0, LUA_MULTRET);
    int count = lua_gettop(lua) - first_value + 1;
    if (count == 0)
        return 0;
    luaL_checkstack(lua, LUA_MINSTACK, "too many values");
    for (int index = first_value; index < first_value + count; index++)
        format_table(lua, index);
    lua_getglobal(lua, "print");
    lua_insert(lua, first_value);
    lua_call(lua, count, 0);
    return 0;
}

bool script_run_line(script *script, const char *line, karst_error *error) {
    return run_protected(script, "console", run_line, &line, error);
}

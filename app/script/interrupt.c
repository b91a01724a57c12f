// A debug hook halves Lua's speed, so the main thread has none until a signal handler sets it.
// Coroutines, which the handler cannot reach, and scripts with `should_continue` always have one.
#include "script/interrupt.h"

#include "common/stop.h"
#include "shared/lua_limits.h"

#include <stdlib.h>

static constexpr int INSTRUCTIONS_BETWEEN_CHECKS = 2000;

bool interrupt_is_pending(script *script) {
    if (script->is_sandboxed) {
        const karst_progress poller = lua_limits_get_poller(script->lua);
        return !poller.report(poller.context, 0);
    }
    if (script->interrupt == INTERRUPT_NONE && script->desc.should_continue &&
        !script->desc.should_continue(script->desc.context))
        script->interrupt = INTERRUPT_BY_HOST;
    return script->interrupt != INTERRUPT_NONE || stop_is_requested();
}

static void check_in_hook(lua_State *lua, lua_Debug *event) {
    if (event->event == LUA_HOOKCOUNT || stop_is_requested())
        interrupt_check(lua);
}

// LUA_MASKCALL interrupts a loop of slow C functions before it reaches `instructions`.
static void set_check_interval(lua_State *lua, int instructions) {
    lua_sethook(lua, check_in_hook, LUA_MASKCOUNT | LUA_MASKCALL, instructions);
}

void interrupt_check(lua_State *lua) {
    script *script = get_script(lua);
    if (script->is_sandboxed)
        lua_limits_check(lua);
    if (script->is_sandboxed || !interrupt_is_pending(script))
        return;
    if (script->interrupt == INTERRUPT_NONE)
        script->interrupt = INTERRUPT_BY_SIGNAL;
    // If a pcall catches this error, the hook raises it again at the next instruction.
    set_check_interval(lua, 1);
    set_check_interval(script->lua, 1);
    luaL_error(lua, "the script is ending");
}

int interrupt_poll(lua_State *lua) {
    interrupt_check(lua);
    return 0;
}

void interrupt_request(void *script) { set_check_interval(((struct script *)script)->lua, 1); }

void interrupt_enable(script *script) {
    if (script->desc.should_continue)
        set_check_interval(script->lua, INSTRUCTIONS_BETWEEN_CHECKS);
}

void interrupt_disable(script *script) {
    script->interrupt = INTERRUPT_NONE;
    lua_sethook(script->lua, nullptr, 0, 0);
}

// Replaces os.exit, which would skip saving the world.
static int exit_script(lua_State *lua) {
    interrupt_check(lua);
    script *script = get_script(lua);
    if (lua_isboolean(lua, 1))
        script->exit_status = lua_toboolean(lua, 1) ? EXIT_SUCCESS : EXIT_FAILURE;
    else
        script->exit_status = (int)luaL_optinteger(lua, 1, EXIT_SUCCESS);
    script->interrupt = INTERRUPT_EXIT;
    interrupt_check(lua);
    return 0;
}

// Wraps coroutine.create and coroutine.wrap. The latter keeps its coroutine as an upvalue.
static int create_hooked_coroutine(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_settop(lua, 1);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 1, 1);
    if (lua_isfunction(lua, 1))
        lua_getupvalue(lua, 1, 1);
    set_check_interval(lua_tothread(lua, -1), INSTRUCTIONS_BETWEEN_CHECKS);
    lua_settop(lua, 1);
    return 1;
}

void interrupt_wrap_function(lua_State *lua, const char *library, const char *name,
                             lua_CFunction wrapper) {
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

void interrupt_install(lua_State *lua) {
    interrupt_wrap_function(lua, "os", "exit", exit_script);
    interrupt_wrap_function(lua, "coroutine", "create", create_hooked_coroutine);
    interrupt_wrap_function(lua, "coroutine", "wrap", create_hooked_coroutine);
}

static bool poll_progress(void *script, [[maybe_unused]] double fraction) {
    return !interrupt_is_pending(script);
}

karst_progress interrupt_get_progress(lua_State *lua) {
    return (karst_progress){poll_progress, get_script(lua)};
}

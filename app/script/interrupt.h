// Interrupts a running script with an error that pcall cannot suppress.
#pragma once

#include "script/state.h"

void interrupt_install(lua_State *lua);
void interrupt_enable(script *script);
void interrupt_request(void *script); // async-signal-safe
void interrupt_disable(script *script);
bool interrupt_is_pending(script *script); // never raises; follow it with interrupt_check
void interrupt_check(lua_State *lua);      // raises an error if an interrupt is pending
int interrupt_poll(lua_State *lua);        // interrupt_check as a lua_CFunction

// Replaces `library`.`name` by `wrapper`, whose first upvalue is the original.
void interrupt_wrap_function(lua_State *lua, const char *library, const char *name,
                             lua_CFunction wrapper);

// For such a `wrapper`. It runs in the wrapper's call frame, so that error messages are unchanged.
static inline int call_wrapped_function(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// Returns a progress callback that cancels its call once an interrupt is pending.
karst_progress interrupt_get_progress(lua_State *lua);

// Returns the script's world. Raises an error if an interrupt is pending; a mod's hook does that.
static inline karst_world *get_world(lua_State *lua) {
    if (!get_script(lua)->is_sandboxed)
        interrupt_check(lua);
    return get_script(lua)->desc.world;
}

// No hook runs inside Lua's C functions, so those that can loop for long need their own checks.
#pragma once

#include <lua.h>

// Makes the string searches, string.rep, and table.concat, move and sort call interrupt_check.
void standard_library_make_interruptible(lua_State *lua);

// Interruptible versions of Lua's string.find, string.match, string.gmatch and string.gsub.
#pragma once

#include <lua.h>

// Replaces them in the global table `string`. During a long search they call `poll` directly, and
// ignore its result. It may raise an error, and must otherwise leave the stack as it is.
void string_search_install(lua_State *lua, lua_CFunction poll);

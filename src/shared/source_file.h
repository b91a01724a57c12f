// Compiles a file of Lua text.
#pragma once

#include <lua.h>

// As luaL_loadfilex in mode "t", where a null `path` is standard input. It also rejects UTF-16 by
// name, and calls `poll` between blocks, since compiling can take quadratic time. `poll` may raise
// an error, and must otherwise leave the stack as it is.
int source_file_load(lua_State *lua, const char *path, lua_CFunction poll);

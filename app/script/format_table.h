// Pretty-prints tables for the console, such as the result of world.raycast.
#pragma once

#include <lua.h>

// If the value at `index` is a table with no metatable, replaces it with a truncated listing.
void format_table(lua_State *lua, int index);

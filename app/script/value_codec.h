// Converts between Lua values and CBOR, for whatever a script or a mod stores.
#pragma once

#include "karst.h"

#include <lua.h>

// Encodes the boolean, number, string or table of them at `index` into `buffer`, and returns the
// part that it used, which is empty for nil. An error calls the value `noun`.
karst_bytes encode_lua_value(lua_State *lua, int index, const char *noun, void *buffer,
                             size_t capacity);

// Pushes the value of the untrusted `bytes`, or nil if they are empty. It may raise an error.
void push_decoded_value(lua_State *lua, karst_bytes bytes);

// Reads the tables that describe forms, HUD elements, keys and commands.
#pragma once

#include "mods/mod.h"

// Requires a table at `index`.
fields check_description(lua_State *lua, int index, const char *function_name);

// Requires a printable string at `index` that fits the id of an element.
const char *check_identifier(lua_State *lua, int index, const char *function_name);

// Encodes `table` for element_tree_decode, without the fields in `omitted`, which ends with
// nullptr. Unless `id_field` is nullptr, that field is set to `id`. The bytes stay on the Lua
// stack.
karst_bytes encode_description(const fields *table, const char *const *omitted,
                               const char *id_field, const char *id);

// Returns a dead callback if the field `name` is nil and not required.
mod_callback field_retain_callback(const fields *table, const char *name, bool is_required);

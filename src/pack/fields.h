// The argument tables of the `pack` functions, and the field types that only packs have.
#pragma once

#include "grid/content.h"
#include "shared/lua_fields.h"

// Requires a single table argument whose keys are all in `names`. The field `names[0]` identifies
// the call in messages.
fields fields_open_argument(lua_State *lua, const char *function_name, const char *const names[]);

// Opens the table on top of the stack, which is the field `name` of `outer`.
fields fields_open_nested(const fields *outer, const char *name, const char *const names[]);

// The keys of a table by face, null-terminated, and the mask of faces that each sets. Later keys
// override earlier ones.
extern const char *const face_keys[];
extern const unsigned face_key_masks[];

karst_colour field_get_colour(const fields *table, const char *name, karst_colour fallback);

// Accepts one light level, or an array of three.
karst_colour field_get_light(const fields *table, const char *name, karst_colour fallback);

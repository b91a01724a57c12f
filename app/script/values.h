// Converts between Lua values and engine types. Invalid input raises a Lua error that names it.
#pragma once

#include "remote/remote.h"
#include "script/state.h"
#include "shared/lua_fields.h"

// Raises `error->message` unless `succeeded`.
static inline void check_result(lua_State *lua, bool succeeded, const karst_error *error) {
    if (!succeeded)
        luaL_error(lua, "%s", error->message);
}

// As check_result, for a `call` that reads or edits cells. On a server, it runs again once the
// cells that it lacked have arrived.
#define CHECK_WITH_FETCH(lua, call, error)                                                         \
    do {                                                                                           \
        bool has_succeeded;                                                                        \
        CALL_WITH_FETCH(has_succeeded, get_script(lua)->desc.remote, call, error);                 \
        check_result(lua, has_succeeded, error);                                                   \
    } while (0)

// As reclaim_ids_after_failure, but first collects the clips that the script no longer references.
bool reclaim_script_ids(lua_State *lua, karst_error *error);

// As CHECK_WITH_FETCH, for a `call` that registers blocks. It must look up any id that it passes.
#define CHECK_WITH_RECLAIM(lua, call, error)                                                       \
    CHECK_WITH_FETCH(lua, (call) || (reclaim_script_ids(lua, error) && (call)), error)

// ---- Positional arguments. A point or cell is three values, and a box is six. ----
// A table { x, y, z } is unpacked in place, so check a point before the arguments after it.

double check_number_argument(lua_State *lua, int index); // finite
karst_point check_point_argument(lua_State *lua, int index);
karst_cell check_cell_argument(lua_State *lua, int index); // rounds down
karst_box check_box_argument(lua_State *lua, int index);
const char *check_name_argument(lua_State *lua, int index);
karst_block check_block_argument(lua_State *lua, int index);

// ---- Table fields, as in world.sculpt{ radius = 8 } ----

// Requires a table at `index` whose keys are all in `names`.
fields check_fields(lua_State *lua, int index, const char *function_name, const char *const *names);

// As check_fields, but a value at `index` that is not a table counts as an empty one.
fields check_optional_fields(lua_State *lua, int index, const char *function_name,
                             const char *const *names);

karst_cell field_get_cell(const fields *table, const char *name);
karst_block field_get_block(const fields *table, const char *name);
karst_mirror field_get_mirror(const fields *table); // the optional field "mirror"

// ---- Results ----

void define_type(lua_State *lua, const char *name, const luaL_Reg *methods);

// Pushes a userdata holding a nullptr clip. Lua's collector frees the clip stored through the
// result.
karst_clip **push_clip(lua_State *lua);

// Returns the clip that is the first argument.
const karst_clip *check_clip_argument(lua_State *lua);

// Accounts for the `size` bytes that a userdata owns outside Lua: it advances the collector, and
// counts against a mod's limit. The finalizer passes the negated size.
void add_external_memory(lua_State *lua, ptrdiff_t size);

// The same for a new `clip`.
void add_clip_gc_pressure(lua_State *lua, const karst_clip *clip);

static inline const char *body_get_state_name(const karst_body *body) {
    return body->swimming   ? "swimming"
           : body->grounded ? "grounded"
           : body->climbing ? "climbing"
                            : "airborne";
}

int push_coordinates(lua_State *lua, karst_point point); // returns 3
void set_point_field(lua_State *lua, const char *name, karst_point point);
void set_cell_field(lua_State *lua, const char *name, karst_cell cell);
void set_string_field(lua_State *lua, const char *name, const char *value); // nullptr is nil
void set_integer_field(lua_State *lua, const char *name, int64_t value);
void set_number_field(lua_State *lua, const char *name, double value);

#include "pack/fields.h"

#include <lauxlib.h>

// Bounds what one call leaves on the stack: every string that it reads stays there.
constexpr int STACK_SLOT_COUNT = 100;

enum {
    TOP = 1 << KARST_FACE_TOP,
    BOTTOM = 1 << KARST_FACE_BOTTOM,
    ALL_FACES = (1 << KARST_FACE_COUNT) - 1,
};

const char *const face_keys[] = {"all",  "side",  "top",   "bottom", "west",
                                 "east", "north", "south", nullptr};
const unsigned face_key_masks[] = {
    ALL_FACES,
    ALL_FACES & ~(TOP | BOTTOM),
    TOP,
    BOTTOM,
    1 << KARST_FACE_WEST,
    1 << KARST_FACE_EAST,
    1 << KARST_FACE_NORTH,
    1 << KARST_FACE_SOUTH,
};

fields fields_open_argument(lua_State *lua, const char *function_name, const char *const names[]) {
    if (lua_gettop(lua) != 1 || !lua_istable(lua, 1))
        luaL_error(lua, "pack.%s takes one table, as in pack.%s { %s = ... }", function_name,
                   function_name, names[0]);
    luaL_checkstack(lua, STACK_SLOT_COUNT, nullptr);
    fields call = {.lua = lua,
                   .index = 1,
                   .subject = function_name,
                   .prefix = "",
                   .wording = WORDING_OF_PACKS};
    if (field_push(&call, names[0]) == LUA_TSTRING)
        call.subject = lua_pushfstring(lua, "%s '%s'", function_name, lua_tostring(lua, -1));
    fields_check_names(&call, names);
    return call;
}

fields fields_open_nested(const fields *outer, const char *name, const char *const names[]) {
    fields inner = *outer;
    inner.index = lua_gettop(outer->lua);
    inner.prefix = lua_pushfstring(outer->lua, "%s%s.", outer->prefix, name);
    inner.has_array_part = false;
    fields_check_names(&inner, names);
    return inner;
}

karst_colour field_get_colour(const fields *table, const char *name, karst_colour fallback) {
    const char *text = field_get_string_or(table, name, nullptr);
    if (text && !colour_parse(text, &fallback))
        field_fail(table, name, "expected a colour such as '#c04030', got '%s'", text);
    return fallback;
}

karst_colour field_get_light(const fields *table, const char *name, karst_colour fallback) {
    int type = field_push(table, name);
    if (type == LUA_TNIL)
        return fallback;
    if (type == LUA_TTABLE && lua_rawlen(table->lua, -1) != 3)
        field_fail(table, name, "expected one level, or three: { red, green, blue }");
    uint8_t levels[3];
    for (int channel = 0; channel < 3; channel++) {
        if (type == LUA_TTABLE)
            lua_rawgeti(table->lua, -1, channel + 1);
        else
            lua_pushvalue(table->lua, -1);
        levels[channel] = (uint8_t)field_pop_integer(table, name, 0, KARST_MAX_LIGHT);
    }
    return (karst_colour){levels[0], levels[1], levels[2]};
}

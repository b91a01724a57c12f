#include "mods/description.h"

#include "common/printable_text.h"
#include "script/value_codec.h"
#include "sim/element.h"

#include <stdio.h>
#include <string.h>

fields check_description(lua_State *lua, int index, const char *function_name) {
    luaL_checktype(lua, index, LUA_TTABLE);
    return (fields){lua, index, function_name, .wording = WORDING_OF_SCRIPTS};
}

const char *check_identifier(lua_State *lua, int index, const char *function_name) {
    const char *id = get_c_string(lua, index);
    char printable[ELEMENT_ID_SIZE];
    snprintf(printable, sizeof printable, "%s", id ? id : "");
    replace_unprintable_characters(printable);
    if (!*printable || !id || strcmp(printable, id) != 0)
        luaL_error(lua, "%s: the id must be printable text of 1 to %d bytes", function_name,
                   ELEMENT_ID_SIZE - 1);
    return id;
}

karst_bytes encode_description(const fields *table, const char *const *omitted,
                               const char *id_field, const char *id) {
    lua_State *lua = table->lua;
    lua_newtable(lua);
    const int copy = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table->index);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, copy);
    }
    for (; *omitted; omitted++) {
        lua_pushnil(lua);
        lua_setfield(lua, copy, *omitted);
    }
    if (id_field) {
        lua_pushstring(lua, id);
        lua_setfield(lua, copy, id_field);
    }
    char buffer[MAX_DESCRIPTION_SIZE];
    const karst_bytes bytes = encode_lua_value(lua, copy, "description", buffer, sizeof buffer);
    return (karst_bytes){lua_pushlstring(lua, bytes.data, bytes.size), bytes.size};
}

mod_callback field_retain_callback(const fields *table, const char *name, bool is_required) {
    const int type = field_push(table, name);
    if (type != LUA_TFUNCTION && (type != LUA_TNIL || is_required))
        field_fail_on_value(table, name, "a function");
    const mod_callback callback = type == LUA_TNIL
                                      ? (mod_callback){}
                                      : mod_callback_retain(table->lua, lua_gettop(table->lua));
    lua_pop(table->lua, 1);
    return callback;
}

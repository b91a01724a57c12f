#include "shared/lua_fields.h"

#include <lauxlib.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *get_c_string(lua_State *lua, int index) {
    size_t length;
    const char *text =
        lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : nullptr;
    return text && strlen(text) == length ? text : nullptr;
}

static int find_name(const char *const names[], const char *name) {
    for (int index = 0; name && names[index]; index++)
        if (strcmp(names[index], name) == 0)
            return index;
    return -1;
}

// Formats `names` as "a, b or c".
static const char *push_name_list(lua_State *lua, const char *const names[]) {
    luaL_Buffer list;
    luaL_buffinit(lua, &list);
    for (; *names; names++) {
        luaL_addstring(&list, *names);
        luaL_addstring(&list, !names[1] ? "" : names[2] ? ", " : " or ");
    }
    luaL_pushresult(&list);
    return lua_tostring(lua, -1);
}

// ---- Errors ---------------------------------------------------------------------------------

void field_fail(const fields *table, const char *name, const char *format, ...) {
    karst_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    luaL_error(table->lua, "%s: field '%s%s'%s %s", table->subject, table->prefix, name,
               table->wording == WORDING_OF_PACKS ? ":" : "", cause.message);
    abort();
}

static const char *describe_top_value(lua_State *lua) {
    if (lua_type(lua, -1) == LUA_TSTRING)
        return lua_pushfstring(lua, "'%s'", lua_tostring(lua, -1));
    if (lua_isnumber(lua, -1) || lua_isboolean(lua, -1))
        return luaL_tolstring(lua, -1, nullptr);
    return lua_isnil(lua, -1) ? "nothing" : lua_pushfstring(lua, "a %s", luaL_typename(lua, -1));
}

void field_fail_on_value(const fields *table, const char *name, const char *expected) {
    lua_State *lua = table->lua;
    if (table->wording == WORDING_OF_PACKS)
        field_fail(table, name, "expected %s, got %s", expected, describe_top_value(lua));
    if (lua_isnil(lua, -1))
        field_fail(table, name, "is missing; it must be %s", expected);
    if (lua_istable(lua, -1))
        field_fail(table, name, "must be %s", expected);
    field_fail(table, name, "must be %s, not '%s'", expected, luaL_tolstring(lua, -1, nullptr));
}

void field_fail_expected(const fields *table, const char *name, const char *expected) {
    field_push(table, name);
    field_fail_on_value(table, name, expected);
}

void fields_check_names(const fields *table, const char *const names[]) {
    lua_State *lua = table->lua;
    for (lua_pushnil(lua); lua_next(lua, table->index);) {
        lua_pop(lua, 1);
        if (find_name(names, get_c_string(lua, -1)) >= 0 ||
            (table->has_array_part && lua_isinteger(lua, -1)))
            continue;
        if (table->wording == WORDING_OF_PACKS) {
            // luaL_tolstring could print an address, which would vary between runs.
            const char *key = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "?";
            field_fail(table, key, "unknown; expected %s", push_name_list(lua, names));
        }
        const char *key = luaL_tolstring(lua, -1, nullptr);
        luaL_error(lua, "%s: unknown field '%s'; use %s", table->subject, key,
                   push_name_list(lua, names));
    }
}

// ---- Values ---------------------------------------------------------------------------------

int field_push(const fields *table, const char *name) {
    return lua_getfield(table->lua, table->index, name);
}

bool field_is_set(const fields *table, const char *name) {
    const bool is_set = field_push(table, name) != LUA_TNIL;
    lua_pop(table->lua, 1);
    return is_set;
}

const char *field_get_string(const fields *table, const char *name) {
    field_push(table, name);
    const char *text = get_c_string(table->lua, -1);
    if (!text)
        field_fail_on_value(table, name,
                            table->wording == WORDING_OF_PACKS ? "text in quotes" : "a name");
    return text;
}

const char *field_get_string_or(const fields *table, const char *name, const char *fallback) {
    return field_is_set(table, name) ? field_get_string(table, name) : fallback;
}

static bool pop_finite_number(lua_State *lua, double *number) {
    int is_number;
    *number = lua_tonumberx(lua, -1, &is_number);
    lua_pop(lua, 1);
    return is_number && isfinite(*number);
}

double field_get_number(const fields *table, const char *name) {
    double number;
    field_push(table, name);
    if (!pop_finite_number(table->lua, &number))
        field_fail_expected(table, name, "a finite number");
    return number;
}

double field_get_number_or(const fields *table, const char *name, double fallback) {
    return field_is_set(table, name) ? field_get_number(table, name) : fallback;
}

bool field_get_boolean(const fields *table, const char *name, bool fallback) {
    const int type = field_push(table, name);
    if (type != LUA_TNIL && type != LUA_TBOOLEAN)
        field_fail_on_value(table, name, "true or false");
    const bool value = type == LUA_TNIL ? fallback : lua_toboolean(table->lua, -1);
    lua_pop(table->lua, 1);
    return value;
}

karst_point field_get_point(const fields *table, const char *name) {
    lua_State *lua = table->lua;
    double components[3] = {};
    bool is_valid = field_push(table, name) == LUA_TTABLE && luaL_len(lua, -1) == 3;
    for (int axis = 0; is_valid && axis < 3; axis++) {
        lua_geti(lua, -1, axis + 1);
        is_valid = pop_finite_number(lua, &components[axis]);
    }
    if (!is_valid)
        field_fail_on_value(table, name, "an array of three finite numbers, such as {0, 12, -4}");
    lua_pop(lua, 1);
    return (karst_point){components[0], components[1], components[2]};
}

int field_get_choice(const fields *table, const char *name, const char *const choices[],
                     int fallback) {
    const bool is_set = field_push(table, name) != LUA_TNIL;
    const int choice = is_set ? find_name(choices, get_c_string(table->lua, -1)) : fallback;
    if (is_set && choice < 0)
        field_fail_expected(table, name, push_name_list(table->lua, choices));
    lua_pop(table->lua, 1);
    return choice;
}

int field_pop_integer(const fields *table, const char *name, int min, int max) {
    int is_integer = 0;
    lua_Integer value = 0;
    if (lua_type(table->lua, -1) == LUA_TNUMBER)
        value = lua_tointegerx(table->lua, -1, &is_integer);
    if (!is_integer || value < min || value > max) {
        char expected[64];
        snprintf(expected, sizeof expected, "a whole number from %d to %d", min, max);
        field_fail_on_value(table, name, expected);
    }
    lua_pop(table->lua, 1);
    return (int)value;
}

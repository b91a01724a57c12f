// Each wrapper forwards small inputs to the original function, and slices large ones.
#include "script/standard_library.h"

#include "script/interrupt.h"
#include "shared/string_search.h"

#include <stdckdint.h>

enum {
    SLICE_LENGTH = 1 << 16,
    MAX_UNPOLLED_SORT_LENGTH = 1 << 18,
    MAX_UNPOLLED_MOD_SORT_LENGTH = 64
};

static bool is_long_range(lua_Integer first, lua_Integer last) {
    return first <= last && (lua_Unsigned)last - (lua_Unsigned)first >= SLICE_LENGTH;
}

static int repeat_string(lua_State *lua) {
    size_t text_length, separator_length;
    const char *text = luaL_checklstring(lua, 1, &text_length);
    const lua_Integer count = luaL_checkinteger(lua, 2);
    const char *separator = luaL_optlstring(lua, 3, "", &separator_length);
    int max_length; // Lua's limit is INT_MAX, and it reports a longer result
    if (!is_long_range(1, count) || ckd_mul(&max_length, text_length + separator_length, count))
        return call_wrapped_function(lua);
    luaL_Buffer result;
    luaL_buffinitsize(lua, &result, (size_t)max_length);
    for (lua_Integer index = 0; max_length > 0 && index < count; index++) {
        if (index % SLICE_LENGTH == 0)
            interrupt_check(lua);
        if (index > 0 && separator_length > 0)
            luaL_addlstring(&result, separator, separator_length);
        luaL_addlstring(&result, text, text_length);
    }
    luaL_pushresult(&result);
    return 1;
}

static int concatenate_elements(lua_State *lua) {
    if (!lua_istable(lua, 1))
        return call_wrapped_function(lua);
    lua_Integer first = luaL_optinteger(lua, 3, 1);
    const lua_Integer last = lua_isnoneornil(lua, 4) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 4);
    lua_settop(lua, 3);
    lua_pushinteger(lua, last);
    if (!is_long_range(first, last))
        return call_wrapped_function(lua);
    size_t separator_length;
    const char *separator = luaL_optlstring(lua, 2, "", &separator_length);
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (;; first += SLICE_LENGTH) {
        const bool is_final = !is_long_range(first, last);
        interrupt_check(lua);
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, 2);
        lua_pushinteger(lua, first);
        lua_pushinteger(lua, is_final ? last : first + (SLICE_LENGTH - 1));
        lua_call(lua, 4, 1);
        luaL_addvalue(&result);
        if (is_final)
            break;
        luaL_addlstring(&result, separator, separator_length);
    }
    luaL_pushresult(&result);
    return 1;
}

static int move_elements(lua_State *lua) {
    const lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3);
    const lua_Integer target = luaL_checkinteger(lua, 4);
    lua_Integer last_offset, count, target_last;
    if (!is_long_range(first, last) || ckd_sub(&last_offset, last, first) ||
        ckd_add(&count, last_offset, 1) || ckd_add(&target_last, target, last_offset))
        return call_wrapped_function(lua); // which reports the overflow
    lua_settop(lua, 5);
    const bool is_backward =
        target > first && target <= last && (lua_isnil(lua, 5) || lua_compare(lua, 1, 5, LUA_OPEQ));
    for (lua_Integer moved = 0, length; moved < count; moved += length) {
        length = count - moved < SLICE_LENGTH ? count - moved : SLICE_LENGTH;
        const lua_Integer offset = is_backward ? count - moved - length : moved;
        interrupt_check(lua);
        lua_settop(lua, 5);
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_pushvalue(lua, 1);
        lua_pushinteger(lua, first + offset);
        lua_pushinteger(lua, first + offset + (length - 1));
        lua_pushinteger(lua, target + offset);
        lua_pushvalue(lua, 5);
        lua_call(lua, 5, 1);
    }
    return 1;
}

static int compare_elements(lua_State *lua) {
    interrupt_check(lua);
    lua_pushboolean(lua, lua_compare(lua, 1, 2, LUA_OPLT));
    return 1;
}

// A long list always gets a comparator, which polls for interrupts.
static int sort_elements(lua_State *lua) {
    if (lua_istable(lua, 1) && lua_isnoneornil(lua, 2) &&
        lua_rawlen(lua, 1) > (get_script(lua)->is_sandboxed ? MAX_UNPOLLED_MOD_SORT_LENGTH
                                                            : MAX_UNPOLLED_SORT_LENGTH)) {
        lua_settop(lua, 1);
        lua_pushcfunction(lua, compare_elements);
    }
    return call_wrapped_function(lua);
}

void standard_library_make_interruptible(lua_State *lua) {
    string_search_install(lua, interrupt_poll);
    interrupt_wrap_function(lua, "string", "rep", repeat_string);
    interrupt_wrap_function(lua, "table", "concat", concatenate_elements);
    interrupt_wrap_function(lua, "table", "move", move_elements);
    interrupt_wrap_function(lua, "table", "sort", sort_elements);
}

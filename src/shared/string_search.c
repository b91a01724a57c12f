#include "shared/string_search.h"

#include "shared/pattern.h"

#include <lauxlib.h>
#include <string.h>

enum { SUBJECT_ARGUMENT = 1, PATTERN_ARGUMENT, REPLACEMENT_ARGUMENT };
enum { POLL_UPVALUE = 1, SUBJECT_UPVALUE, PATTERN_UPVALUE, OFFSET_UPVALUE, SKIPS_EMPTY_UPVALUE };

// A replacement may call a C function, during which no hook runs, so it counts as many steps.
enum { STEPS_PER_REPLACEMENT = 1 << 10 };

typedef struct search {
    pattern_matcher matcher;
    const char *pattern;
    size_t pattern_length;
    bool is_anchored;
    const char *start, *end; // of the latest match
} search;

static void begin_search(search *search, lua_State *lua, int subject_index, int pattern_index) {
    size_t length;
    pattern_matcher *matcher = &search->matcher;
    matcher->lua = lua;
    matcher->poll = lua_tocfunction(lua, lua_upvalueindex(POLL_UPVALUE));
    matcher->step_count = 0;
    matcher->capture_count = 0;
    matcher->subject = luaL_checklstring(lua, subject_index, &length);
    matcher->subject_end = matcher->subject + length;
    search->pattern = luaL_checklstring(lua, pattern_index, &search->pattern_length);
    search->start = search->end = nullptr;
}

static void compile_search(search *search, bool allows_anchor) {
    search->is_anchored = allows_anchor && search->pattern[0] == '^';
    pattern_compile(&search->matcher, search->pattern + search->is_anchored,
                    search->pattern_length - search->is_anchored);
}

// Reads the `init` argument. Returns null if it is past the end of the subject.
static const char *read_start_position(const search *search) {
    const pattern_matcher *matcher = &search->matcher;
    const lua_Integer length = matcher->subject_end - matcher->subject;
    const lua_Integer init = luaL_optinteger(matcher->lua, PATTERN_ARGUMENT + 1, 1);
    if (init > length + 1)
        return nullptr;
    if (init == 0 || init < -length)
        return matcher->subject;
    return init > 0 ? matcher->subject + (init - 1) : matcher->subject_end + init;
}

// Finds the first match from `position` on that does not end where the latest one did.
static bool find_next_match(search *search, const char *position) {
    for (;; position++) {
        const char *end = pattern_match(&search->matcher, position);
        if (end && end != search->end) {
            search->start = position;
            search->end = end;
            return true;
        }
        if (search->is_anchored || position == search->matcher.subject_end)
            return false;
    }
}

static bool find_substring(search *search, const char *position) {
    const size_t length = search->pattern_length;
    for (size_t remaining; (remaining = (size_t)(search->matcher.subject_end - position)) >= length;
         position++) {
        if (length > 0)
            position = memchr(position, search->pattern[0], remaining - length + 1);
        if (!position)
            return false;
        if (memcmp(position, search->pattern, length) == 0) {
            search->start = position;
            search->end = position + length;
            return true;
        }
        pattern_add_steps(&search->matcher, length);
    }
    return false;
}

// ---- Captures -------------------------------------------------------------------------------

static void push_whole_match(const search *search) {
    lua_pushlstring(search->matcher.lua, search->start, (size_t)(search->end - search->start));
}

// With no captures in the pattern, the whole match stands in for the first.
static void push_capture(const search *search, int index) {
    const pattern_matcher *matcher = &search->matcher;
    const pattern_capture *capture = &matcher->captures[index];
    if (index == 0 && matcher->capture_count == 0)
        push_whole_match(search);
    else if (index >= matcher->capture_count)
        luaL_error(matcher->lua, "invalid capture index %%%d in replacement string", index + 1);
    else if (!capture->is_closed)
        luaL_error(matcher->lua, "unfinished capture");
    else if (capture->end)
        lua_pushlstring(matcher->lua, capture->start, (size_t)(capture->end - capture->start));
    else
        lua_pushinteger(matcher->lua, capture->start - matcher->subject + 1);
}

static int push_captures(const search *search, int min_count) {
    const int count = search->matcher.capture_count ? search->matcher.capture_count : min_count;
    luaL_checkstack(search->matcher.lua, count, "too many captures");
    for (int index = 0; index < count; index++)
        push_capture(search, index);
    return count;
}

// ---- find, match and gmatch -----------------------------------------------------------------

static int push_failure(lua_State *lua) {
    luaL_pushfail(lua);
    return 1;
}

static bool has_special_characters(const search *search) {
    static const char special[] = "^$(%.[*+-?";
    for (size_t index = 0; index < search->pattern_length; index++)
        if (memchr(special, search->pattern[index], sizeof special - 1))
            return true;
    return false;
}

static int find_pattern(lua_State *lua) {
    search search;
    begin_search(&search, lua, SUBJECT_ARGUMENT, PATTERN_ARGUMENT);
    const char *position = read_start_position(&search);
    const bool is_plain = lua_toboolean(lua, 4) || !has_special_characters(&search);
    if (!is_plain)
        compile_search(&search, true);
    if (!position || !(is_plain ? find_substring : find_next_match)(&search, position))
        return push_failure(lua);
    lua_pushinteger(lua, search.start - search.matcher.subject + 1);
    lua_pushinteger(lua, search.end - search.matcher.subject);
    return 2 + push_captures(&search, 0);
}

static int match_pattern(lua_State *lua) {
    search search;
    begin_search(&search, lua, SUBJECT_ARGUMENT, PATTERN_ARGUMENT);
    const char *position = read_start_position(&search);
    compile_search(&search, true);
    return position && find_next_match(&search, position) ? push_captures(&search, 1)
                                                          : push_failure(lua);
}

static int iterate_matches(lua_State *lua) {
    if (lua_isnil(lua, lua_upvalueindex(OFFSET_UPVALUE)))
        return 0;
    search search;
    begin_search(&search, lua, lua_upvalueindex(SUBJECT_UPVALUE),
                 lua_upvalueindex(PATTERN_UPVALUE));
    compile_search(&search, false);
    const char *position =
        search.matcher.subject + lua_tointeger(lua, lua_upvalueindex(OFFSET_UPVALUE));
    if (lua_toboolean(lua, lua_upvalueindex(SKIPS_EMPTY_UPVALUE)))
        search.end = position;
    if (!find_next_match(&search, position))
        return 0;
    lua_pushinteger(lua, search.end - search.matcher.subject);
    lua_replace(lua, lua_upvalueindex(OFFSET_UPVALUE));
    lua_pushboolean(lua, true);
    lua_replace(lua, lua_upvalueindex(SKIPS_EMPTY_UPVALUE));
    return push_captures(&search, 1);
}

static int create_match_iterator(lua_State *lua) {
    search search;
    begin_search(&search, lua, SUBJECT_ARGUMENT, PATTERN_ARGUMENT);
    const char *position = read_start_position(&search);
    lua_pushvalue(lua, lua_upvalueindex(POLL_UPVALUE));
    lua_pushvalue(lua, SUBJECT_ARGUMENT);
    lua_pushvalue(lua, PATTERN_ARGUMENT);
    if (position)
        lua_pushinteger(lua, position - search.matcher.subject);
    else
        lua_pushnil(lua);
    lua_pushboolean(lua, false);
    lua_pushcclosure(lua, iterate_matches, SKIPS_EMPTY_UPVALUE);
    return 1;
}

// ---- gsub -----------------------------------------------------------------------------------

static void append_template(search *search, luaL_Buffer *result) {
    lua_State *lua = search->matcher.lua;
    size_t length;
    const char *text = lua_tolstring(lua, REPLACEMENT_ARGUMENT, &length);
    pattern_add_steps(&search->matcher, 1 + length);
    for (size_t index = 0; index < length; index++) {
        const bool is_escape = text[index] == '%';
        index += is_escape;
        if (!is_escape || text[index] == '%') {
            luaL_addchar(result, text[index]);
            continue;
        }
        if (text[index] == '0')
            push_whole_match(search);
        else if (text[index] >= '1' && text[index] <= '9')
            push_capture(search, text[index] - '1');
        else
            luaL_error(lua, "invalid use of '%%' in replacement string");
        luaL_addvalue(result);
        pattern_add_steps(&search->matcher, 1 + (size_t)(search->end - search->start));
    }
}

// For a replacement that is a function or a table.
static void append_computed_value(search *search, luaL_Buffer *result) {
    lua_State *lua = search->matcher.lua;
    pattern_add_steps(&search->matcher, STEPS_PER_REPLACEMENT);
    if (lua_istable(lua, REPLACEMENT_ARGUMENT)) {
        push_capture(search, 0);
        lua_gettable(lua, REPLACEMENT_ARGUMENT);
    } else {
        lua_pushvalue(lua, REPLACEMENT_ARGUMENT);
        lua_call(lua, push_captures(search, 1), 1);
    }
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        push_whole_match(search);
    }
    if (!lua_isstring(lua, -1))
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    luaL_addvalue(result);
}

static int replace_matches(lua_State *lua) {
    search search;
    begin_search(&search, lua, SUBJECT_ARGUMENT, PATTERN_ARGUMENT);
    const lua_Integer max_count = luaL_optinteger(lua, REPLACEMENT_ARGUMENT + 1, LUA_MAXINTEGER);
    const bool is_template = lua_isstring(lua, REPLACEMENT_ARGUMENT);
    luaL_argexpected(lua,
                     is_template || lua_istable(lua, REPLACEMENT_ARGUMENT) ||
                         lua_isfunction(lua, REPLACEMENT_ARGUMENT),
                     REPLACEMENT_ARGUMENT, "string/function/table");
    compile_search(&search, true);
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    const char *position = search.matcher.subject;
    lua_Integer count = 0;
    for (; count < max_count && !(search.is_anchored && count > 0) &&
           find_next_match(&search, position);
         count++) {
        luaL_addlstring(&result, position, (size_t)(search.start - position));
        (is_template ? append_template : append_computed_value)(&search, &result);
        position = search.end;
    }
    luaL_addlstring(&result, position, (size_t)(search.matcher.subject_end - position));
    luaL_pushresult(&result);
    lua_pushinteger(lua, count);
    return 2;
}

void string_search_install(lua_State *lua, lua_CFunction poll) {
    static const luaL_Reg functions[] = {
        {"find", find_pattern},    {"match", match_pattern}, {"gmatch", create_match_iterator},
        {"gsub", replace_matches}, {nullptr, nullptr},
    };
    lua_getglobal(lua, "string");
    lua_pushcfunction(lua, poll);
    luaL_setfuncs(lua, functions, 1);
    lua_pop(lua, 1);
}

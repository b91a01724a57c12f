// Karst's string searches, against Lua's own on seeded random patterns.
#include "support/test.h"

#include "shared/string_search.h"

#include <lauxlib.h>
#include <lualib.h>

// Defines `check(name, ...)`, which calls both versions and compares their results or errors.
static const char COMPARISON_CODE[] =
    "local function describe(...)\n"
    "  local values = table.pack(...)\n"
    "  for index = 1, values.n do values[index] = ('%q'):format(values[index]) end\n"
    "  return table.concat(values, ' ')\n"
    "end\n"
    "local function call(library, name, ...)\n"
    "  if name ~= 'gmatch' then return describe(library[name](...)) end\n"
    "  local iterate, matches = library.gmatch(...), {}\n"
    "  repeat matches[#matches + 1] = describe(iterate()) until matches[#matches] == ''\n"
    "  return table.concat(matches, ';')\n"
    "end\n"
    "outcomes = { error = 0, none = 0, match = 0 }\n"
    "function check(name, ...)\n"
    "  local expected_ok, expected = pcall(call, reference, name, ...)\n"
    "  local actual_ok, actual = pcall(call, string, name, ...)\n"
    "  if not expected_ok and not actual_ok then -- the endings vary with Lua's version\n"
    "    expected, actual = expected:gsub(' in .*', ''), actual:gsub(' in .*', '')\n"
    "  end\n"
    "  if expected_ok ~= actual_ok or expected ~= actual then\n"
    "    local subject, pattern = ...\n"
    "    error(('%s(%s): expected %s, got %s'):format(\n"
    "      name, describe(subject, pattern), expected, actual))\n"
    "  end\n"
    "  local outcome = not expected_ok and 'error' or expected == 'nil' and 'none' or 'match'\n"
    "  if name == 'match' then outcomes[outcome] = outcomes[outcome] + 1 end\n"
    "end\n";

static int poll_interrupt(lua_State *lua) {
    const bool is_interrupted = lua_getglobal(lua, "is_interrupted") != LUA_TNIL;
    lua_pop(lua, 1);
    return is_interrupted ? luaL_error(lua, "interrupted") : 0;
}

static void run_lua(lua_State *lua, const char *code) {
    if (luaL_dostring(lua, code))
        fail_msg("%s", lua_tostring(lua, -1));
}

static int open_lua(void **state) {
    lua_State *lua = *state = luaL_newstate();
    luaL_openlibs(lua);
    run_lua(lua, "reference = {} for name, value in pairs(string) do reference[name] = value end");
    string_search_install(lua, poll_interrupt);
    run_lua(lua, COMPARISON_CODE);
    return 0;
}

static int close_lua(void **state) {
    lua_close(*state);
    return 0;
}

static void test_random_patterns_match_as_in_lua(void **state) {
    run_lua(
        *state,
        "math.randomseed(7)\n"
        "local function pick(list) return list[math.random(#list)] end\n"
        "local function join(list, max_count)\n"
        "  local text = ''\n"
        "  for _ = 1, math.random(0, max_count) do text = text .. pick(list) end\n"
        "  return text\n"
        "end\n"
        "local bytes = { 'a', 'a', 'a', 'b', 'b', 'A', '1', ' ', '(', ')', '-', ']', '^', '%',\n"
        "  '$', '\\0', '\\xe9' }\n"
        "local valid = { 'a', 'b', '.', '.*', '.-', 'a*', 'a+', 'a-', 'b?', '%a+', '%W', '%s*',\n"
        "  '[ab]*', '[^a]+', '[%d-]', '[a-c]-', '()', '(a*)', '(.-)', '((.)b?)', '(.)%1', '%b()',\n"
        "  '%baa', '%f[%w]', '%f[^a]', '^', '$' }\n"
        "local arbitrary = { 'a', 'b', '.', '*', '+', '-', '?', '(', ')', '[', ']', ']', '^', "
        "'$',\n"
        "  '%', '%%', '%1', '%2', '%0', '%b', '%f', '%a', '\\0' }\n"
        "local template = { 'x', '%0', '%1', '%2', '%%', '%', '' }\n"
        "local function replace(...) return select('#', ...) > 1 and table.concat({...}, '|') end\n"
        "for iteration = 1, 30000 do\n"
        "  local subject = join(bytes, 12)\n"
        "  local pattern = iteration % 2 == 0 and join(valid, 5) or join(arbitrary, 8)\n"
        "  local init = math.random(3) == 1 and math.random(-14, 14) or nil\n"
        "  check('find', subject, pattern, init, math.random(8) == 1)\n"
        "  check('match', subject, pattern, init)\n"
        "  check('gmatch', subject, pattern, init)\n"
        "  check('gsub', subject, pattern,\n"
        "    pick { join(template, 3), replace, { a = 1, b = false, A = {}, 'first' } }, init)\n"
        "end\n"
        "assert(outcomes.error > 1000 and outcomes.none > 1000 and outcomes.match > 1000)");
}

static void test_every_escape_classifies_every_byte_as_in_lua(void **state) {
    run_lua(*state, "local bytes = ''\n"
                    "for byte = 0, 255 do bytes = bytes .. string.char(byte) end\n"
                    "for byte = 0, 255 do\n"
                    "  check('gsub', bytes, '%' .. string.char(byte), '')\n"
                    "  check('gsub', bytes, '[^%' .. string.char(byte) .. ']', '')\n"
                    "  check('gsub', bytes, '[a-' .. string.char(byte) .. ']', '')\n"
                    "end");
}

static void test_extreme_arguments_behave_as_in_lua(void **state) {
    run_lua(*state, "for _, name in ipairs { 'find', 'match', 'gmatch' } do\n"
                    "  check(name, 'abc', 'b', math.mininteger)\n"
                    "  check(name, 'abc', '', math.maxinteger)\n"
                    "  check(name, 12345, 3)\n"
                    "  check(name, ('ab'):rep(99), ('[ab]'):rep(150))\n"
                    "  check(name, ('a'):rep(40), ('(a)'):rep(32))\n"
                    "  check(name, ('a'):rep(40), ('(a)'):rep(33))\n"
                    "  check(name, 'a', nil)\n"
                    "end\n"
                    "check('gsub', 'abc', 'b', 1.5)\n"
                    "check('gsub', 'abc', 'b', true)\n"
                    "check('gsub', ('ab'):rep(9999), ('[ab]'):rep(20), '<%0>')");
}

static void test_long_searches_are_interrupted(void **state) {
    run_lua(*state, "local text = ('a'):rep(100000)\n"
                    "is_interrupted = true\n"
                    "for _, call in ipairs {\n"
                    "  { text.find, text, ('a*'):rep(9) .. 'b' },\n"
                    "  { text.find, text, text:sub(50000) .. 'b', 1, true },\n"
                    "  { text.match, text, '.-b' },\n"
                    "  { text.match, text, '%bab' },\n"
                    "  { text.match, text, '(a*)%1b' },\n"
                    "  { text:gmatch(('a?'):rep(60) .. 'b') },\n"
                    "  { text.gsub, text, '', '' },\n"
                    "  { text.gsub, text, '.', tonumber },\n"
                    "} do\n"
                    "  local ok, message = pcall(table.unpack(call))\n"
                    "  assert(not ok and message:find('interrupted'))\n"
                    "end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_patterns_match_as_in_lua),
        cmocka_unit_test(test_every_escape_classifies_every_byte_as_in_lua),
        cmocka_unit_test(test_extreme_arguments_behave_as_in_lua),
        cmocka_unit_test(test_long_searches_are_interrupted),
    };
    return cmocka_run_group_tests(tests, open_lua, close_lua);
}

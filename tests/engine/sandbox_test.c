#include "support/test.h"

#include "sandbox/sandbox.h"
#include "support/temp_dir.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RESULT_SIZE = 256 };

static bool run_code(temp_dir *directory, const char *code, double seconds,
                     char result[RESULT_SIZE], karst_error *error) {
    lua_State *lua = sandbox_open(nullptr, error);
    assert_non_null(lua);
    lua_limits_set_time(lua, seconds);
    bool ran = sandbox_run_file(lua, temp_dir_write_text(directory, "code.lua", code), error);
    assert_int_equal(lua_gettop(lua), ran ? 1 : 0);
    snprintf(result, RESULT_SIZE, "%s", ran && lua_isstring(lua, 1) ? lua_tostring(lua, 1) : "");
    sandbox_close(lua);
    return ran;
}

static void assert_code_returns(temp_dir *directory, const char *code, const char *expected) {
    char result[RESULT_SIZE];
    assert_ok(run_code(directory, code, 60, result, &error));
    assert_string_equal(result, expected);
}

static void assert_code_fails(temp_dir *directory, const char *code, const char *expected_message) {
    char result[RESULT_SIZE];
    assert_fails(run_code(directory, code, 60, result, &error), expected_message);
}

static void test_only_listed_globals_exist(void **state) {
    assert_code_returns(
        *state,
        "local names = {}\n"
        "for name in pairs(_G) do names[#names + 1] = name end\n"
        "return table.concat(names, ' ')",
        "_G _VERSION assert error getmetatable ipairs math next pairs pcall rawequal "
        "rawget rawlen rawset select setmetatable string table tonumber tostring type");
    assert_code_returns(*state, "return tostring(math.random or math.exp or ('').dump)", "nil");
    assert_code_fails(*state, "\x1bLua", "binary chunk");
}

static void test_results_are_deterministic(void **state) {
    assert_code_returns(
        *state,
        "local items, text = { b = 1, a = 1, [true] = 1, [-1.5] = 1, 1, B = 1 }, ''\n"
        "for key in pairs(items) do text = text .. tostring(key) .. ' ' end\n"
        "for key in next, items do text = text .. tostring(key) .. ' ' end\n"
        "return text",
        "-1.5 1 B a b true -1.5 1 B a b true ");
    assert_code_returns(*state, "return tostring({}) .. ('%s'):format(type)", "tablefunction");
    assert_code_fails(*state, "for _ in pairs{ [{}] = 1, [{}] = 2 } do end",
                      "code.lua:1: only number");
    assert_code_returns(*state,
                        "local list = {}\n"
                        "for index = 1, 500 do list[index] = index end\n"
                        "table.sort(list, function(a, b) return a % 2 < b % 2 end)\n"
                        "return table.concat(list, ' ', 249, 252)",
                        "498 500 1 3");
}

static void test_replaced_functions_match_lua_manual(void **state) {
    assert_code_returns(*state,
                        "local list = { 'a', 'b' }\n"
                        "table.insert(list, 'c') table.insert(list, 1, 'd')\n"
                        "local text = table.remove(list, 2) .. table.remove(list) .. #list\n"
                        "table.move(list, 1, 2, 2)\n"
                        "return text .. table.concat(list) .. tostring(table.remove({}))",
                        "ac2ddbnil");
    assert_code_returns(*state, "return ('a_b'):gsub('(%w+)_(%w+)', '%2 %1') .. ('x'):rep(2, '-')",
                        "b ax-x");
    assert_code_returns(*state, "return select(2, pcall(error, 'caught', 0))", "caught");
    for (int step = -9; step <= 9; step++) {
        char code[64], result[RESULT_SIZE];
        snprintf(code, sizeof code, "return math.sin(%d) + 2 * math.cos(%d)", step, step);
        assert_ok(run_code(*state, code, 60, result, &error));
        assert_true(fabs(strtod(result, nullptr) - sin(step) - 2 * cos(step)) < 1e-12);
    }
}

static void test_time_limit_stops_infinite_loops(void **state) {
    const char *programs[] = {
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "table.move({}, 1, math.maxinteger, 1)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 1)",
        "local _ <close> = setmetatable({}, { __close = function() repeat until false end })",
        "return ('a'):rep(200):find(('a*'):rep(40) .. 'b')",
        "while true do local _ = (''):rep(math.maxinteger) end",
        "local text = ('a'):rep(1000000) text:find(text:sub(500000) .. 'b', 1, true)",
        "s = (' '):rep(1e6) .. 1 getmetatable(s).__index = math.floor table.unpack(s, 1, 9e5)",
        "local cycle = {} cycle.__call = setmetatable({}, cycle) cycle.__call()",
    };
    for (size_t index = 0; index < sizeof programs / sizeof programs[0]; index++) {
        char result[RESULT_SIZE];
        assert_fails(run_code(*state, programs[index], 0.02, result, &error), "time limit");
    }
    assert_code_fails(*state, "setmetatable({}, { __gc = type })",
                      "code.lua:1: setmetatable: __gc");
}

static void test_time_limit_covers_compilation(void **state) {
    static const char operand[] = "a or ";
    constexpr size_t operand_count = 2'000'000;
    constexpr size_t operand_size = sizeof operand - 1;
    char *code = calloc(operand_count + 1, operand_size), result[RESULT_SIZE];
    assert_non_null(code);
    for (size_t index = 0; index < operand_count; index++)
        memcpy(code + index * operand_size, index ? operand : "_ =  ", operand_size);
    assert_fails(run_code(*state, code, 0.02, result, &error), "time limit");
    free(code);
}

static void test_many_long_arguments_are_rejected(void **state) {
    static const char *const calls[] = {"math.max(", "math.min(", "string.char(",
                                        "('%d'):rep(99999):format("};
    for (size_t index = 0; index < sizeof calls / sizeof calls[0]; index++) {
        char code[RESULT_SIZE];
        snprintf(code, sizeof code,
                 "local texts = { (' '):rep(999999) .. 1 }\n"
                 "for index = 2, 99999 do texts[index] = texts[1] end\n"
                 "return %stable.unpack(texts))",
                 calls[index]);
        assert_code_fails(*state, code, "over the limit of 16 MiB of strings");
    }
}

static void test_ordinary_patterns_run_on_long_text(void **state) {
    assert_code_returns(*state,
                        "local line = ('name_'):rep(2000) .. ' = tiles/mossy.png'\n"
                        "return select(2, line:match('^(%S+)%s*=%s*(%S+)$'))",
                        "tiles/mossy.png");
}

// The same code runs in plain Lua, whose result is the expected one.
static void test_metatables_behave_as_in_lua(void **state) {
    static const char code[] =
        "local Base, log = {}, {}\n"
        "local function add(...) for index = 1, select('#', ...) do\n"
        "  log[#log + 1] = tostring((select(index, ...))) end end\n"
        "local Class = setmetatable({}, { __index = Base })\n"
        "local a, b = setmetatable({ 7 }, Class), setmetatable({}, Class)\n"
        "add(a.x, #a, a == b, a == a, getmetatable(a) == Class, getmetatable({}))\n"
        "add((pcall(a)), (pcall(function() return a + 1 end)), (pcall(function() return a < b "
        "end)))\n"
        "Class.__index, Base.x, a.y = Class, 1, 2\n"
        "for _, event in ipairs { 'add', 'unm', 'concat', 'len', 'shl', 'tostring' } do\n"
        "  Class['__' .. event] = function() return event end end\n"
        "Class.__call, Class.__newindex = function(_, ...) return ... end, Base\n"
        "Class.__eq, Class.__lt = function() return 1 end, function(left) return rawequal(left, a) "
        "end\n"
        "Class.__close = function() add('closed') end\n"
        "a.z = 3 do local _ <close> = a end\n"
        "add(a.x, a.y, Base.z, 1 + a, '1' + a, -a, 'x' .. a, #a, 1 << a, a, a == b, a < b, a(4, "
        "5))\n"
        "Class.__metatable = 'locked' add(getmetatable(a), (pcall(setmetatable, a, {})))\n"
        "add(getmetatable(setmetatable(setmetatable({}, Base), nil)))\n"
        "getmetatable('').__mod = string.format\n"
        "add('<%d>' % 6, '2' * 3, ('x'):upper(), ('x').y, (pcall(function() ('x').y = 1 end)))\n"
        "return table.concat(log, ' ')";
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    assert_false(luaL_dostring(lua, code));
    assert_code_returns(*state, code, lua_tostring(lua, -1));
    lua_close(lua);
}

static void test_table_cannot_become_weak_later(void **state) {
    assert_code_returns(*state,
                        "local metatable = {}\n"
                        "local items = setmetatable({ {} }, metatable)\n"
                        "metatable.__mode = 'v'\n"
                        "for _ = 1, 100 do local _ = ('x'):rep(100000) end\n"
                        "return type(items[1])",
                        "table");
}

static void test_memory_limit_is_enforced(void **state) {
    assert_code_fails(*state, "local text = 'x'\nwhile true do text = text .. text end",
                      "code.lua:2: stopped at the memory limit of 1 MiB for one string");
    assert_code_fails(*state, "local _ = ('x'):rep(1 << 40)", "code.lua:1: string.rep");
    assert_code_fails(*state,
                      "local kept, text = {}, ('x'):rep(500000)\n"
                      "pcall(function() while true do kept[#kept + 1] = text .. #kept end end)",
                      "code.lua:2: stopped at the memory limit of 128 MiB");
    assert_code_fails(*state, "local function dive() return 1 + dive() end dive()", "code.lua:1:");
}

static void test_errors_name_file_and_line(void **state) {
    assert_code_fails(*state, "\xef\xbb\xbf-- note\r\n\r\nreturn 1 +* 2\r\n", "code.lua:3:");
    assert_code_fails(*state, "\nerror({})", "code.lua:2: an error with no message");
    assert_code_fails(*state, "\n\nfor _ in pairs(nil) do end",
                      "code.lua:3: pairs: expected a table");
    lua_State *lua = sandbox_open(nullptr, nullptr);
    assert_fails(sandbox_run_file(lua, temp_dir_get_path(*state, "absent.lua"), &error),
                 "absent.lua");
    sandbox_close(lua);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_only_listed_globals_exist),
        temp_dir_test(test_results_are_deterministic),
        temp_dir_test(test_replaced_functions_match_lua_manual),
        temp_dir_test(test_time_limit_stops_infinite_loops),
        temp_dir_test(test_time_limit_covers_compilation),
        temp_dir_test(test_many_long_arguments_are_rejected),
        temp_dir_test(test_ordinary_patterns_run_on_long_text),
        temp_dir_test(test_metatables_behave_as_in_lua),
        temp_dir_test(test_table_cannot_become_weak_later),
        temp_dir_test(test_memory_limit_is_enforced),
        temp_dir_test(test_errors_name_file_and_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

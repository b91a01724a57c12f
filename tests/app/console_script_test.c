// Executes single lines of Lua, as the console does.
#include "script/script.h"
#include "sim/player.h"
#include "support/world.h"

#include <limits.h>
#include <stdio.h>

typedef struct console {
    karst_world *world;
    script *script;
    char printed[512];
    int remaining_polls; // calls to should_continue before it returns false
} console;

static void append_output(void *context, const char *text) {
    console *self = context;
    size_t used = strlen(self->printed);
    snprintf(self->printed + used, sizeof self->printed - used, "%s|", text);
}

static bool should_continue(void *self) { return ((console *)self)->remaining_polls-- > 0; }

static void open_console(console *self, void **state) {
    *self = (console){.world = open_test_world(*state, "flat", KARST_NO_WORKERS),
                      .remaining_polls = INT_MAX};
    script_desc lua = {self->world, .print = append_output, .context = self,
                       .should_continue = should_continue};
    assert_ok(script_open(&self->script, &lua, &error));
}

static void close_console(console *self) {
    script_close(self->script);
    close_world(self->world);
}

static const char *run_line(console *self, const char *line) {
    self->printed[0] = '\0';
    self->remaining_polls = INT_MAX;
    assert_ok(script_run_line(self->script, line, &error));
    return self->printed;
}

static void test_line_prints_values_and_keeps_globals(void **state) {
    console self;
    open_console(&self, state);
    assert_string_equal(run_line(&self, "height = 5"), "");
    assert_string_equal(run_line(&self, "world.set(0, height, 0, 'brick')"), "");
    assert_string_equal(run_line(&self, "world.get(0, 5, 0), nil, 1 + 1"), "brick\tnil\t2|");
    assert_string_equal(run_line(&self, "for i = 1, 2 do print(i, 'é') end"), "1\té|2\té|");
    assert_string_equal(run_line(&self, "{ 7, at = { 1, 2 }, block = 'log' }"),
                        "{7, at = {1, 2}, block = \"log\"}|");
    assert_string_equal(run_line(&self, "t = {} t[1] = t return t"), "{{{...}}}|");
    close_console(&self);
}

static void test_console_survives_errors_and_os_exit(void **state) {
    console self;
    open_console(&self, state);
    assert_fails(script_run_line(self.script, "x = = 1", &error), "console:1: ");
    assert_fails(script_run_line(self.script, "world.set(0, 0, 0, 'bricc')", &error), "bricc");
    assert_string_equal(run_line(&self, "print(1) os.exit(3) print(2)"), "1|");
    assert_string_equal(run_line(&self, "world.get(0, 0, 0)"), "air|");
    close_console(&self);
}

static void test_infinite_loop_is_interrupted(void **state) {
    console self;
    open_console(&self, state);
    static const char *const infinite_loops[] = {
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
    };
    for (size_t index = 0; index < COUNT_OF(infinite_loops); index++) {
        self.remaining_polls = 10;
        assert_fails(script_run_line(self.script, infinite_loops[index], &error),
                     "console: stopped");
    }
    assert_string_equal(run_line(&self, "1"), "1|");
    close_console(&self);
}

// Each line is a few instructions long, so only a check inside its call can stop it.
static void test_host_stops_long_calls(void **state) {
    console self;
    open_console(&self, state);
    run_line(&self, "list = {} for index = 1, 1000000 do list[index] = -index end");
    static const char *const lines[] = {
        "world.checksum(0, 0, 0, 31, 31, 9999)",
        "world.body { at = { 0, 0, 0 } }:walk(1, 0, 100)",
        "('a'):rep(300):find(('a*'):rep(20) .. 'b')",
        "('a'):rep(1000000)",
        "table.concat(list)",
        "table.move(list, 1, #list, 1, {})",
        "table.sort(list)",
    };
    for (size_t index = 0; index < COUNT_OF(lines); index++) {
        self.remaining_polls = 10;
        assert_fails(script_run_line(self.script, lines[index], &error), "console: stopped");
    }
    self.remaining_polls = 0;
    get_checksum(self.world, (karst_box){{0, 0, 0}, {31, 31, 999}}); // the callback is gone
    close_console(&self);
}

static void test_interruptible_functions_give_standard_results(void **state) {
    console self;
    open_console(&self, state);
    run_line(&self, "count = 280000 function make() local list = {} "
                    "for index = 1, count do list[index] = index % 10 end return list end");
    static const char *const conditions[] = {
        "('ab'):rep(count, '-') == ('ab-'):rep(1000):rep(280):sub(1, -2)",
        "(''):rep(math.maxinteger) == '' and not pcall(string.rep, 'x', 1 << 40)",
        "table.concat(make(), ',') == ('1,2,3,4,5,6,7,8,9,0'):rep(count // 10, ',')",
        "#table.concat(make(), nil, 2, 65538) == 65537 and not pcall(table.concat, make(), '', 0)",
        "table.concat(table.move(make(), 1, count, 4)) == '123' .. table.concat(make())",
        "table.concat(table.move(make(), 4, count, 1)) == table.concat(make(), '', 4) .. '890'",
        "table.concat(table.move(make(), 1, count, 2, { 'x' })) == 'x' .. table.concat(make())",
        "not pcall(table.move, {}, 0, math.maxinteger, 0)",
        "not pcall(table.move, {}, 1, count, math.maxinteger)",
    };
    for (size_t index = 0; index < COUNT_OF(conditions); index++)
        assert_string_equal(run_line(&self, conditions[index]), "true|");
    run_line(&self, "list = make() table.sort(list)");
    assert_string_equal(run_line(&self, "list[28000], list[28001], list[count]"), "0\t1\t9|");
    close_console(&self);
}

static void test_script_undo_refunds_player(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    player *builder;
    assert_ok(player_open(&builder, world, LOCAL_PLAYER_NAME, true, &error));
    player_begin_edit(builder);
    fill_box(world, (karst_box){{5, 0, 0}, {7, 0, 0}}, "stone");
    player_close(builder);
    close_world(world);

    console self;
    open_console(&self, state);
    run_line(&self, "world.undo() whole = player.count('stone') world.redo()");
    assert_string_equal(run_line(&self, "whole - player.count('stone')"), "3|");
    run_line(&self, "world.fill(0, 9, 0, 30, 9, 30, 'stone')");
    assert_string_equal(run_line(&self, "whole - player.count('stone')"), "3|");
    run_line(&self, "world.undo() world.undo()");
    assert_string_equal(run_line(&self, "whole - player.count('stone')"), "0|");
    close_console(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_line_prints_values_and_keeps_globals),
        temp_dir_test(test_console_survives_errors_and_os_exit),
        temp_dir_test(test_infinite_loop_is_interrupted),
        temp_dir_test(test_host_stops_long_calls),
        temp_dir_test(test_interruptible_functions_give_standard_results),
        temp_dir_test(test_script_undo_refunds_player),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

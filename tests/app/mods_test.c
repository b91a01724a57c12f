// The mod runtime: events, timers, storage, dependencies, limits and reloading.
#include "app/mod_fixture.h"
#include "support/world_file.h"

#define PLACEMENT(x, z) {{x, 0, z}, KARST_FACE_TOP, KARST_FACE_NORTH}

static void assert_output_contains(mod_fixture *fixture, const char *expected) {
    if (!strstr(fixture->output, expected))
        fail_msg("expected '%s' in '%s'", expected, fixture->output);
    *fixture->output = '\0';
}

// A file's size changes too, in case the file system's clock is coarse.
static void reload_file(mod_fixture *fixture, const char *name, const char *file,
                        const char *text) {
    static int padding;
    char padded[2048];
    snprintf(padded, sizeof padded, "%s%*s", text, ++padding, "");
    mod_fixture_write(fixture, name, file, padded);
    mods_reload_changed(fixture->mods);
}

// ---- Events ----

static void test_block_events_filter_and_veto(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "for _, name in ipairs { 'block_place', 'block_placed', 'block_break', 'block_broken' } "
        "do\n"
        "  game.add_listener(name, function(event)\n"
        "    print(name, event.block, event.player:get_role(), table.unpack(event.cell))\n"
        "    return event.cell[1] ~= 5\n"
        "  end, { block = { 'stone', 'door' } })\n"
        "end\n"
        "world.set(5, 0, 5, 'stone')");
    mod_fixture_send(fixture, COMMAND_PLACE_BLOCK, .placement = PLACEMENT(3, 0));
    mod_fixture_send(fixture, COMMAND_BREAK_BLOCK, .cell = {3, 0, 0});
    assert_mod_output(fixture, "block_place stone admin 3 0 0\nblock_placed stone admin 3 0 0\n"
                               "block_break stone admin 3 0 0\nblock_broken stone admin 3 0 0\n");
    assert_fails(mod_fixture_try_send(
                     fixture, (command){COMMAND_PLACE_BLOCK, .placement = PLACEMENT(5, 0)}, &error),
                 "a mod does not allow");
    assert_fails(
        mod_fixture_try_send(fixture, (command){COMMAND_BREAK_BLOCK, .cell = {5, 0, 5}}, &error),
        "a mod does not allow");
    assert_string_equal(get_block_name(fixture->world, (int3){5, 0, 0}), "air");
    assert_string_equal(get_block_name(fixture->world, (int3){5, 0, 5}), "stone");
    assert_mod_output(fixture, "block_place stone admin 5 0 0\nblock_break stone admin 5 0 5\n");

    mod_fixture_send(fixture, COMMAND_SELECT_BLOCK, .block_name = "planks");
    mod_fixture_send(fixture, COMMAND_PLACE_BLOCK, .placement = PLACEMENT(5, 0));
    assert_mod_output(fixture, "");

    mod_fixture_send(fixture, COMMAND_SELECT_BLOCK, .block_name = "stone");
    mod_fixture_send(fixture, COMMAND_SET_SYMMETRY,
                     .symmetry = {KARST_SYMMETRY_MIRROR_X, 0.5, 0.5});
    assert_fails(mod_fixture_try_send(fixture,
                                      (command){COMMAND_PLACE_BLOCK, .placement = PLACEMENT(-5, 2)},
                                      &error),
                 "a mod does not allow");
    assert_mod_output(fixture, "block_place stone admin -5 0 2\nblock_place stone admin 5 0 2\n");
}

static void test_mod_edits_are_free_and_make_no_undo_step(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "game.add_listener('block_placed', function() world.fill({ 8, 0, 8 }, { 9, 0, 9 }, "
        "'stone') end)\n"
        "game.add_listener('block_break', function(event) world.set(event.cell, 'glass') end)");
    int64_t before, after;
    assert_ok(player_count_item(fixture->player, "stone", &before, &error));
    mod_fixture_send(fixture, COMMAND_PLACE_BLOCK, .placement = PLACEMENT(3, 0));
    mod_fixture_send(fixture, .type = COMMAND_UNDO);
    assert_ok(player_count_item(fixture->player, "stone", &after, &error));
    assert_int_equal(after, before);
    assert_string_equal(get_block_name(fixture->world, (int3){3, 0, 0}), "air");
    assert_string_equal(get_block_name(fixture->world, (int3){9, 0, 9}), "stone");
    assert_fails(
        mod_fixture_try_send(fixture, (command){COMMAND_BREAK_BLOCK, .cell = {9, 0, 9}}, &error),
        "a mod has changed");
    assert_string_equal(get_block_name(fixture->world, (int3){9, 0, 9}), "glass");
}

static void test_use_reaches_usable_blocks_and_can_lock_doors(void **state) {
    mod_fixture *fixture =
        mod_fixture_start(state, "pack.block { name = 'bell', like = 'stone', usable = true }",
                          "world.set(3, 0, 0, 'bell') world.set(5, 0, 0, 'door')\n"
                          "local handle handle = game.add_listener('block_use', function(event)\n"
                          "  print(event.block)\n"
                          "  if event.block ~= 'bell' then handle:remove() return false end\n"
                          "end)");
    assert_true(
        karst_block_describe(fixture->world, find_block(fixture->world, "bell"))->is_usable);
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = {3, 0, 0});
    assert_mod_output(fixture, "bell\n");
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = {5, 0, 0});
    assert_output_contains(fixture, "door");
    assert_null(strstr(get_block_name(fixture->world, (int3){5, 0, 0}), "open=true"));
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = {5, 0, 0});
    assert_non_null(strstr(get_block_name(fixture->world, (int3){5, 0, 0}), "open=true"));
    assert_mod_output(fixture, "");
}

static void test_tools_can_be_vetoed(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "game.add_listener('edit', function(event)\n"
        "  print(event.tool, table.concat(event.from, ','), table.concat(event.to, ','))\n"
        "  return event.to[1] < 10\n"
        "end)\n"
        "game.add_listener('sculpt', function(event) print(event.mode, event.radius) return false "
        "end)");
    mod_fixture_send(fixture, COMMAND_FILL, .box = {{4, 1, 4}, {3, 0, 3}});
    assert_fails(mod_fixture_try_send(fixture,
                                      (command){COMMAND_STACK_REGION, .box = {{3, 0, 3}, {4, 1, 4}},
                                                .region = {.offset = {2, 0, 0}, .copy_count = 3}},
                                      &error),
                 "a mod does not allow");
    assert_string_equal(get_block_name(fixture->world, (int3){5, 0, 3}), "air");
    mod_fixture_send(fixture, .type = COMMAND_BEGIN_STROKE);
    assert_fails(
        mod_fixture_try_send(
            fixture,
            (command){COMMAND_SCULPT, .brush = {KARST_BRUSH_ADD, .at = {9, 9, 9}, .radius = 3}},
            &error),
        "a mod does not allow");
    assert_false(get_contents(fixture->world, (int3){9, 9, 9}).buried);
    assert_mod_output(fixture, "fill 3,0,3 4,1,4\nstack 3,0,3 10,1,4\nadd 3.0\n");
}

static void test_player_objects_follow_joins_and_leaves(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "local ann\n"
        "game.add_listener('player_join', function(event)\n"
        "  if event.player:get_name() ~= 'Ann' then return end\n"
        "  print(#game.get_players(), ann == event.player, game.get_player('Ann') == "
        "event.player)\n"
        "  ann = event.player\n"
        "  ann:teleport { 7, 8, 9 }\n"
        "  ann:set_data { visits = (ann:get_data().visits or 0) + 1 }\n"
        "end)\n"
        "game.add_listener('player_leave', function(event)\n"
        "  print(event.player:get_data().visits, event.player:get_position())\n"
        "  game.set_timeout(0, function() print(ann:is_valid(), pcall(ann.get_look, ann)) end)\n"
        "end)");
    for (int visit = 0; visit < 2; visit++) {
        assert_ok(
            sim_execute(fixture->sim, &(command){COMMAND_JOIN, .player_name = "Ann"}, &error));
        assert_ok(sim_execute(fixture->sim, &(command){COMMAND_LEAVE, .player = 2}, &error));
    }
    assert_mod_output(fixture, "2 false true\n1 7.0 8.0 9.0\n2 true true\n2 7.0 8.0 9.0\n");
    mod_fixture_run_seconds(fixture, 0.05);
    assert_output_contains(fixture, "false false the player 'Ann' has left");
}

static void test_suspended_mods_catch_up_afterwards(void **state) {
    mod_fixture *fixture =
        mod_fixture_start(state, nullptr,
                          "game.add_listener('tick', function(event) print(event.seconds) end)\n"
                          "game.add_listener('chat', function() return false end)");
    sim_suspend_mods(fixture->sim);
    sim_advance_mods(fixture->sim, 0.1);
    assert_true(sim_dispatch_mod_event(fixture->sim, &(mod_event){.type = MOD_EVENT_CHAT}));
    sim_resume_mods(fixture->sim);
    assert_mod_output(fixture, "");
    sim_advance_mods(fixture->sim, 0);
    assert_mod_output(fixture, "0.05\n0.05\n");
}

// ---- Time and storage ----

static void test_timers_fire_in_order(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "local function log(name) return function() print(name, game.get_time()) end end\n"
        "game.set_timeout(0.15, log 'late') game.set_timeout(0, log 'first') game.set_timeout(0, "
        "log 'second')\n"
        "game.set_timeout(0.1, log 'removed'):remove()\n"
        "local interval = game.set_interval(0.1, log 'interval')\n"
        "game.set_timeout(0.25, function() interval:remove() end)");
    mod_fixture_run_seconds(fixture, 1);
    assert_mod_output(fixture, "first 0.05\nsecond 0.05\ninterval 0.1\nlate 0.15\ninterval 0.2\n");
}

static void test_storage_and_cell_timers_outlast_a_missing_mod(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, "pack.block { name = 'oven', like = 'stone' }",
        "game.add_listener('block_timer', function(event)\n"
        "  print(event.block, event.cell[1], game.get_time())\n"
        "end)\n"
        "local saved = game.get_storage('state')\n"
        "if saved then print(saved.list[2], world.get_timer(1, 0, 1), world.get_timer(3, 0, 1)) "
        "return end\n"
        "game.set_storage('state', { list = { 'a', 'b' } })\n"
        "world.set(1, 0, 1, 'oven')\n"
        "for count = 1, 1000 do world.set_timer({ 1, 0, 1 }, 2 / count + 1.998) end\n"
        "world.set_timer(2, 0, 1, 0.5) world.set_timer(3, 0, 1, 0.5) world.set_timer(3, 0, 1, "
        "nil)");
    mod_fixture_run_seconds(fixture, 1);
    assert_mod_output(fixture, "air 2 0.5\n");
    mod_fixture_close(fixture);

    fixture->path_count = 0;
    mod_fixture_open(fixture);
    assert_output_contains(fixture, "mod 'test' cannot run, and its blocks and data are kept: it "
                                    "is not installed in karst/mods/");
    assert_string_equal(get_block_name(fixture->world, (int3){1, 0, 1}), "oven");
    mod_fixture_close(fixture);

    fixture->path_count = 1;
    mod_fixture_open(fixture);
    mod_fixture_run_seconds(fixture, 3);
    assert_mod_output(fixture, "b 1.0 nil\noven 1 2.0\n");
}

static void test_random_ticks_reach_blocks_near_players(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "local counts = { near = 0, far = 0 }\n"
        "world.fill(500, 0, 0, 509, 0, 9, 'brick')\n"
        "game.set_timeout(10, function() world.fill(-5, 40, 0, 4, 40, 9, 'brick') end)\n"
        "game.add_listener('block_random_tick', function(event)\n"
        "  assert(world.get(event.cell) == 'brick')\n"
        "  local key = event.cell[1] < 100 and 'near' or 'far'\n"
        "  counts[key] = counts[key] + 1\n"
        "end, { block = 'brick', interval = 5 })\n"
        "game.set_timeout(30, function() print(math.abs(counts.near - 400) < 80, counts.far) end)");
    mod_fixture_run_seconds(fixture, 30);
    assert_mod_output(fixture, "true 0\n");
}

// ---- Dependencies and reloading ----

static void test_dependencies_load_first_and_reload_their_dependents(void **state) {
    mod_fixture *fixture = *state;
    mod_fixture_write(fixture, "top", "manifest.lua",
                      "return { depends = { 'base' }, optional_depends = { 'absent' } }");
    mod_fixture_write(
        fixture, "top", "mod.lua",
        "print(require 'base.api', game.has_mod 'absent', game.emit('base:ask', { number = 2 }))");
    mod_fixture_write(fixture, "base-1.0", "manifest.lua", "return { name = 'base' }");
    mod_fixture_write(fixture, "base-1.0", "api.lua", "return require 'value'");
    mod_fixture_write(fixture, "base-1.0", "value.lua", "return 1");
    mod_fixture_write(fixture, "base-1.0", "mod.lua",
                      "game.add_listener('base:ask', function(event) return event.number ~= 2 end) "
                      "print(require 'value')");
    mod_fixture_open(fixture);
    assert_mod_output(fixture, "1\n1 false false\n");

    reload_file(fixture, "base-1.0", "value.lua", "\nreturn +");
    assert_mod_output(fixture,
                      "mod 'base' is disabled: base-1.0/mod.lua:1: base-1.0/value.lua:2: "
                      "unexpected symbol near '+'\n"
                      "mod 'top' is disabled: it needs the mod 'base', which is disabled\n");
    reload_file(fixture, "base-1.0", "value.lua", "return 2");
    assert_mod_output(fixture, "2\nmod 'base' is reloaded\n2 false false\nmod 'top' is reloaded\n");
    reload_file(fixture, "top", "pack.lua", "");
    assert_output_contains(fixture, "mod 'top' has a changed pack");
}

static void test_unusable_requests_name_their_cause(void **state) {
    mod_fixture *fixture = *state;
    static const struct {
        const char *manifest, *expected;
    } cases[] = {
        {"return { depends = { 'b' } }", "its dependencies form a cycle: a > b > a"},
        {"return { depends = { 'c' } }",
         "mod 'a' cannot run: it needs the mod 'c': it is not installed"},
        {"return { depends = { '../c' } }", "'../c' is not a mod's name"},
        {"return { depend = {} }", "depend"},
        {"return { name = 'b' }", "hold the mod 'b'"},
        {"return 1", "a/manifest.lua: it must return a table"},
        {"return io.open", "a/manifest.lua:1: attempt to index a nil value"},
    };
    mod_fixture_write(fixture, "a", "mod.lua", "");
    mod_fixture_write(fixture, "b", "manifest.lua", "return { depends = { 'a' } }");
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        mod_fixture_write(fixture, "a", "manifest.lua", cases[index].manifest);
        assert_fails(open_world_with_mods(&fixture->world, &(mod_list){},
                                          &(karst_world_desc){.mode = KARST_OPEN_IN_MEMORY},
                                          &(mod_options){fixture->paths, .path_count = 2}, &error),
                     cases[index].expected);
    }
}

static void test_error_disables_only_its_mod(void **state) {
    mod_fixture *fixture = *state;
    mod_fixture_write(fixture, "bad", "mod.lua",
                      "game.set_interval(0.05, function() print 'bad' end)\n"
                      "game.add_listener('block_place', function(event)\n"
                      "  return event.missing.field\n"
                      "end)");
    mod_fixture_write(fixture, "good", "manifest.lua", "return { depends = { 'bad' } }");
    mod_fixture_write(fixture, "good", "mod.lua",
                      "game.set_interval(0.05, function() print 'good' end)");
    mod_fixture_open(fixture);
    mod_fixture_send(fixture, COMMAND_PLACE_BLOCK, .placement = PLACEMENT(3, 0));
    mod_fixture_run_seconds(fixture, 0.05);
    assert_mod_output(fixture, "mod 'bad' is disabled: bad/mod.lua:3: attempt to index a nil value "
                               "(field 'missing'); still running without it: 'good'\ngood\n");
    mod_status status;
    assert_true(sim_describe_mod(fixture->sim, 0, &status) && status.error);
    assert_true(sim_describe_mod(fixture->sim, 1, &status) && !status.error &&
                status.memory_bytes > 0);

    reload_file(fixture, "bad", "mod.lua",
                "game.add_listener('player_join', function(event) print(event.is_reload) end)");
    assert_mod_output(fixture, "true\nmod 'bad' is reloaded\nmod 'good' is reloaded\n");
}

// ---- The sandbox ----

static void test_sandbox_has_no_access_to_the_system(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "print(io, os, debug, package, load, loadfile, dofile, collectgarbage, string.dump, "
        "player)\n"
        "print(world.import, world.load, world.export, world.save, world.step, world.undo)\n"
        "local clip = world.copy(0, 0, 0, 1, 1, 1)\n"
        "print(getmetatable(clip), clip.__index, clip.__gc, clip:size())");
    assert_mod_output(
        fixture,
        "nil nil nil nil nil nil nil nil nil nil\nnil nil nil nil nil nil\nfalse nil nil 2 2 2\n");
    static const struct {
        const char *code, *expected;
    } cases[] = {
        {"require '../outside'", "not found"},
        {"world.stamp { file = 'map.png', at = { 0, 0, 0 }, size = 8, height = 4 }",
         "cannot read a 'file'"},
        {"setmetatable({}, { __gc = print })", "mod.lua:1: setmetatable: __gc is not available"},
        {"table.insert(setmetatable({}, { __len = print }), 1, 1)", "__len"},
        {"game.add_listener('block_plase', print)", "unknown event 'block_plase'"},
        {"game.add_listener('block_use', print, { block = 'bel' })", "bel"},
        {"game.add_listener('block_random_tick', print)", "'block'"},
        {"game.emit 'tick'", "only the game emits"},
        {"game.set_storage('key', { print })", "cannot have a function"},
        {"game.add_listener('a:b', function() pcall(game.emit, 'a:b') end) game.emit 'a:b'",
         "mod.lua:1: events are nested more than 16 deep"},
        {"local list = {} while true do pcall(function() list[#list + 1] = ('x'):rep(1e5 + #list) "
         "end) end",
         "memory limit of 128 MiB"},
        {"local list = {} while true do list[#list + 1] = world.copy(0, 99, 0, 99, 199, 99) end",
         "mod.lua:1: stopped at the memory limit"},
        {"local text = 'x' while true do text = text .. text end", "for one string"},
    };
    temp_dir_write_text(fixture->directory, "outside.lua", "print 'outside'");
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        reload_file(fixture, "test", "mod.lua", cases[index].code);
        assert_output_contains(fixture, cases[index].expected);
    }
    reload_file(
        fixture, "test", "mod.lua",
        "local text = ('x'):rep(5e5) for count = 1, 600 do local garbage = text .. count end");
    assert_mod_output(fixture, "mod 'test' is reloaded\n");
}

static void test_sort_orders_a_list(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr, "local list = { 3, 1, 2 } table.sort(list) print(table.unpack(list))");
    assert_mod_output(fixture, "1 2 3\n");
}

static void test_time_limit_cannot_be_escaped(void **state) {
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long entries span lines
    static const char *const loops[] = {
        "spin()",
        "while true do pcall(spin) end",
        "while true do xpcall(spin, spin) end",
        "while true do coroutine.resume(coroutine.create(function() while true do pcall(spin) end "
        "end)) end",
        "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = spin }) spin() "
        "end)()",
        "string.find(('a'):rep(200), ('a*'):rep(20) .. 'b')",
        "local object = {} setmetatable(object, { __call = object }) object()",
        "table.move({}, 1, 1e15, 2)",
        "world.checksum(-900, -500, -900, 900, 500, 900)",
        "game.add_listener('a:b', function() end) while true do game.emit 'a:b' end",
    };
    // NOLINTEND(bugprone-suspicious-missing-comma)
    mod_fixture *fixture = *state;
    fixture->time_limit_seconds = 0.02;
    mod_fixture_start(state, nullptr, "");
    for (size_t index = 0; index < sizeof loops / sizeof *loops; index++) {
        char code[512];
        snprintf(code, sizeof code,
                 "local function spin() while true do end end game.set_timeout(0, function() "
                 "world.set(%zu, 9, 0, 'stone') %s end)",
                 index, loops[index]);
        reload_file(fixture, "test", "mod.lua", code);
        mod_fixture_run_seconds(fixture, 0.05);
        assert_output_contains(fixture, "stopped at the time limit of 0.02 s");
    }
    karst_world *saved;
    assert_ok(
        try_open_world(fixture->directory, "test.karst", KARST_OPEN_READ_ONLY, &saved, &error));
    assert_string_equal(get_block_name(saved, (int3){sizeof loops / sizeof *loops - 1, 9, 0}),
                        "stone");
    close_world(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mod_test(test_block_events_filter_and_veto),
        mod_test(test_mod_edits_are_free_and_make_no_undo_step),
        mod_test(test_use_reaches_usable_blocks_and_can_lock_doors),
        mod_test(test_tools_can_be_vetoed),
        mod_test(test_player_objects_follow_joins_and_leaves),
        mod_test(test_suspended_mods_catch_up_afterwards),
        mod_test(test_timers_fire_in_order),
        mod_test(test_storage_and_cell_timers_outlast_a_missing_mod),
        mod_test(test_random_ticks_reach_blocks_near_players),
        mod_test(test_dependencies_load_first_and_reload_their_dependents),
        mod_test(test_unusable_requests_name_their_cause),
        mod_test(test_error_disables_only_its_mod),
        mod_test(test_sandbox_has_no_access_to_the_system),
        mod_test(test_sort_orders_a_list),
        mod_test(test_time_limit_cannot_be_escaped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Tests the rules of a game, health, physics and clicks on entities, through a mod.
#include "karst.h"
#include "mod_fixture.h"
#include "sim/game_rules.h"

static void move_player(mod_fixture *fixture, karst_controls controls, int tick_count) {
    for (; tick_count > 0; tick_count--) {
        mod_fixture_send(fixture, COMMAND_MOVE, .controls = controls);
        mod_fixture_run_seconds(fixture, TICK_SECONDS);
    }
}

static karst_entity find_entity(mod_fixture *fixture) {
    karst_entity_list found;
    assert_ok(
        karst_entities_find(fixture->world, &(karst_entity_query){.radius = 50}, &found, &error));
    return found.count ? *found.entities : 0;
}

static void test_rules_restrict_commands(void **state) {
    mod_fixture *fixture =
        mod_fixture_start(state, nullptr,
                          "game.set_timeout(1, function()\n"
                          "  game.set_rules{ flight = false, creative = false, tools = false }\n"
                          "  print(game.get_rules().flight, game.get_rules().starter_items)\n"
                          "end)");
    const command fly = {COMMAND_SET_FLYING, .enabled = true};
    assert_ok(mod_fixture_try_send(fixture, fly, &error));
    mod_fixture_run_seconds(fixture, 1.1);
    assert_mod_output(fixture, "false true\n");
    assert_false(fixture->player->flying);
    assert_fails(mod_fixture_try_send(fixture, fly, &error), "no flight");
    assert_fails(
        mod_fixture_try_send(fixture, (command){COMMAND_SET_CREATIVE, .enabled = true}, &error),
        "creative");
    assert_fails(mod_fixture_try_send(fixture, (command){.type = COMMAND_UNDO}, &error), "undo");
    assert_fails(mod_fixture_try_send(fixture, (command){.type = COMMAND_TELEPORT}, &error),
                 "teleport");
    mod_fixture_send(fixture, COMMAND_PLACE_BLOCK,
                     .placement = {{3, 0, 0}, KARST_FACE_TOP, KARST_FACE_NORTH});
}

static const char fall_damage_mod[] =
    "game.set_rules{ health = true }\n"
    "game.add_listener('player_land', function(event)\n"
    "  event.player:damage(math.floor(event.speed / 3), { cause = 'fall' })\n"
    "end)\n"
    "game.add_listener('health_change', function(event) print(event.health) end)\n"
    "game.add_listener('death', function(event) print('died of', event.cause) end)\n";

static void test_falls_damage_and_kill(void **state) {
    mod_fixture *fixture = mod_fixture_start(state, nullptr, fall_damage_mod);
    move_player(fixture, (karst_controls){.jump = true}, 90);
    assert_mod_output(fixture, "");
    mod_fixture_send(fixture, COMMAND_TELEPORT, .position = {9, 9, 9});
    move_player(fixture, (karst_controls){}, 90);
    assert_mod_output(fixture, "13.0\n");

    mod_fixture_close(fixture);
    mod_fixture_open(fixture);
    assert_true(fixture->player->health == 13);
    mod_fixture_send(fixture, COMMAND_TELEPORT, .position = {9, 40, 9});
    move_player(fixture, (karst_controls){}, 120);
    assert_mod_output(fixture, "0.0\ndied of fall\n20.0\n");
    assert_true(fixture->player->body.feet.x == fixture->player->home.x);
}

static void test_damage_needs_rule_and_can_be_vetoed(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "game.add_listener('damage', function(event) return event.cause ~= 'fire' end)\n"
        "game.add_listener('death', function(event)\n"
        "  event.player:damage(1) event.player:set_health(50, 30)\n"
        "end)\n"
        "game.set_timeout(0, function()\n"
        "  local player = game.get_players()[1]\n"
        "  print(player:damage(1))\n"
        "  game.set_rules{ health = true }\n"
        "  print(player:damage(1, { cause = 'fire' }), pcall(player.damage, player, -1) == false)\n"
        "  print(player:damage(99, { from = { -1, 0, 0.5 }, knockback = 4 }), "
        "player:get_health())\n"
        "  print(player:get_velocity())\n"
        "end)");
    mod_fixture_run_seconds(fixture, 0.1);
    assert_mod_output(fixture, "false\nfalse true\ntrue 30.0 30.0\n4.0 4.0 0.0\n");
}

static void test_physics_change_movement_until_leaving(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "game.set_timeout(0, function() game.get_players()[1]:set_physics{ speed = 10 } end)");
    mod_fixture_run_seconds(fixture, 0.1);
    move_player(fixture, (karst_controls){.direction.x = 1}, 60);
    assert_true(fabs(fixture->player->body.feet.x - 10.5) < 0.3);
    mod_fixture_close(fixture);
    mod_fixture_open(fixture);
    assert_true(fixture->player->body.speed == 0);
}

static void test_clicks_use_hurt_and_kill_entity(void **state) {
    mod_fixture *fixture =
        mod_fixture_start(state, nullptr,
                          "game.set_timeout(0, function() world.spawn_entity('sheep', { 2.5, 0, "
                          "0.5 }, { health = 2 }) end)\n"
                          "game.add_listener('entity_use', function(event) "
                          "print(event.entity:get_name(), event.item) end)\n"
                          "game.add_listener('death', function(event) print(event.cause, "
                          "event.attacker ~= nil, event.entity:get_health()) end,\n"
                          "  { entity = 'sheep' })");
    mod_fixture_run_seconds(fixture, 0.1);
    get_checksum(fixture->world, (karst_box){{-8, -8, -8}, {8, 8, 8}}); // loads its terrain
    const command hit = {COMMAND_HIT_ENTITY, .entity = find_entity(fixture)};
    mod_fixture_send(fixture, COMMAND_USE_ENTITY, .entity = hit.entity);
    assert_mod_output(fixture, "sheep stone\n");
    assert_ok(mod_fixture_try_send(fixture, hit, &error));
    assert_fails(mod_fixture_try_send(fixture, hit, &error), "more than one hit");
    mod_fixture_run_seconds(fixture, 1);
    karst_entity_info sheep;
    assert_true(karst_entity_describe(fixture->world, hit.entity, &sheep));
    assert_true(sheep.state.health == 1 && sheep.state.feet.x > 3);

    mod_fixture_send(fixture, COMMAND_TELEPORT, .position = {-20, 0, 0});
    assert_fails(mod_fixture_try_send(fixture, hit, &error), "too far");
    mod_fixture_send(fixture, COMMAND_TELEPORT, .position = {2, 0, 0});
    assert_ok(mod_fixture_try_send(fixture, hit, &error));
    assert_mod_output(fixture, "hit true 0.0\n");
    assert_int_equal(find_entity(fixture), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mod_test(test_rules_restrict_commands),
        mod_test(test_falls_damage_and_kill),
        mod_test(test_damage_needs_rule_and_can_be_vetoed),
        mod_test(test_physics_change_movement_until_leaving),
        mod_test(test_clicks_use_hurt_and_kill_entity),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

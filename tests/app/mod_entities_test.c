// The events that mods get from entities, in the ticks of a game.
#include "app/mod_fixture.h"

static void test_timer_and_arrival_events_name_their_entity(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, nullptr,
        "local sheep = world.spawn_entity('sheep', {4.5, 0, 4.5}, { timer = 1 })\n"
        "world.drop_item({9, 0, 9}, 'stone'):set_timer(0.5)\n"
        "game.add_listener('entity_timer', function(event)\n"
        "  print('timer', event.entity == sheep)\n"
        "  sheep:move_to{6.5, 0, 4.5}\n"
        "end, { entity = 'sheep' })\n"
        "game.add_listener('entity_arrive', function(event)\n"
        "  print('arrive', event.reached)\n"
        "  if event.reached then sheep:move_to({6.5, 20, 90}, { max_nodes = 5 }) end\n"
        "end)");
    mod_fixture_run_seconds(fixture, 0.9);
    assert_mod_output(fixture, "");
    mod_fixture_run_seconds(fixture, 3);
    assert_mod_output(fixture, "timer true\narrive true\narrive false\n");
}

static void test_collision_event_names_block_entity_or_player(void **state) {
    mod_fixture *fixture = mod_fixture_start(
        state, "pack.entity { name = 'dart', width = 0.2, height = 0.2, projectile = true }",
        "game.add_listener('entity_collide', function(event)\n"
        "  print(event.block, event.other and event.other:get_name(), event.player ~= nil)\n"
        "  event.entity:remove()\n"
        "end)\n"
        "world.set(10, 0, 8, 'brick')\n"
        "world.spawn_entity('sheep', {10, 0, 12})\n"
        "game.set_timeout(0, function()\n"
        "  local x, y, z = game.get_players()[1]:get_position()\n"
        "  for _, point in ipairs { {8, 0.5, 8.5}, {2, 0.7, 12}, {x - 14, y + 1.5, z} } do\n"
        "    world.raycast { from = point, dir = {1, 0, 0}, reach = 20 } -- loads the terrain\n"
        "    world.spawn_entity('dart', point, { velocity = {80, 0, 0} })\n"
        "  end\n"
        "end)");
    mod_fixture_run_seconds(fixture, 1);
    assert_mod_output(fixture, "brick nil false\nnil sheep false\nnil nil true\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mod_test(test_timer_and_arrival_events_name_their_entity),
        mod_test(test_collision_event_names_block_entity_or_player),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

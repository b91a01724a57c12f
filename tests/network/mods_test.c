// Mods on a server: a guest's prediction is rolled back on a veto, and mods' edits are replicated.
#include "app/mod_fixture.h"
#include "network/fixture.h"

static fixture *serve_mod(mod_fixture *files, mods **mods) {
    fixture *fixture = fixture_open(files->directory, "flat");
    mod_list list = {};
    assert_ok(mod_list_add_requested(&list, files->paths[0], &error));
    assert_ok(mods_open(
        mods,
        &(mods_desc){fixture->sim, &list, .report = mod_fixture_append_report, .context = files},
        &error));
    mod_list_free(&list);
    fixture_start_server(fixture);
    return fixture;
}

static void test_guest_follows_vetoes_and_edits_of_mods(void **state) {
    mod_fixture *files = *state;
    mod_fixture_write(
        files, "test", "mod.lua",
        "game.add_listener('player_join', function(event) print(event.player:get_role()) end)\n"
        "game.add_listener('block_place', function(event)\n"
        "  world.set(9, 0, 9, 'glass')\n"
        "  event.player:teleport(20.5, 0, 0.5)\n"
        "  return false\n"
        "end)");
    mods *mods;
    fixture *fixture = serve_mod(files, &mods);
    guest *ann = fixture_join(fixture, "Ann", ROLE_BUILDER);
    assert_mod_output(files, "builder\n");

    int64_t before, after;
    assert_ok(player_count_item(ann->player, "stone", &before, &error));
    guest_send(ann, COMMAND_PLACE_BLOCK,
               .placement = {{3, 0, 0}, KARST_FACE_TOP, KARST_FACE_NORTH});
    assert_string_equal(get_block_name(ann->world, (int3){3, 0, 0}), "stone");
    fixture_synchronize(fixture);
    assert_string_equal(ann->error.message, "a mod does not allow that");
    assert_string_equal(get_block_name(ann->world, (int3){3, 0, 0}), "air");
    assert_string_equal(get_block_name(ann->world, (int3){9, 0, 9}), "glass");
    assert_ok(player_count_item(ann->player, "stone", &after, &error));
    assert_int_equal(after, before);
    assert_true(ann->player->body.feet.x == 20.5);
    mods_close(mods);
    fixture_close(fixture);
}

static void test_guest_follows_rules_and_physics(void **state) {
    mod_fixture *files = *state;
    mod_fixture_write(files, "test", "mod.lua",
                      "game.set_rules{ flight = false }\n"
                      "game.add_listener('player_join', function(event)\n"
                      "  event.player:set_physics{ speed = 8 }\n"
                      "  world.spawn_entity('sheep', { 2.5, 0, 0.5 }, { health = 1 })\n"
                      "end)\n"
                      "game.add_listener('death', function(event)\n"
                      "  print(event.attacker:get_name())\n"
                      "  game.set_rules{ flight = true, tools = false }\n"
                      "end)");
    mods *mods;
    fixture *fixture = serve_mod(files, &mods);
    guest *ann = fixture_join(fixture, "Ann", ROLE_BUILDER);
    fixture_run_seconds(fixture, 1);
    const command fly = {COMMAND_SET_FLYING, .enabled = true};
    assert_fails(guest_try_send(ann, fly, &error), "no flight");
    assert_true(ann->player->body.speed == 8);

    karst_entity_list found;
    assert_ok(karst_entities_find(ann->world, &(karst_entity_query){.radius = 9}, &found, &error));
    assert_int_equal(found.count, 1);
    guest_send(ann, COMMAND_HIT_ENTITY, .entity = *found.entities);
    fixture_run_seconds(fixture, 1);
    assert_mod_output(files, "Ann\n");
    assert_int_equal(karst_entities_count(ann->world).loaded, 0);
    assert_ok(guest_try_send(ann, fly, &error));

    set_cell(ann->world, (int3){5, 0, 5}, "stone"); // as the console does
    fixture_synchronize(fixture);
    assert_non_null(strstr(ann->error.message, "only an admin"));
    assert_string_equal(get_block_name(ann->world, (int3){5, 0, 5}), "air");
    mods_close(mods);
    fixture_close(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {mod_test(test_guest_follows_vetoes_and_edits_of_mods),
                                       mod_test(test_guest_follows_rules_and_physics)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

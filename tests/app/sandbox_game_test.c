// The sandbox game and the tutorial's mod. The scenarios of the animals are in sandbox_game_mod.
#include "mod_fixture.h"
#include "network/fixture.h"
#include "sim/player_interface.h"

enum { AREA_LIMIT = 12 };

// ---- Animals ----

// Runs the function `scenario` of sandbox_game_mod for `seconds`.
static mod_fixture *start_scenario(void **state, const char *scenario, double seconds) {
    mod_fixture *fixture = *state;
    char code[128];
    snprintf(code, sizeof code, "require('sandbox_game_mod.scenarios').start '%s'", scenario);
    fixture->paths[fixture->path_count++] = KARST_ROOT "/tests/app/sandbox_game_mod";
    mod_fixture_write(fixture, "test", "manifest.lua",
                      "return { depends = { 'sandbox', 'sandbox_game_mod' } }");
    mod_fixture_start(state, nullptr, code);
    mod_fixture_run_seconds(fixture, seconds);
    return fixture;
}

static void run_scenario(void **state, const char *scenario, double seconds) {
    mod_fixture *fixture = start_scenario(state, scenario, seconds);
    assert_mod_output(fixture, "done\n");
}

static void test_animals_suit_their_habitats(void **state) { run_scenario(state, "habitats", 60); }

static void test_population_is_bounded_and_pens_persist(void **state) {
    run_scenario(state, "population", 80);
}

static void test_animals_rest_near_an_idle_player(void **state) {
    run_scenario(state, "idleness", 80);
}

static void test_edges_of_the_world_cause_no_error(void **state) {
    run_scenario(state, "edges", 31);
}

static void test_void_has_no_animals(void **state) {
    mod_fixture *fixture = *state;
    karst_world *world;
    assert_ok(karst_world_open(
        &world,
        &(karst_world_desc){temp_dir_get_path(fixture->directory, "test.karst"), .seed = 7,
                            .terrain = "void", .workers = KARST_NO_WORKERS},
        &error));
    close_world(world);
    run_scenario(state, "void", 11);
}

static karst_entity find_entity(karst_world *world, karst_point centre, double radius) {
    karst_entity_list found;
    assert_ok(karst_entities_find(world, &(karst_entity_query){.at = centre, .radius = radius},
                                  &found, &error));
    assert_int_equal(found.count, 1);
    return *found.entities;
}

static int64_t count_item(const player *player, const char *name) {
    int64_t count;
    assert_ok(player_count_item(player, name, &count, &error));
    return count;
}

static double get_distance_to_player(const mod_fixture *fixture, karst_entity entity) {
    karst_entity_info info;
    assert_true(karst_entity_describe(fixture->world, entity, &info));
    return hypot(info.state.feet.x - fixture->player->body.feet.x,
                 info.state.feet.z - fixture->player->body.feet.z);
}

static void test_animal_follows_food_is_tamed_and_flees(void **state) {
    mod_fixture *fixture = start_scenario(state, "taming", 0.2);
    const karst_entity sheep = find_entity(fixture->world, (karst_point){}, 12);
    mod_fixture_send(fixture, COMMAND_SELECT_BLOCK, .block_name = "wheat");
    mod_fixture_run_seconds(fixture, 6);
    assert_true(get_distance_to_player(fixture, sheep) < 3);
    mod_fixture_send(fixture, COMMAND_USE_ENTITY, .entity = sheep);
    assert_int_equal(count_item(fixture->player, "wheat"), 1);
    mod_fixture_send(fixture, COMMAND_SELECT_BLOCK, .block_name = "tall_grass"); // has no count
    mod_fixture_send(fixture, COMMAND_USE_ENTITY, .entity = sheep);

    mod_fixture_send(fixture, COMMAND_SELECT_BLOCK, .block_name = "stone");
    mod_fixture_send(fixture, COMMAND_USE_ENTITY, .entity = sheep); // leads it with no food
    mod_fixture_send(fixture, COMMAND_TELEPORT, .position = {-15, 0, 0});
    mod_fixture_run_seconds(fixture, 7);
    assert_true(get_distance_to_player(fixture, sheep) < 3);
    mod_fixture_send(fixture, COMMAND_HIT_ENTITY, .entity = sheep);
    mod_fixture_run_seconds(fixture, 2.9);
    assert_true(get_distance_to_player(fixture, sheep) > 6);
    assert_mod_output(fixture, "wool\ndone\n");
}

// ---- Crafting and chests ----

static void test_recipes_have_no_cycle(void **state) { run_scenario(state, "recipes", 0.2); }

static const interface_slot *get_form(const player *player) {
    return &player->interface->slots[FORM_SLOT];
}

static command make_item_command(const player *player, command_type type, uint16_t element_index,
                                 int entry_index, int count, const char *item) {
    assert_non_null(get_form(player)->tree);
    command command = {type, .form = {get_form(player)->serial,
                                      .items = {element_index, entry_index, .count = count}}};
    snprintf(command.form.items.item_name, sizeof command.form.items.item_name, "%s", item);
    return command;
}

static void test_mod_changes_stations(void **state) {
    mod_fixture *fixture = start_scenario(state, "stations", 0.2);
    mod_fixture_send(fixture, COMMAND_PRESS_KEY, .key_name = "sandbox:craft");
    const element *tabs = get_form(fixture->player)->tree->elements + 2;
    assert_string_equal(tabs[1].text, "Workbench");
    assert_string_equal(tabs[2].text, "Loom");
    assert_mod_output(fixture, "done\n");
}

static void test_guest_crafts_fills_a_chest_and_sees_animals(void **state) {
    enum { CHEST_ELEMENT = 1, PLAYER_ELEMENT, RECIPES_ELEMENT = 5, PLANKS_RECIPE = 0 };
    mod_fixture *files = *state;
    karst_world *world;
    mod_list list;
    assert_ok(open_world_with_mods(
        &world, &list,
        &(karst_world_desc){temp_dir_get_path(files->directory, "test.karst"), .terrain = "flat",
                            .workers = KARST_NO_WORKERS},
        &(mod_options){(const char *const[]){"sandbox"}, .path_count = 1}, &error));
    close_world(world);
    fixture *fixture = fixture_open(files->directory, "flat");
    mods *mods;
    assert_ok(mods_open(
        &mods,
        &(mods_desc){fixture->sim, &list, .report = mod_fixture_append_report, .context = files},
        &error));
    mod_list_free(&list);
    set_cell(fixture->world, (int3){2, 0, 2}, "chest");
    fixture_start_server(fixture);
    guest *ann = fixture_join(fixture, "Ann", ROLE_BUILDER);

    guest_send(ann, COMMAND_PRESS_KEY, .key_name = "sandbox:craft");
    fixture_synchronize(fixture);
    assert_ok(guest_try_send(
        ann, make_item_command(ann->player, COMMAND_CRAFT, RECIPES_ELEMENT, PLANKS_RECIPE, 2, ""),
        &error));
    guest_send(ann, COMMAND_USE_BLOCK, .cell = {2, 0, 2});
    fixture_synchronize(fixture);
    assert_int_equal(count_item(ann->player, "planks"), 256 + 8);
    assert_ok(guest_try_send(
        ann, make_item_command(ann->player, COMMAND_MOVE_ITEMS, PLAYER_ELEMENT, 0, 10, "log"),
        &error));
    fixture_run_seconds(fixture, 5);
    assert_int_equal(count_item(ann->player, "log"), 64 - 2 - 10);
    assert_int_equal(ann->player->interface->slots[FIRST_STOCK_SLOT].stock.stacks->count, 10);
    assert_in_range(karst_entities_count(ann->world).loaded, 1, AREA_LIMIT);
    assert_mod_output(files, "");
    mods_close(mods);
    fixture_close(fixture);
}

// ---- The tutorial ----

// The first listing is pack.lua, and the others together are mod.lua.
static void write_tutorial_mod(mod_fixture *fixture) {
    char files[2][4096] = {}, line[256];
    FILE *page = fopen(KARST_ROOT "/docs/modding/tutorial.md", "r");
    assert_non_null(page);
    int listing_count = 0;
    for (bool is_listing = false; fgets(line, sizeof line, page);) {
        if (strncmp(line, "```", 3) == 0) {
            is_listing = strcmp(line, "```lua\n") == 0;
            listing_count += is_listing;
        } else if (is_listing) {
            char *text = files[listing_count > 1];
            snprintf(text + strlen(text), sizeof *files - strlen(text), "%s", line);
        }
    }
    fclose(page);
    mod_fixture_write(fixture, "porch", "pack.lua", files[0]);
    mod_fixture_write(fixture, "porch", "mod.lua", files[1]);
}

static void count_effect(void *count, const sim_event *event) {
    *(int *)count += event->type == SIM_EVENT_EFFECT;
}

static void test_tutorial_has_bell_chest_and_creature(void **state) {
    mod_fixture *fixture = *state;
    write_tutorial_mod(fixture);
    mod_fixture_open(fixture);
    assert_int_equal(count_item(fixture->player, "door_bell"), 1);
    assert_int_equal(count_item(fixture->player, "parcel_chest"), 1);
    set_cell(fixture->world, (int3){0, 0, -3}, "door_bell");
    set_cell(fixture->world, (int3){-2, 0, 0}, "parcel_chest");
    get_checksum(fixture->world, (karst_box){{-16, -8, -16}, {16, 8, 16}}); // loads the terrain

    static int effect_count;
    static sim_listener listener = {count_effect, .context = &effect_count};
    sim_add_listener(fixture->sim, &listener);
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = {0, 0, -3});
    assert_int_equal(effect_count, 1);
    const karst_entity blob = find_entity(fixture->world, (karst_point){5.5, 1, 0.5}, 1);
    mod_fixture_run_seconds(fixture, 5);
    assert_int_equal(find_entity(fixture->world, (karst_point){0.5, 0, -2.5}, 2.5), blob);

    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = {-2, 0, 0});
    assert_ok(mod_fixture_try_send(
        fixture, make_item_command(fixture->player, COMMAND_MOVE_ITEMS, 2, 0, 10, "log"), &error));
    mod_fixture_close(fixture);
    mod_fixture_open(fixture);
    assert_int_equal(count_item(fixture->player, "log"), 54);
    assert_int_equal(count_item(fixture->player, "door_bell"), 1);
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = {-2, 0, 0});
    assert_ok(mod_fixture_try_send(
        fixture, make_item_command(fixture->player, COMMAND_MOVE_ITEMS, 1, 0, 10, "log"), &error));
    assert_int_equal(count_item(fixture->player, "log"), 64);
    assert_mod_output(fixture, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mod_test(test_animals_suit_their_habitats),
        mod_test(test_population_is_bounded_and_pens_persist),
        mod_test(test_animals_rest_near_an_idle_player),
        mod_test(test_edges_of_the_world_cause_no_error),
        mod_test(test_void_has_no_animals),
        mod_test(test_animal_follows_food_is_tamed_and_flees),
        mod_test(test_recipes_have_no_cycle),
        mod_test(test_mod_changes_stations),
        mod_test(test_guest_crafts_fills_a_chest_and_sees_animals),
        mod_test(test_tutorial_has_bell_chest_and_creature),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

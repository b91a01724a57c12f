// Plays the built-in game `survival` through commands. The mod "test" only sets the scene.
#include "item_fixture.h"
#include "karst.h"
#include "mod_fixture.h"
#include "sim/drops.h"
#include "sim/player_interface.h"

static const karst_cell workbench_cell = {0, 0, -2}, furnace_cell = {-2, 0, -2};

// The indices of the inventories in the furnace's form, in order of appearance.
enum { FURNACE_INPUT, FURNACE_FUEL, FURNACE_OUTPUT, FURNACE_PLAYER };

static mod_fixture *start_survival(void **state, const char *code) {
    mod_fixture_write(*state, "test", "manifest.lua", "return { depends = { 'survival' } }");
    mod_fixture *fixture = mod_fixture_start(state, nullptr, code);
    assert_mod_output(fixture, "");
    return fixture;
}

static void select_item(mod_fixture *fixture, const char *name) {
    command select = {.type = COMMAND_SELECT_BLOCK};
    snprintf(select.block_name, sizeof select.block_name, "%s", name);
    assert_ok(mod_fixture_try_send(fixture, select, &error));
}

static bool try_dig(mod_fixture *fixture, karst_cell cell, karst_error *error) {
    const karst_contents contents = get_contents(fixture->world, cell);
    const double seconds =
        target_get_dig_seconds(fixture->world, (mined_target){contents.block, contents.material},
                               inventory_get_selected(&fixture->player->inventory));
    if (!mod_fixture_try_send(fixture, (command){COMMAND_BEGIN_DIG, .cell = cell}, error))
        return false;
    mod_fixture_run_seconds(fixture, seconds);
    return mod_fixture_try_send(
        fixture, (command){contents.block ? COMMAND_BREAK_BLOCK : COMMAND_DIG_CELL, .cell = cell},
        error);
}

// Digs `count` cells from `first` along z.
static void dig_row(mod_fixture *fixture, karst_cell first, int count) {
    for (karst_cell cell = first; cell.z < first.z + count; cell.z++)
        assert_ok(try_dig(fixture, cell, &error));
}

static void place_item(mod_fixture *fixture, const char *name, karst_cell cell) {
    select_item(fixture, name);
    mod_fixture_send(fixture, COMMAND_PLACE_BLOCK,
                     .placement = {cell, KARST_FACE_TOP, KARST_FACE_WEST});
}

// Returns a payload for the element of `type` that follows `skip_count` others in the open form.
static form_payload address_element(const mod_fixture *fixture, element_type type, int skip_count) {
    const interface_slot *slot = &fixture->player->interface->slots[FORM_SLOT];
    assert_non_null(slot->tree);
    uint16_t index = 0;
    while (slot->tree->elements[index].type != type || skip_count-- > 0)
        assert_true(++index < slot->tree->count);
    return (form_payload){slot->serial, .items.element_index = index};
}

// Uses the first recipe for `output` whose first input the player has.
static bool try_craft(mod_fixture *fixture, const char *output, int times, karst_error *error) {
    form_payload payload = address_element(fixture, ELEMENT_RECIPES, 0);
    for (;; payload.items.entry_index++) {
        const karst_crafting_recipe *recipe =
            karst_crafting_recipe_describe(fixture->world, (size_t)payload.items.entry_index);
        assert_non_null(recipe);
        if (strcmp(recipe->output.item, output) == 0 &&
            count_held(fixture->player, recipe->inputs->item) > 0)
            break;
    }
    payload.items.count = times;
    return mod_fixture_try_send(fixture, (command){COMMAND_CRAFT, .form = payload}, error);
}

static void move_items(mod_fixture *fixture, int inventory_index, const char *name, int count) {
    form_payload payload = address_element(fixture, ELEMENT_INVENTORY, inventory_index);
    payload.items.count = count;
    snprintf(payload.items.item_name, sizeof payload.items.item_name, "%s", name);
    mod_fixture_send(fixture, COMMAND_MOVE_ITEMS, .form = payload);
}

static bool hud_has_text(const mod_fixture *fixture, const char *text) {
    for (int slot = FIRST_HUD_SLOT; slot < FIRST_KEY_SLOT; slot++) {
        const element_tree *tree = fixture->player->interface->slots[slot].tree;
        for (int index = 0; tree && index < tree->count; index++)
            if (strstr(tree->elements[index].text, text))
                return true;
    }
    return false;
}

static void test_progression_reaches_iron_pickaxe(void **state) {
    mod_fixture *fixture = start_survival(
        state, "if game.get_time() == 0 then\n"
               "  world.fill(2, 0, 0, 2, 0, 5, 'birch_log')\n"
               "  world.fill(3, 0, -5, 3, 0, 5, 'stone')\n"
               "  world.set(4, 0, 0, 'coal_ore')\n"
               "  world.sculpt{ at = {-7, 1, 2}, radius = 4, material = 'iron_ore' }\n"
               "end");
    assert_int_equal(fixture->player->inventory.slot_count, 0);
    mod_fixture_run_seconds(fixture, 0.6);
    assert_true(hud_has_text(fixture, "Gather logs"));
    dig_row(fixture, (karst_cell){2, 0, 0}, 6);
    mod_fixture_send(fixture, COMMAND_PRESS_KEY, .key_name = "sandbox:craft");
    assert_ok(try_craft(fixture, "birch_planks", 4, &error));
    assert_ok(try_craft(fixture, "workbench", 1, &error));
    assert_ok(try_craft(fixture, "stick", 6, &error));
    assert_fails(try_craft(fixture, "wooden_pickaxe", 1, &error), "cannot craft");
    place_item(fixture, "workbench", workbench_cell);
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = workbench_cell);
    assert_ok(try_craft(fixture, "wooden_pickaxe", 1, &error));

    select_item(fixture, "wooden_pickaxe");
    dig_row(fixture, (karst_cell){3, 0, -5}, 11);
    dig_row(fixture, (karst_cell){4, 0, 0}, 1);
    assert_false(try_dig(fixture, (karst_cell){-6, 1, 1}, nullptr));
    assert_ok(try_craft(fixture, "stone_pickaxe", 1, &error));
    assert_ok(try_craft(fixture, "furnace", 1, &error));
    select_item(fixture, "stone_pickaxe");
    dig_row(fixture, (karst_cell){-6, 1, 1}, 3);

    mod_fixture_run_seconds(fixture, 0.6);
    place_item(fixture, "furnace", furnace_cell);
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = furnace_cell);
    move_items(fixture, FURNACE_PLAYER, "raw_iron", 3);
    move_items(fixture, FURNACE_PLAYER, "coal", 1);
    mod_fixture_run_seconds(fixture, 8);
    assert_true(hud_has_text(fixture, "Smelt it"));

    // The furnace continues after a reopen, with nobody at its form.
    mod_fixture_close(fixture);
    mod_fixture_open(fixture);
    assert_string_equal(get_block_name(fixture->world, furnace_cell),
                        "furnace[facing=east,lit=true]");
    mod_fixture_run_seconds(fixture, 33);
    assert_string_equal(get_block_name(fixture->world, furnace_cell), "furnace[facing=east]");
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = furnace_cell);
    move_items(fixture, FURNACE_OUTPUT, "iron_ingot", 3);
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = workbench_cell);
    assert_ok(try_craft(fixture, "iron_pickaxe", 1, &error));
    mod_fixture_run_seconds(fixture, 0.6);
    assert_int_equal(count_held(fixture->player, "iron_pickaxe"), 1);
    assert_false(hud_has_text(fixture, "Goal"));
    assert_mod_output(fixture, "");
}

// The default hardness of a solid is 1, which the game gives to nothing.
static void test_every_block_and_material_has_hardness(void **state) {
    const karst_world *world = start_survival(state, "")->world;
    for (size_t index = 1; index < karst_block_count(world); index++) {
        const karst_block block = karst_block_at(world, index);
        const karst_block_info *info = karst_block_describe(world, block);
        if (karst_block_get_properties(world, block)->hardness == 1 &&
            info->shape != KARST_SHAPE_WATER && strcmp(info->base_name, "lava") != 0)
            fail_msg("block '%s' has the default hardness", info->name);
    }
    for (size_t index = 0; index < karst_material_count(world); index++)
        assert_int_equal(karst_material_get_properties(world, (karst_material)index)->drop_count,
                         1);
}

static void use_item_on_floor(mod_fixture *fixture, const char *name, karst_hit_kind kind,
                              karst_cell cell) {
    select_item(fixture, name);
    mod_fixture_send(
        fixture, COMMAND_USE_ITEM,
        .aim = {
            kind, cell, {cell.x, cell.y + 1, cell.z}, {cell.x + 0.5, cell.y + 1, cell.z + 0.5}});
}

static void test_crops_and_saplings_grow_in_light(void **state) {
    mod_fixture *fixture = start_survival(
        state, "world.sculpt{ shape = 'box', at = {4, 0, -4}, radius = 2, material = 'turf' }\n"
               "world.set(-8, 0, 0, 'birch_sapling')\n"
               "world.fill(8, 0, 0, 10, 2, 2, 'stone')\n"
               "world.set(9, 1, 1, 'wheat_crop')\n"
               "game.set_interval(60, function() world.time(9) end)");
    give_items(fixture->player, (item_stack){"hoe", .count = 1});
    give_items(fixture->player, (item_stack){"seeds", .count = 2});
    use_item_on_floor(fixture, "seeds", KARST_HIT_GROUND, (karst_cell){4, 1, -4});
    assert_int_equal(count_held(fixture->player, "seeds"), 2);
    for (int step = 0; step < 2; step++) {
        const char *item = step == 0 ? "hoe" : "seeds";
        use_item_on_floor(fixture, item, KARST_HIT_GROUND, (karst_cell){4, 1, -4});
        use_item_on_floor(fixture, item, KARST_HIT_BLOCK, (karst_cell){0, -1, 3});
    }
    mod_fixture_run_seconds(fixture, 1800);
    assert_string_equal(get_block_name(fixture->world, (karst_cell){9, 1, 1}), "wheat_crop");
    assert_string_equal(get_block_name(fixture->world, (karst_cell){-8, 0, 0}), "birch_log");
    dig_row(fixture, (karst_cell){4, 2, -4}, 1);
    dig_row(fixture, (karst_cell){0, 0, 3}, 1);
    assert_int_equal(count_held(fixture->player, "wheat"), 2);
    assert_int_equal(count_held(fixture->player, "seeds"), 4);
    assert_mod_output(fixture, "");
}

#define COUNT_CREATURES                                                                            \
    "local function count_creatures()\n"                                                           \
    "  local count = 0\n"                                                                          \
    "  for _, name in ipairs { 'gloomwood', 'puffcap', 'shardback' } do\n"                         \
    "    count = count + #world.find_entities{ at = {0, 0, 0}, radius = 60, name = name }\n"       \
    "  end\n"                                                                                      \
    "  return count\n"                                                                             \
    "end\n"

static void test_creatures_exist_only_at_night(void **state) {
    mod_fixture *fixture = start_survival(
        state, COUNT_CREATURES "world.set(0, 0, 1, 'torch')\n"
                               "game.set_timeout(40, function()\n"
                               "  print(count_creatures()) world.time(22) end)\n"
                               "game.set_timeout(100, function()\n"
                               "  print(count_creatures() > 0) world.time(9) end)\n"
                               "game.set_timeout(105, function() print(count_creatures()) end)");
    mod_fixture_run_seconds(fixture, 106);
    assert_mod_output(fixture, "0\ntrue\n0\n");
}

static void test_creatures_spawn_in_low_cave_by_day(void **state) {
    mod_fixture *fixture = start_survival(
        state,
        "world.fill(-55, -20, -55, 55, -17, 55, 'air')\n"
        "game.add_listener('player_join', function(event) event.player:teleport{0, -20, 0} end)\n"
        "game.set_timeout(10, function()\n"
        "  local found = world.find_entities{ from = {-60, -20, -60}, to = {60, -17, 60} }\n"
        "  print(#found > 0)\n"
        "end)");
    mod_fixture_run_seconds(fixture, 11);
    assert_mod_output(fixture, "true\n");
}

static void test_creatures_attack_only_in_darkness(void **state) {
    mod_fixture *fixture = start_survival(
        state, "world.time(22)\n"
               "world.set(0, 0, 1, 'torch')\n"
               "world.fill(4, 0, -3, 4, 2, 3, 'stone')\n"
               "local gloomwood = world.spawn_entity('gloomwood', {8, 0, 0}, { timer = 0.1 })\n"
               "world.spawn_entity('puffcap', {-8, 0, 0}, { timer = 0.1 })\n"
               "game.set_timeout(10, function() world.set(0, 0, 1, 'air') end)\n"
               "local is_hit = {}\n"
               "game.add_listener('damage', function(event)\n"
               "  is_hit[event.source or 'spore'] = true return false end)\n"
               "game.set_timeout(9.9, function() print(next(is_hit)) end)\n"
               "game.set_timeout(29, function() print(is_hit[gloomwood], is_hit.spore) end)");
    mod_fixture_run_seconds(fixture, 30);
    assert_mod_output(fixture, "nil\ntrue true\n");
}

static void test_creatures_avoid_respawned_player(void **state) {
    mod_fixture *fixture = start_survival(
        state, "world.time(22)\n"
               "world.spawn_entity('shardback', {2, 0, 0}, { timer = 0.1 })\n"
               "game.add_listener('player_join', function(event) event.player:set_health(1) end)\n"
               "game.add_listener('damage', function(event) print(event.cause) end)");
    mod_fixture_run_seconds(fixture, 20);
    assert_mod_output(fixture, "creature\n");
}

static void test_animals_and_creatures_drop_loot(void **state) {
    mod_fixture *fixture = start_survival(
        state,
        "game.set_timeout(0.1, function()\n"
        "  for index, name in ipairs { 'pig', 'puffcap' } do\n"
        "    world.spawn_entity(name, {9 * index, 0, 0}):damage(100)\n"
        "    print((world.find_entities{ at = {9 * index, 0, 0}, radius = 2, name = 'item' }[1]\n"
        "      :get_item()))\n"
        "  end\n"
        "end)");
    mod_fixture_run_seconds(fixture, 0.2);
    assert_mod_output(fixture, "raw_meat\napple\n");
}

static void run_with_gravity(mod_fixture *fixture, double seconds) {
    for (int tick = 0; tick < seconds / TICK_SECONDS; tick++) {
        mod_fixture_send(fixture, COMMAND_MOVE, .controls = {});
        mod_fixture_run_seconds(fixture, TICK_SECONDS);
    }
}

static void test_death_drops_inventory_and_respawns_at_bed(void **state) {
    mod_fixture *fixture = start_survival(
        state,
        "world.set(2, 0, 0, 'bed')\n"
        "world.fill(20, 0, 20, 24, 3, 24, 'glass')\n"
        "world.fill(21, 0, 21, 23, 3, 23, 'water')\n"
        "local player\n"
        "game.add_listener('player_join', function(event)\n"
        "  player = event.player player:teleport{0.5, 9, 0.5} end)\n"
        "game.add_listener('health_change', function(event)\n"
        "  if game.get_time() < 3 then print(('%d'):format(event.health)) end end)\n"
        "game.set_timeout(3, function() player:teleport{22.5, 0, 22.5} end)\n"
        "game.add_listener('death', function(event)\n"
        "  local items = world.find_entities{ at = {22, 0, 22}, radius = 5, name = 'item' }\n"
        "  print(event.cause, #items, items[1]:get_item())\n"
        "end)");
    give_items(fixture->player, (item_stack){"apple", .count = 5});
    run_with_gravity(fixture, 2);
    assert_mod_output(fixture, "14\n");
    select_item(fixture, "apple");
    mod_fixture_send(fixture, COMMAND_USE_ITEM, .aim = {});
    assert_mod_output(fixture, "18\n");
    mod_fixture_send(fixture, COMMAND_USE_BLOCK, .cell = {2, 0, 0});
    run_with_gravity(fixture, 22);
    assert_mod_output(fixture, "drowning 1 apple 4\n");
    assert_int_equal(count_held(fixture->player, "apple"), 0);
    assert_float_equal(fixture->player->body.feet.x, 2.5, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mod_test(test_progression_reaches_iron_pickaxe),
        mod_test(test_every_block_and_material_has_hardness),
        mod_test(test_crops_and_saplings_grow_in_light),
        mod_test(test_creatures_exist_only_at_night),
        mod_test(test_creatures_spawn_in_low_cave_by_day),
        mod_test(test_creatures_attack_only_in_darkness),
        mod_test(test_creatures_avoid_respawned_player),
        mod_test(test_animals_and_creatures_drop_loot),
        mod_test(test_death_drops_inventory_and_respawns_at_bed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Inventories, containers, crafting and mining, and that they conserve every item.
#include "app/client_fixture.h"
#include "app/item_fixture.h"
#include "app/mod_fixture.h"
#include "karst.h"
#include "sim/rollback_items.h"

#include <time.h>

typedef struct fixture {
    karst_world *world;
    sim *sim;
    player *players[2]; // the local one, and a guest
} fixture;

static const karst_cell CRATE_CELL = {3, 0, 3};

#define try_command(player, error, ...)                                                            \
    sim_execute(self.sim, &(command){__VA_ARGS__, .author = (player)->id}, error)
#define assert_accepted(player, ...) assert_ok(try_command(player, &error, __VA_ARGS__))
#define assert_rejected(player, message, ...)                                                      \
    assert_fails(try_command(player, &error, __VA_ARGS__), message)

static fixture open_simulation(karst_world *world) {
    fixture self = {world};
    assert_ok(sim_open(&self.sim, &(sim_desc){world, .synchronous = true}, &error));
    sim_set_rules(self.sim, &MINING_RULES);
    assert_ok(sim_execute(self.sim, &(command){COMMAND_JOIN, .player_name = ""}, &error) &&
              sim_execute(self.sim, &(command){COMMAND_JOIN, .player_name = "guest"}, &error));
    self.players[0] = sim_find_player(self.sim, "");
    self.players[1] = sim_find_player(self.sim, "guest");
    return self;
}

static fixture open_fixture(void **state) {
    create_item_world(*state);
    return open_simulation(open_existing_world(*state, "test.karst"));
}

static void close_fixture(fixture self) {
    sim_close(self.sim);
    close_world(self.world);
}

static fixture reopen_fixture(void **state, fixture self) {
    close_fixture(self);
    return open_simulation(open_existing_world(*state, "test.karst"));
}

static void run_ticks(fixture self, int count) {
    while (count-- > 0)
        sim_advance_clock(self.sim);
}

static void select_named_item(fixture self, player *player, const char *name) {
    command select = {COMMAND_SELECT_BLOCK, player->id, .block_name = ""};
    snprintf(select.block_name, sizeof select.block_name, "%s", name);
    assert_ok(sim_execute(self.sim, &select, &error));
}

static bool try_dig(fixture self, player *player, command_type type, karst_cell cell, int ticks,
                    karst_error *error) {
    if (!try_command(player, error, COMMAND_BEGIN_DIG, .cell = cell))
        return false;
    run_ticks(self, ticks);
    return try_command(player, error, type, .cell = cell);
}

static int64_t move_items(fixture self, item_transfer transfer) {
    int64_t count;
    assert_ok(items_transfer(self.world, &transfer, &count, &error));
    return count;
}

static void place_full_crate(fixture self) {
    set_cell(self.world, CRATE_CELL, "crate");
    add_items(self.world, refer_to_block(CRATE_CELL), (item_stack){"gem", 10});
    add_items(self.world, refer_to_block(CRATE_CELL), (item_stack){"pick", 1, 7});
}

static void test_record_keeps_wear_unknown_items_and_emptiness(void **state) {
    fixture self = open_fixture(state);
    assert_int_equal(self.players[0]->inventory.slot_count, 0);
    assert_rejected(self.players[0], "the inventory is empty", COMMAND_FILL, .box = {});
    assert_ok(sim_save(self.sim, &error));
    sim_close(self.sim);
    const char record[] = "holds 2 pick 9\nholds 5 absent:thing 3\nholds 0 stone\n";
    assert_ok(karst_record_put(self.world, "players/other", record, sizeof record - 1, &error));
    player *player;
    assert_ok(player_open(&player, self.world, "guest", true, &error));
    assert_int_equal(player->inventory.slot_count, 0);
    player_close(player);
    assert_ok(player_open(&player, self.world, "other", true, &error));
    give_items(player, (item_stack){"pick", 1, 4});
    assert_non_null(
        strstr(karst_record_get(self.world, "players/other", nullptr),
               "holds 2 pick 9\nholds 0 stone\nholds 1 pick 4\nholds 5 absent:thing 3"));
    player_close(player);
    close_world(self.world);
}

static void test_transfer_and_craft_stop_at_the_slot_limit(void **state) {
    fixture self = open_fixture(state);
    const inventory_ref held = refer_to_player(self.players[1]), crate = refer_to_block(CRATE_CELL);
    place_full_crate(self);
    give_items(self.players[1], (item_stack){"gem", 101});
    const size_t step_count = karst_history_describe(self.world).step_count;
    assert_int_equal(move_items(self, (item_transfer){held, crate, "gem", 100}), 14);
    assert_int_equal(move_items(self, (item_transfer){crate, crate, "gem", 5}), 0);
    int64_t count;
    assert_ok(items_craft(self.world, &(item_craft){held, crate, 0, 9}, &count, &error));
    assert_int_equal(count, 0);
    assert_ok(items_craft(self.world, &(item_craft){crate, crate, 0, 5}, &count, &error));
    assert_int_equal(count, 5); // its inputs free a slot
    assert_ok(items_craft(self.world, &(item_craft){held, held, 0, 1000}, &count, &error));
    assert_int_equal(count, 43);
    assert_int_equal(count_held(self.players[1], "gem"), 1);
    assert_int_equal(karst_history_describe(self.world).step_count, step_count);

    inventory_ref carried = {.owner = INVENTORY_OF_ENTITY};
    assert_ok(karst_entity_spawn(self.world, KARST_ITEM_ENTITY,
                                 &(karst_entity_state){.item = "clod", .count = 1}, &carried.entity,
                                 &error));
    assert_int_equal(move_items(self, (item_transfer){crate, carried, "pick", 1}), 1);
    assert_int_equal(move_items(self, (item_transfer){carried, held, "pick", 1}), 1);
    select_named_item(self, self.players[1], "pick");
    assert_int_equal(inventory_get_selected(&self.players[1]->inventory).wear, 7);
    close_fixture(self);
}

static bool reject_change(void *, const karst_change *change, karst_error *) {
    return change->box.low.x != CRATE_CELL.x;
}

static void test_vetoed_transfer_changes_neither_side(void **state) {
    fixture self = open_fixture(state);
    place_full_crate(self);
    set_cell(self.world, (int3){5, 0, 3}, "crate");
    karst_world_set_validator(self.world, (karst_validator){reject_change});
    const inventory_ref targets[] = {refer_to_player(self.players[0]),
                                     refer_to_block((karst_cell){5, 0, 3})};
    for (int index = 0; index < 2; index++) {
        assert_fails(items_transfer(self.world,
                                    &(item_transfer){refer_to_block(CRATE_CELL), targets[index],
                                                     "gem", 3, .actor = self.players[0]},
                                    &(int64_t){}, &error),
                     "rejected");
        assert_int_equal(count_in(self.world, targets[index], "gem"), 0);
    }
    assert_int_equal(count_in(self.world, refer_to_block(CRATE_CELL), "gem"), 10);
    close_fixture(self);
}

static void test_contents_are_part_of_the_cost(void **state) {
    fixture self = open_fixture(state);
    place_full_crate(self);
    player *guest = self.players[1];
    assert_accepted(guest, COMMAND_COPY, .box = {CRATE_CELL, CRATE_CELL});
    assert_accepted(guest, COMMAND_BREAK_BLOCK, .cell = CRATE_CELL);
    assert_int_equal(count_held(guest, "gem"), 10);
    select_named_item(self, guest, "pick");
    sim_wear_tool(self.sim, guest);
    assert_rejected(guest, "Pick in a container: that takes 1 more", COMMAND_PASTE,
                    .paste = {{5, 0, 5}});
    assert_accepted(guest, COMMAND_SET_CREATIVE, .enabled = true);
    assert_accepted(guest, COMMAND_PASTE, .paste = {{5, 0, 5}});
    assert_int_equal(count_held(guest, "gem"), 0);
    close_fixture(self);
}

// The budget is so small that the edit is streamed.
static void test_streamed_edit_charges_contents(void **state) {
    create_item_world(*state);
    karst_world *world;
    assert_ok(
        karst_world_open(&world,
                         &(karst_world_desc){temp_dir_get_path(*state, "test.karst"),
                                             .workers = KARST_NO_WORKERS, .memory_budget = 8 << 20},
                         &error));
    fixture self = open_simulation(world);
    place_full_crate(self);
    player *guest = self.players[1];
    assert_accepted(guest, COMMAND_CLEAR, .box = {{0, -1, 0}, {511, 0, 255}});
    assert_int_equal(count_held(guest, "gem"), 10);
    assert_accepted(guest, .type = COMMAND_UNDO);
    assert_int_equal(count_held(guest, "gem"), 0);
    close_fixture(self);
}

static void test_rollback_refills_from_the_author(void **state) {
    fixture self = open_fixture(state);
    assert_ok(karst_audit_set_retention(self.world, 1000, &error));
    place_full_crate(self);
    assert_accepted(self.players[1], COMMAND_BREAK_BLOCK, .cell = CRATE_CELL);
    move_items(self, (item_transfer){refer_to_player(self.players[1]),
                                     refer_to_player(self.players[0]), "gem", 3});
    assert_ok(sim_execute(self.sim, &(command){COMMAND_LEAVE, .player = 2}, &error));
    assert_ok(roll_back_with_items(self.world, &(karst_rollback_desc){.author = "guest"}, self.sim,
                                   &(size_t){}, &error));
    self = reopen_fixture(state, self);
    assert_int_equal(count_in(self.world, refer_to_block(CRATE_CELL), "gem"), 7);
    assert_int_equal(count_in(self.world, refer_to_block(CRATE_CELL), "pick"), 1);
    assert_int_equal(count_held(self.players[1], "gem") + count_held(self.players[1], "pick"), 0);
    close_fixture(self);
}

static void test_mining_needs_time_and_tool_level(void **state) {
    fixture self = open_fixture(state);
    player *guest = self.players[1];
    fill_box(self.world, (karst_box){{3, 0, 0}, {3, 0, 3}}, "lode");
    const command_type type = COMMAND_BREAK_BLOCK;
    assert_rejected(guest, "digging that takes 4 s", type, .cell = {3, 0, 0});
    assert_fails(try_dig(self, guest, type, (karst_cell){3, 0, 0}, 200, &error), "takes 4 s");
    assert_ok(try_dig(self, guest, type, (karst_cell){3, 0, 0}, 240, &error));
    assert_int_equal(guest->inventory.slot_count, 0);

    give_items(guest, (item_stack){"drill", 1});
    assert_ok(try_dig(self, guest, type, (karst_cell){3, 0, 1}, 40, &error));
    assert_fails(try_dig(self, guest, type, (karst_cell){3, 0, 2}, 40, &error), "takes 1 s");
    assert_ok(try_dig(self, guest, type, (karst_cell){3, 0, 2}, 60, &error));
    assert_int_equal(count_held(guest, "drill"), 0);
    assert_int_equal(count_held(guest, "gem"), 2);

    self = reopen_fixture(state, self);
    guest = self.players[1];
    assert_accepted(guest, .type = COMMAND_UNDO);
    assert_ok(items_remove(self.world, &(inventory_ref){.player = guest}, "gem", 1, &(int64_t){},
                           &error));
    assert_rejected(guest, "Gem: none left", .type = COMMAND_UNDO);
    give_items(guest, (item_stack){"gem", 1});
    assert_accepted(guest, .type = COMMAND_UNDO);
    assert_accepted(guest, .type = COMMAND_UNDO);
    assert_int_equal(guest->inventory.slot_count, 0);
    assert_string_equal(get_block_name(self.world, (int3){3, 0, 0}), "lode");
    close_fixture(self);
}

static void test_held_button_digs_and_key_drops(void **state) {
    create_item_world(*state);
    client *client = open_client(*state, "flat");
    sim_set_rules(client->sim, &MINING_RULES);
    set_cell(client->world, (int3){0, 1, -3}, "lode");
    give_items(sim_find_player(client->sim, ""), (item_stack){"drill", 1});
    item_id drill;
    assert_ok(item_find(client->world, "drill", &drill, &error));
    client_select_item(client, drill);
    look_at(client, 0.5, 1.5, -2);
    for (int attempt = 0; attempt < 2; attempt++) { // releasing the button loses the progress
        client_release_action(client, ACTION_BREAK);
        advance_time(client, 0.1, FRAME_SECONDS);
        client_press_action(client, ACTION_BREAK);
        advance_time(client, 0.9, FRAME_SECONDS);
    }
    assert_block(client, 0, 1, -3, "lode");
    assert_true(client->preview.quad_count > 100);
    advance_time(client, 0.15, FRAME_SECONDS);
    client_release_action(client, ACTION_BREAK);
    assert_int_equal(get_item_count(client, "gem"), 1);

    client_tap_action(client, ACTION_DROP);
    assert_int_equal(get_item_count(client, "drill"), 0);
    karst_entity_list found;
    karst_entity_info info;
    assert_ok(
        karst_entities_find(client->world, &(karst_entity_query){.radius = 4}, &found, &error));
    assert_true(found.count == 1 && karst_entity_describe(client->world, *found.entities, &info));
    assert_true(strcmp(info.state.item, "drill") == 0 && info.state.wear == 1);
    close_client(client);
}

static void test_mod_moves_crafts_and_uses_items(void **state) {
    mod_fixture mod = {*state};
    mod_fixture_write(&mod, "shop", "pack.lua", ITEM_PACK);
    mod_fixture_write(
        &mod, "shop", "mod.lua",
        "game.add_listener('craft', function(event) return event.times ~= 3 end)\n"
        "game.add_listener('item_use', function(event)\n"
        "  local held = event.player:get_inventory()\n"
        "  print(event.block, world.get_inventory(event.place), event.player:get_selected())\n"
        "  world.set(3, 0, 3, 'crate')\n"
        "  local crate = world.get_inventory({ 3, 0, 3 }, 'main')\n"
        "  local recipe = game.get_recipes { input = 'gem' }[1]\n"
        "  print(crate:add('gem', 99), crate:move_to(held, 'gem', 20), held:remove('gem', 4))\n"
        "  print(game.craft(held, recipe, 3), game.craft(held, recipe.id, 9, crate))\n"
        "  local carried = world.drop_item({ 9, 0, 9 }, 'clod'):get_inventory()\n"
        "  event.player:wear_tool()\n"
        "  print(held:move_to(carried, 'pick'), carried:list()[1].wear, #crate:list())\n"
        "  print(crate:count('ore'), crate:get_slot_limit(), "
        "world.describe_item('drill').tool.level)\n"
        "  held:add('absent')\n"
        "end, { item = 'pick' })");
    mod_fixture_open(&mod);
    const fixture self = {mod.world, .sim = mod.sim};
    give_items(mod.player, (item_stack){"pick", 1, 5});
    select_named_item(self, mod.player, "pick");
    assert_rejected(mod.player, "too far away", COMMAND_USE_ITEM,
                    .aim = {KARST_HIT_BLOCK, {40, -1, 0}});
    assert_accepted(mod.player, COMMAND_USE_ITEM, .aim = {KARST_HIT_BLOCK, {1, -1, 0}, {1, 0, 0}});
    const char expected[] = "grass nil pick 1 5\n32 20 4\n0 8\n1 6 3\n8 4 2\n";
    assert_memory_equal(mod.output, expected, sizeof expected - 1);
    assert_non_null(strstr(mod.output, "mod.lua:14:"));
    mod_fixture_close(&mod);
}

// ---- Conservation ----

static const karst_box ARENA = {{2, -1, 2}, {4, 1, 4}};
static const karst_box AUDITED_BOX = {{0, -4, 0}, {9, 2, 9}};
static const char *const ITEM_NAMES[] = {"crate", "stone", "ore", "gem", "clod", "pick"};
enum { ITEM_COUNT = 6, ORE_INDEX = 2, GEM_INDEX, CLOD_INDEX };

typedef struct totals {
    int64_t counts[ITEM_COUNT];
} totals;

static void add_inventory(totals *totals, karst_world *world, inventory_ref inventory) {
    for (int item = 0; item < ITEM_COUNT; item++)
        totals->counts[item] += count_in(world, inventory, ITEM_NAMES[item]);
}

// An ore counts as its two gems, and a cell of ground as its clod.
static totals count_all_items(fixture self) {
    totals totals = {};
    FOR_BOX (cell, AUDITED_BOX) {
        const karst_contents contents = get_contents(self.world, cell);
        const char *name = karst_block_describe(self.world, contents.block)->name;
        totals.counts[CLOD_INDEX] += contents.buried;
        for (int item = 0; item <= ORE_INDEX; item++)
            totals.counts[item] += strcmp(name, ITEM_NAMES[item]) == 0;
        if (strcmp(name, "crate") == 0)
            add_inventory(&totals, self.world, refer_to_block(cell));
    }
    for (int index = 0; index < 2; index++)
        add_inventory(&totals, self.world, refer_to_player(self.players[index]));
    totals.counts[GEM_INDEX] += 2 * totals.counts[ORE_INDEX];
    totals.counts[ORE_INDEX] = 0;
    return totals;
}

static karst_cell pick_cell(random_stream *random) {
    const int x = random_next_int(random, ARENA.low.x, ARENA.high.x);
    const int y = random_next_int(random, 0, ARENA.high.y);
    return (karst_cell){x, y, random_next_int(random, ARENA.low.z, ARENA.high.z)};
}

typedef enum operation {
    OPERATION_PLACE,
    OPERATION_BREAK,
    OPERATION_DIG,
    OPERATION_FILL,
    OPERATION_PASTE,
    OPERATION_MOVE,
    OPERATION_STACK,
    OPERATION_UNDO,
    OPERATION_REDO,
    OPERATION_CRAFT,
    OPERATION_TRANSFER, // the remaining values too
    OPERATION_COUNT = OPERATION_TRANSFER + 6,
} operation;

// Returns whether it was accepted.
static bool try_operation(fixture self, operation operation, random_stream *random) {
    player *player = self.players[random_next_int(random, 0, 1)];
    const karst_cell cell = pick_cell(random), other = pick_cell(random);
    const char *item = ITEM_NAMES[random_next_int(random, 0, ITEM_COUNT - 1)];
    const karst_box box = {cell, {other.x, cell.y, cell.z}};
    const region_options region = {KARST_REGION_BLOCKS, .copy_count = 1,
                                   .offset = {0, other.y - cell.y, other.z - cell.z}};
    const inventory_ref sides[] = {refer_to_player(player), refer_to_block(cell)};
    const int side = random_next_int(random, 0, 2) / 2;
    int64_t count = random_next_int(random, 1, 9);
    select_named_item(self, player, operation == OPERATION_PLACE && count > 3 ? "crate" : item);
    switch (operation) {
    case OPERATION_PLACE:
        return try_command(player, nullptr, COMMAND_PLACE_BLOCK,
                           .placement = {cell, KARST_FACE_TOP, KARST_FACE_NORTH});
    case OPERATION_BREAK:
        return try_dig(self, player, COMMAND_BREAK_BLOCK, cell, 60, nullptr);
    case OPERATION_DIG:
        return try_dig(self, player, COMMAND_DIG_CELL, (karst_cell){cell.x, -1 - cell.y, cell.z}, 6,
                       nullptr);
    case OPERATION_FILL:
        return try_command(player, nullptr, COMMAND_FILL, .box = box);
    case OPERATION_PASTE:
        return (side || try_command(player, nullptr, COMMAND_COPY, .box = box, .region = region)) &&
               try_command(player, nullptr, COMMAND_PASTE, .paste = {other});
    case OPERATION_MOVE:
    case OPERATION_STACK:
        return try_command(player, nullptr,
                           operation == OPERATION_MOVE ? COMMAND_MOVE_REGION : COMMAND_STACK_REGION,
                           .box = box, .region = region);
    case OPERATION_UNDO:
    case OPERATION_REDO:
        bool ok = false;
        for (int64_t step = 0; step <= count / 3; step++)
            ok |= try_command(player, nullptr,
                              .type = operation == OPERATION_UNDO ? COMMAND_UNDO : COMMAND_REDO);
        return ok;
    case OPERATION_CRAFT:
        return items_craft(self.world, &(item_craft){sides[side], sides[!side], 0, 1}, &count,
                           nullptr) &&
               count > 0;
    default:
        return items_transfer(self.world, &(item_transfer){sides[side], sides[!side], item, count},
                              &count, nullptr) &&
               count > 0;
    }
}

typedef struct crash {
    temp_dir *directory;
    char source[32], copy[32];
    bool has_happened;
} crash;

// In the middle of an operation, lets the writer thread save whatever it may, and copies that.
static void simulate_crash(void *context, const karst_change *) {
    crash *crash = context;
    if (crash->has_happened)
        return;
    crash->has_happened = true;
    nanosleep(&(struct timespec){.tv_nsec = 300'000'000}, nullptr);
    karst_world *snapshot;
    assert_ok(
        try_open_world(crash->directory, crash->source, KARST_OPEN_READ_ONLY, &snapshot, &error) &&
        karst_world_backup(snapshot, temp_dir_get_path(crash->directory, crash->copy),
                           (karst_progress){}, &error));
    close_world(snapshot);
}

static void test_random_play_conserves_items(void **state) {
    enum { ROUND_COUNT = 6, ROUND_LENGTH = 500 };
    random_stream random = {(uint64_t)get_env_int("KARST_SEED", 1)};
    fixture self = open_fixture(state);
    for (int index = 0; index < 2 * ITEM_COUNT; index++) {
        item_stack stack = {.count = index / 2 == ITEM_COUNT - 1 ? 3 : 30};
        snprintf(stack.name, sizeof stack.name, "%s", ITEM_NAMES[index / 2]);
        give_items(self.players[index % 2], stack);
    }
    karst_context *simulation; // so that no player can undo the ground
    assert_ok(karst_context_open(&simulation, self.world, nullptr, &error));
    karst_world_set_context(self.world, simulation);
    sculpt_brush(self.world, (karst_brush){KARST_BRUSH_ADD, KARST_BRUSH_BOX, .at = {3.5, -2, 3.5},
                                           .radius = 2});
    karst_context_close(simulation);
    assert_ok(karst_world_save(self.world, &error));
    const totals expected = count_all_items(self);
    int accepted_counts[OPERATION_COUNT] = {};
    crash crash = {*state, .copy = "test.karst"};
    for (int round = 0; round < ROUND_COUNT; round++) {
        for (int step = 0; step < ROUND_LENGTH; step++) {
            const operation operation =
                (enum operation)random_next_int(&random, 0, OPERATION_COUNT - 1);
            accepted_counts[operation] += try_operation(self, operation, &random);
            const totals actual = count_all_items(self);
            for (int item = 0; item < ITEM_COUNT; item++)
                if (actual.counts[item] != expected.counts[item])
                    fail_msg("operation %d of round %d, step %d changed the total of %s by %d",
                             operation, round, step, ITEM_NAMES[item],
                             (int)(actual.counts[item] - expected.counts[item]));
        }
        memcpy(crash.source, crash.copy, sizeof crash.source);
        snprintf(crash.copy, sizeof crash.copy, "crash_%d.karst", round);
        crash.has_happened = false;
        karst_world_set_listener(self.world, (karst_listener){simulate_crash, &crash});
        for (int attempt = 0; !crash.has_happened; attempt++) { // there may be no crate
            const int any = random_next_int(&random, 0, OPERATION_CRAFT);
            try_operation(self, round % 2 && attempt < 200 ? OPERATION_TRANSFER : (operation)any,
                          &random);
        }
        close_fixture(self);
        self = open_simulation(open_existing_world(*state, crash.copy));
        const totals recovered = count_all_items(self);
        assert_memory_equal(&recovered, &expected, sizeof expected);
    }
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        assert_true(accepted_counts[operation] >= 5);
    close_fixture(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_record_keeps_wear_unknown_items_and_emptiness),
        temp_dir_test(test_transfer_and_craft_stop_at_the_slot_limit),
        temp_dir_test(test_vetoed_transfer_changes_neither_side),
        temp_dir_test(test_contents_are_part_of_the_cost),
        temp_dir_test(test_streamed_edit_charges_contents),
        temp_dir_test(test_rollback_refills_from_the_author),
        temp_dir_test(test_mining_needs_time_and_tool_level),
        temp_dir_test(test_held_button_digs_and_key_drops),
        temp_dir_test(test_mod_moves_crafts_and_uses_items),
        temp_dir_test(test_random_play_conserves_items),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

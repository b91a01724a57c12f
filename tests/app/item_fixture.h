// A pack with items, and the inventories of a test.
#pragma once

#include "sim/game_rules.h"
#include "sim/item_commands.h"
#include "support/world_file.h"

static const char ITEM_PACK[] =
    "pack.item { name = 'gem', tile = 'glass', stack_size = 8 }\n"
    "pack.item { name = 'clod', tile = 'dirt' }\n"
    "pack.item { name = 'pick', tile = 'log', tool = { type = 'pickaxe', durability = 1000000 } }\n"
    "pack.item { name = 'drill', tile = 'log',\n"
    "  tool = { type = 'pickaxe', level = 2, speed = 4, durability = 2 } }\n"
    "pack.block { name = 'crate', like = 'planks', hardness = 0, inventories = { main = 4 } }\n"
    "pack.block { name = 'ore', like = 'stone', hardness = 0.1, drops = { item = 'gem', count = 2 "
    "} }\n"
    "pack.block { name = 'lode', like = 'stone', hardness = 4, tool = 'pickaxe', tool_level = 2,\n"
    "  drops = { 'gem', { item = 'clod', chance = 0.5 } } }\n"
    "pack.material { name = 'rock', like = 'rock', hardness = 0.1, drops = 'clod' }\n"
    "pack.recipe { output = 'ore', inputs = { gem = 2 } }\n";

constexpr game_rules MINING_RULES = {.mining = true, .creative = true, .tools = true};

// Creates test.karst, which stores ITEM_PACK.
static inline void create_item_world(temp_dir *directory) {
    temp_dir_write_text(directory, "pack.lua", ITEM_PACK);
    karst_world *world;
    assert_ok(karst_world_open(&world,
                               &(karst_world_desc){temp_dir_get_path(directory, "test.karst"),
                                                   .terrain = "flat", .pack = directory->path,
                                                   .workers = KARST_NO_WORKERS},
                               &error));
    close_world(world);
}

static inline inventory_ref refer_to_player(player *player) {
    return (inventory_ref){INVENTORY_OF_PLAYER, .player = player};
}

static inline inventory_ref refer_to_block(karst_cell cell) {
    return (inventory_ref){INVENTORY_OF_BLOCK, .cell = cell};
}

static inline int64_t count_in(karst_world *world, inventory_ref inventory, const char *item) {
    int64_t count;
    assert_ok(items_count(world, &inventory, item, &count, &error));
    return count;
}

static inline int64_t count_held(player *player, const char *item) {
    return count_in(player->world, refer_to_player(player), item);
}

static inline void add_items(karst_world *world, inventory_ref inventory, item_stack stack) {
    int64_t count;
    assert_ok(items_add(world, &inventory, &stack, &count, &error));
    assert_int_equal(count, stack.count);
}

static inline void give_items(player *player, item_stack stack) {
    add_items(player->world, refer_to_player(player), stack);
}

// Reads and changes the inventories of players, blocks and entities, by item name. Each change is
// atomic in memory and on disk, and makes no undo step. To save one together with something else,
// such as the removal of a dropped item, enclose both in karst_batch_begin and karst_batch_end.
// Only the authoritative simulation makes changes; a guest's replica may read.
#pragma once

#include "sim/inventory_text.h"

typedef struct player player;

enum { ENTITY_SLOT_COUNT = 27 };

typedef enum inventory_owner : uint8_t {
    INVENTORY_OF_PLAYER,
    INVENTORY_OF_BLOCK,
    INVENTORY_OF_ENTITY,
} inventory_owner;

// Every call fails if the block no longer has that list, or the entity is gone.
typedef struct inventory_ref {
    inventory_owner owner;
    player *player; // valid until they leave
    karst_cell cell;
    char list[INVENTORY_LIST_NAME_SIZE]; // of a block; empty for its first
    uint64_t entity;
} inventory_ref;

// Returns the inventory `list` of `block`, its first if `list` is empty, or else nullptr.
const karst_inventory_info *block_find_inventory(const karst_world *world, karst_block block,
                                                 const char *list);

typedef struct item_listing {
    item_stack *stacks; // in slot order, without empty ones; the caller frees it
    size_t count;
    int slot_limit; // 0 for a player, who has none
} item_listing;

[[nodiscard]] bool items_list(karst_world *world, const inventory_ref *ref, item_listing *listing,
                              karst_error *error);

[[nodiscard]] bool items_count(karst_world *world, const inventory_ref *ref, const char *name,
                               int64_t *count, karst_error *error);

// Adds as much of `stack` as fits, and sets `added_count`. All of it fits in a player's inventory.
[[nodiscard]] bool items_add(karst_world *world, const inventory_ref *ref, const item_stack *stack,
                             int64_t *added_count, karst_error *error);

// Removes up to `count` of the item `name`, and sets `removed_count`.
[[nodiscard]] bool items_remove(karst_world *world, const inventory_ref *ref, const char *name,
                                int64_t count, int64_t *removed_count, karst_error *error);

typedef struct item_transfer {
    inventory_ref source, destination;
    const char *item;
    int64_t count; // the maximum; fewer move if `source` has fewer or `destination` fills up
    int32_t wear;  // if positive, only a stack with this wear moves
    // Who asked for it, or nullptr for a mod. The validator of their edit context, which enforces
    // roles, reach and protected areas, must accept the change of a block's inventory. A
    // server installs it only for a command whose traits have `accesses_cells`.
    const player *actor;
} item_transfer;

[[nodiscard]] bool items_transfer(karst_world *world, const item_transfer *transfer,
                                  int64_t *moved_count, karst_error *error);

typedef struct item_craft {
    inventory_ref source, destination; // of the inputs and of the output; they may be the same
    size_t recipe;                     // an index for karst_crafting_recipe_describe
    int64_t count;                     // how many times at most
    const player *actor;               // as in item_transfer
} item_craft;

// Sets `crafted_count` to how many times the inputs sufficed and the output fitted. The caller
// checks the recipe's station. sim_craft, in sim/item_commands.h, also asks the mods.
[[nodiscard]] bool items_craft(karst_world *world, const item_craft *craft, int64_t *crafted_count,
                               karst_error *error);

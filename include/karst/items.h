// What a world's packs define about items: tools, crafting recipes, and the hardness, drops and
// inventories of blocks and materials. The library only stores these; the host applies them.
//
// An item is named by a string: that of a block in its default state, or of a pack.item.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_ITEMS_H
#define KARST_ITEMS_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
    KARST_MAX_ITEMS = 4096,
    KARST_MAX_CRAFTING_RECIPES = 4096,
    KARST_MAX_RECIPE_INPUTS = 9,
    KARST_MAX_DROPS = 4,
    KARST_MAX_INVENTORIES = 4, // of one block
    KARST_MAX_INVENTORY_SLOTS = 128,
    KARST_MAX_ITEM_AMOUNT = 9999, // in a stack, a drop or a recipe
    KARST_DEFAULT_STACK_SIZE = 64,
};

// ---- Items that are not blocks --------------------------------------------------------------

typedef struct karst_tool_info {
    const char *type; // such as "pickaxe"; "" if the item is not a tool
    int level;
    int durability; // how many uses it lasts; 0 if it never wears
    double speed;   // divides the digging time of what its type suits
    double damage;
} karst_tool_info;

typedef struct karst_item_info {
    const char *name;
    const char *title; // "" if the pack gives none
    uint16_t tile;
    int stack_size; // how many fit in one slot of a block's inventory
    karst_tool_info tool;
} karst_item_info;

size_t karst_item_count(const karst_world *world);

// Returns NULL if `index` is out of range.
const karst_item_info *karst_item_describe(const karst_world *world, size_t index);

// Returns false if no pack.item has `name`.
bool karst_item_find(const karst_world *world, const char *name, size_t *index);

// ---- Properties of blocks and materials -----------------------------------------------------

typedef struct karst_drop {
    const char *item;
    int count;
    double chance;           // above 0, and up to 1
    const char *key, *value; // a state property that the block must have; both "" for any state
} karst_drop;

typedef struct karst_inventory_info {
    const char *name;
    int slot_count;
} karst_inventory_info;

typedef struct karst_item_properties {
    double hardness;  // seconds of digging by hand; negative if it cannot be dug
    const char *tool; // the type of tool that digs it faster, or ""
    int tool_level;   // if above 0, it drops nothing without a `tool` of this level
    bool has_drops;   // otherwise a block drops itself, and a material nothing
    bool falls;       // the block becomes an entity when it loses its support
    size_t drop_count, inventory_count;
    karst_drop drops[KARST_MAX_DROPS];
    karst_inventory_info inventories[KARST_MAX_INVENTORIES];
} karst_item_properties;

// Both return the defaults for what no pack has given properties, and for an invalid id.
const karst_item_properties *karst_block_get_properties(const karst_world *world,
                                                        karst_block block);
const karst_item_properties *karst_material_get_properties(const karst_world *world,
                                                           karst_material material);

// ---- Crafting recipes -----------------------------------------------------------------------

typedef struct karst_item_amount {
    const char *item;
    int count;
} karst_item_amount;

typedef struct karst_crafting_recipe {
    karst_item_amount output;
    size_t input_count;
    karst_item_amount inputs[KARST_MAX_RECIPE_INPUTS]; // in strcmp order
    const char *station;                               // where it is crafted; "" for anywhere
    double seconds;                                    // that a station takes
} karst_crafting_recipe;

// Recipes are indexed in order of definition.
size_t karst_crafting_recipe_count(const karst_world *world);

// Returns NULL if `index` is out of range.
const karst_crafting_recipe *karst_crafting_recipe_describe(const karst_world *world, size_t index);

#ifdef __cplusplus
}
#endif
#endif

// Items: blocks in their default state, and those that packs define with pack.item.
#pragma once

#include "karst.h"
#include "sim/block_names.h"

enum { ITEM_NAME_SIZE = BLOCK_NAME_SIZE };

// Local to a process. A block's id is also its item's, and KARST_AIR is no item.
typedef uint32_t item_id;

constexpr item_id FIRST_PACK_ITEM = 1 << 16;

typedef struct item_stack {
    char name[ITEM_NAME_SIZE];
    int64_t count;
    int32_t wear; // the uses that one of them has had; the others are new
} item_stack;

// A block's `name` may have any state. Fails for air, and for a name that `world` lacks.
bool item_find(karst_world *world, const char *name, item_id *item, karst_error *error);

// Returns air unless `item` is a block.
static inline karst_block item_get_block(item_id item) {
    return item < FIRST_PACK_ITEM ? (karst_block)item : KARST_AIR;
}

// Returns nullptr unless `item` is a pack.item.
const karst_item_info *item_get_info(const karst_world *world, item_id item);

// Returns nullptr unless `item` is a tool.
const karst_tool_info *item_get_tool(const karst_world *world, item_id item);

const char *item_get_name(const karst_world *world, item_id item);

// Returns how many of `item` fit in a slot of a block's or an entity's inventory.
int item_get_stack_size(const karst_world *world, item_id item);

void item_format_title(const karst_world *world, item_id item, char title[ITEM_NAME_SIZE]);

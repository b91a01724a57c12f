// Items in slot order, with their counts: a player's, or a copy of a block's or an entity's.
#pragma once

#include "shared/array.h"
#include "sim/items.h"

// An item has several slots if they are full, or if more than one of it is worn.
typedef struct inventory_slot {
    item_id item;
    int32_t wear; // of the one on top; the others are new
    int64_t count;
} inventory_slot;

// The zero value is empty. It pins the blocks that it lists.
typedef struct inventory {
    inventory_slot *slots;
    int slot_count;
    int selected_slot; // 0 if there is none
    int slot_limit;    // if it is not 0, a slot also holds at most its item's stack size
    int *sorted_slots; // indices, by item and then ascending
    size_t capacity;
    ARRAY(item_stack) unknown; // what the world does not define; each occupies a slot
} inventory;

void inventory_free(inventory *inventory);

// Replaces the contents of `copy`, and reuses its memory.
[[nodiscard]] bool inventory_copy(inventory *copy, const inventory *source, karst_error *error);

void inventory_swap(inventory *first, inventory *second);

// Returns the first slot of `item`, or -1.
int inventory_find(const inventory *inventory, item_id item);

// Sets `slot` to the first of `item`, which is appended if it has none.
[[nodiscard]] bool inventory_find_or_add(inventory *inventory, karst_world *world, item_id item,
                                         int *slot, karst_error *error);

int64_t inventory_count(const inventory *inventory, item_id item);

// Adds as much of `stack` as fits, its worn item first. `added_count` may be null. After a failure,
// part of it may have been added.
[[nodiscard]] bool inventory_add(inventory *inventory, karst_world *world, inventory_slot stack,
                                 int64_t *added_count, karst_error *error);

// As inventory_add, by name. A name that `world` lacks goes to `unknown`.
[[nodiscard]] bool inventory_add_named(inventory *inventory, karst_world *world,
                                       const item_stack *stack, karst_error *error);

// Appends a slot for `stack` whatever the limit, as inventory_add_named would for an unknown name.
[[nodiscard]] bool inventory_restore(inventory *inventory, karst_world *world,
                                     const item_stack *stack, karst_error *error);

// Removes `count` items from `slot`, its worn one first.
void inventory_remove_from_slot(inventory *inventory, int slot, int64_t count);

// Removes up to `count` of `item`, whatever their wear, and returns how many.
int64_t inventory_remove(inventory *inventory, item_id item, int64_t count);

// Removes from both inventories what they have in common, where wear must match too.
void inventory_cancel(inventory *first, inventory *second);

// Adds all that `source` holds to `destination`, which has no slot limit.
[[nodiscard]] bool inventory_merge(inventory *destination, karst_world *world,
                                   const inventory *source, karst_error *error);

// Removes the empty slots, except those of blocks in an inventory with no slot limit.
void inventory_remove_spent_slots(inventory *inventory);

// Returns the slot `offset` after the selected one, wrapping at either end.
int inventory_get_relative_slot(const inventory *inventory, int offset);

// Returns an empty slot of air if `slot` is out of range.
static inline inventory_slot inventory_get_slot(const inventory *inventory, int slot) {
    return slot < inventory->slot_count ? inventory->slots[slot] : (inventory_slot){};
}

static inline inventory_slot inventory_get_selected(const inventory *inventory) {
    return inventory_get_slot(inventory, inventory->selected_slot);
}

// Returns air unless the selected item is a block.
static inline karst_block inventory_get_selected_block(const inventory *inventory) {
    return item_get_block(inventory_get_selected(inventory).item);
}

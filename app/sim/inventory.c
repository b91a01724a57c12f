#include "sim/inventory.h"

#include "common/failure.h"

#include <inttypes.h>
#include <string.h>

// Of one item, so that no sum of counts overflows.
constexpr int64_t MAX_ITEM_TOTAL = INT64_MAX / 4;

constexpr int MAX_SLOT_COUNT = UINT16_MAX + 1; // commands index slots in 16 bits

static bool fail_memory(karst_error *error) {
    return failure(error, KARST_ERROR_MEMORY, "no memory for an inventory");
}

static int64_t min_count(int64_t first, int64_t second) { return first < second ? first : second; }

void inventory_free(inventory *inventory) {
    heap_free(inventory->slots);
    heap_free(inventory->sorted_slots);
    array_free(&inventory->unknown);
    *inventory = (struct inventory){};
}

static bool reserve_slots(inventory *inventory, size_t count, karst_error *error) {
    if (count <= inventory->capacity)
        return true;
    size_t capacity = inventory->capacity, sorted_capacity = capacity;
    inventory->slots =
        array_grow(nullptr, inventory->slots, &capacity, count, sizeof *inventory->slots);
    inventory->sorted_slots =
        array_grow(nullptr, inventory->sorted_slots, &sorted_capacity, count, sizeof(int));
    // The growth depends on the size of an element.
    inventory->capacity = capacity < sorted_capacity ? capacity : sorted_capacity;
    return inventory->capacity >= count || fail_memory(error);
}

bool inventory_copy(inventory *copy, const inventory *source, karst_error *error) {
    if (!reserve_slots(copy, (size_t)source->slot_count, error))
        return false;
    if (source->unknown.count && !array_reserve(&copy->unknown, source->unknown.count))
        return fail_memory(error);
    copy->slot_count = source->slot_count;
    copy->selected_slot = source->selected_slot;
    copy->slot_limit = source->slot_limit;
    copy->unknown.count = source->unknown.count;
    for (int slot = 0; slot < source->slot_count; slot++) {
        copy->slots[slot] = source->slots[slot];
        copy->sorted_slots[slot] = source->sorted_slots[slot];
    }
    for (size_t index = 0; index < source->unknown.count; index++)
        copy->unknown.items[index] = source->unknown.items[index];
    return true;
}

void inventory_swap(inventory *first, inventory *second) {
    const inventory previous = *first;
    *first = *second;
    *second = previous;
}

// Returns how many slots have an id below `item`.
static int count_preceding_slots(const inventory *inventory, item_id item) {
    int low = 0, high = inventory->slot_count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (inventory->slots[inventory->sorted_slots[middle]].item < item)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Returns the slot at `rank` in `sorted_slots` if it holds `item`, and otherwise nullptr.
static inventory_slot *get_ranked_slot(const inventory *inventory, int rank, item_id item) {
    inventory_slot *slot =
        rank < inventory->slot_count ? &inventory->slots[inventory->sorted_slots[rank]] : nullptr;
    return slot && slot->item == item ? slot : nullptr;
}

// `break` does not leave it.
#define FOR_ITEM_SLOTS(slot, inventory, item)                                                      \
    for (int slot##_rank = count_preceding_slots(inventory, item),                                 \
             slot##_end = count_preceding_slots(inventory, (item) + 1);                            \
         slot##_rank < slot##_end; slot##_rank++)                                                  \
        for (inventory_slot *slot = get_ranked_slot(inventory, slot##_rank, item); slot;           \
             slot = nullptr)

int inventory_find(const inventory *inventory, item_id item) {
    const inventory_slot *slot =
        get_ranked_slot(inventory, count_preceding_slots(inventory, item), item);
    return slot ? (int)(slot - inventory->slots) : -1;
}

int64_t inventory_count(const inventory *inventory, item_id item) {
    int64_t count = 0;
    FOR_ITEM_SLOTS (slot, inventory, item)
        count += slot->count;
    return count;
}

static bool append_slot(inventory *inventory, karst_world *world, inventory_slot slot,
                        karst_error *error) {
    if (inventory->slot_count == MAX_SLOT_COUNT)
        return failure(error, KARST_ERROR_LIMIT, "an inventory has at most %d slots",
                       MAX_SLOT_COUNT);
    if (!reserve_slots(inventory, (size_t)inventory->slot_count + 1, error))
        return false;
    karst_block_pin(world, item_get_block(slot.item));
    const int rank = count_preceding_slots(inventory, slot.item + 1);
    int *position = inventory->sorted_slots + rank;
    memmove(position + 1, position, (size_t)(inventory->slot_count - rank) * sizeof *position);
    *position = inventory->slot_count;
    inventory->slots[inventory->slot_count++] = slot;
    return true;
}

bool inventory_find_or_add(inventory *inventory, karst_world *world, item_id item, int *slot,
                           karst_error *error) {
    if (inventory_find(inventory, item) < 0 &&
        !append_slot(inventory, world, (inventory_slot){.item = item}, error))
        return false;
    *slot = inventory_find(inventory, item);
    return true;
}

static bool check_total(int64_t count, int64_t added_count, const char *name, karst_error *error) {
    return added_count <= MAX_ITEM_TOTAL - count ||
           failure(error, KARST_ERROR_LIMIT, "an inventory holds at most %" PRId64 " of '%s'",
                   MAX_ITEM_TOTAL, name);
}

// Moves what fits from `stack` to `slot`, which has at most one worn item.
static void fill_slot(inventory_slot *slot, inventory_slot *stack, int64_t stack_size) {
    const int64_t count = min_count(stack->count, stack_size - slot->count);
    if (count <= 0 || (slot->wear && stack->wear))
        return;
    slot->count += count;
    slot->wear += stack->wear;
    stack->count -= count;
    stack->wear = 0;
}

static bool has_free_slot(const inventory *inventory) {
    return !inventory->slot_limit ||
           inventory->slot_count + (int)inventory->unknown.count < inventory->slot_limit;
}

bool inventory_add(inventory *inventory, karst_world *world, inventory_slot stack,
                   int64_t *added_count, karst_error *error) {
    const int64_t count = stack.count;
    if (!check_total(inventory_count(inventory, stack.item), count,
                     item_get_name(world, stack.item), error))
        return false;
    const int64_t stack_size =
        inventory->slot_limit ? item_get_stack_size(world, stack.item) : MAX_ITEM_TOTAL;
    FOR_ITEM_SLOTS (slot, inventory, stack.item)
        fill_slot(slot, &stack, stack_size);
    while (stack.count > 0 && has_free_slot(inventory)) {
        inventory_slot slot = {.item = stack.item};
        fill_slot(&slot, &stack, stack_size);
        if (!append_slot(inventory, world, slot, error))
            return false;
    }
    if (added_count)
        *added_count = count - stack.count;
    return true;
}

static bool add_unknown(inventory *inventory, const item_stack *stack, karst_error *error) {
    if (stack->count == 0)
        return true;
    if (!array_reserve(&inventory->unknown, inventory->unknown.count + 1))
        return fail_memory(error);
    inventory->unknown.items[inventory->unknown.count++] = *stack;
    return true;
}

// Sets `item` to air if `world` lacks `name`. That also covers a lack of block ids.
static bool resolve_name(karst_world *world, const char *name, item_id *item, karst_error *error) {
    karst_error cause;
    if (item_find(world, name, item, &cause))
        return true;
    *item = KARST_AIR;
    return cause.status != KARST_ERROR_MEMORY || fail_memory(error);
}

bool inventory_add_named(inventory *inventory, karst_world *world, const item_stack *stack,
                         karst_error *error) {
    inventory_slot slot = {.wear = stack->wear, .count = stack->count};
    return resolve_name(world, stack->name, &slot.item, error) &&
           (slot.item ? inventory_add(inventory, world, slot, nullptr, error)
                      : add_unknown(inventory, stack, error));
}

bool inventory_restore(inventory *inventory, karst_world *world, const item_stack *stack,
                       karst_error *error) {
    inventory_slot slot = {.wear = stack->wear, .count = stack->count};
    if (!resolve_name(world, stack->name, &slot.item, error))
        return false;
    if (!slot.item)
        return add_unknown(inventory, stack, error);
    slot.count = min_count(slot.count, MAX_ITEM_TOTAL - inventory_count(inventory, slot.item));
    return append_slot(inventory, world, slot, error);
}

void inventory_remove_from_slot(inventory *inventory, int slot, int64_t count) {
    inventory->slots[slot].count -= count;
    if (count > 0)
        inventory->slots[slot].wear = 0;
}

int64_t inventory_remove(inventory *inventory, item_id item, int64_t count) {
    int64_t removed_count = 0;
    FOR_ITEM_SLOTS (slot, inventory, item) {
        const int64_t part = min_count(count - removed_count, slot->count);
        inventory_remove_from_slot(inventory, (int)(slot - inventory->slots), part);
        removed_count += part;
    }
    return removed_count;
}

// Each stack is given by its count and its wear.
static void cancel_stacks(int64_t *count, int32_t *wear, int64_t *other_count,
                          int32_t *other_wear) {
    int64_t common_count = min_count(*count - (*wear > 0), *other_count - (*other_wear > 0));
    if (*wear > 0 && *wear == *other_wear) {
        *wear = *other_wear = 0;
        common_count++;
    }
    *count -= common_count;
    *other_count -= common_count;
}

void inventory_cancel(inventory *first, inventory *second) {
    for (int index = 0; index < first->slot_count; index++) {
        inventory_slot *slot = &first->slots[index];
        FOR_ITEM_SLOTS (other, second, slot->item)
            cancel_stacks(&slot->count, &slot->wear, &other->count, &other->wear);
    }
    for (size_t index = 0; index < first->unknown.count; index++) {
        item_stack *stack = &first->unknown.items[index];
        for (size_t other_index = 0; other_index < second->unknown.count; other_index++) {
            item_stack *other = &second->unknown.items[other_index];
            if (strcmp(stack->name, other->name) == 0)
                cancel_stacks(&stack->count, &stack->wear, &other->count, &other->wear);
        }
    }
}

bool inventory_merge(inventory *destination, karst_world *world, const inventory *source,
                     karst_error *error) {
    for (int slot = 0; slot < source->slot_count; slot++)
        if (!inventory_add(destination, world, source->slots[slot], nullptr, error))
            return false;
    for (size_t index = 0; index < source->unknown.count; index++)
        if (!add_unknown(destination, &source->unknown.items[index], error))
            return false;
    return true;
}

static void remove_slot(inventory *inventory, int removed) {
    int kept_count = 0;
    for (int rank = 0; rank < inventory->slot_count; rank++) {
        const int slot = inventory->sorted_slots[rank];
        if (slot != removed)
            inventory->sorted_slots[kept_count++] = slot - (slot > removed);
    }
    inventory->slot_count--;
    memmove(&inventory->slots[removed], &inventory->slots[removed + 1],
            (size_t)(inventory->slot_count - removed) * sizeof *inventory->slots);
    if (inventory->selected_slot > removed ||
        (inventory->selected_slot == inventory->slot_count && inventory->slot_count > 0))
        inventory->selected_slot--;
}

void inventory_remove_spent_slots(inventory *inventory) {
    for (int slot = inventory->slot_count; slot-- > 0;)
        if (inventory->slots[slot].count == 0 &&
            (inventory->slot_limit || !item_get_block(inventory->slots[slot].item)))
            remove_slot(inventory, slot);
}

int inventory_get_relative_slot(const inventory *inventory, int offset) {
    const int count = inventory->slot_count;
    return count ? ((inventory->selected_slot + offset) % count + count) % count : 0;
}

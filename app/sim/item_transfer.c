#include "sim/item_transfer.h"

#include "common/failure.h"
#include "karst.h"
#include "sim/container.h"
#include "sim/player.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ENTITY_LIST "main"

// ---- Loading and storing ----

// A copy of an inventory, which replaces the original only if the whole operation succeeds.
typedef struct working_copy {
    inventory_ref ref; // its `list` is never empty
    inventory changed, original;
} working_copy;

const karst_inventory_info *block_find_inventory(const karst_world *world, karst_block block,
                                                 const char *list) {
    const karst_item_properties *properties = karst_block_get_properties(world, block);
    for (size_t index = 0; index < properties->inventory_count; index++)
        if (!*list || strcmp(list, properties->inventories[index].name) == 0)
            return &properties->inventories[index];
    return nullptr;
}

static bool resolve_block_list(karst_world *world, inventory_ref *ref, int *slot_limit,
                               karst_error *error) {
    karst_contents contents;
    if (!karst_get(world, ref->cell, &contents, error))
        return false;
    const karst_inventory_info *list = block_find_inventory(world, contents.block, ref->list);
    if (list) {
        snprintf(ref->list, sizeof ref->list, "%s", list->name);
        *slot_limit = list->slot_count;
        return true;
    }
    return failure(error, KARST_ERROR_ARGUMENT, "the %s at %d,%d,%d has no inventory%s%s",
                   karst_block_describe(world, contents.block)->base_name, ref->cell.x, ref->cell.y,
                   ref->cell.z, *ref->list ? " called " : "", ref->list);
}

// The caller frees `owned`, which holds `metadata` unless that is an entity's.
static bool read_metadata(karst_world *world, const inventory_ref *ref, karst_bytes *metadata,
                          karst_bytes *owned, karst_error *error) {
    *owned = (karst_bytes){};
    if (ref->owner == INVENTORY_OF_BLOCK) {
        const bool ok = karst_get_metadata(world, ref->cell, owned, error);
        *metadata = *owned;
        return ok;
    }
    karst_entity_info info;
    if (!karst_entity_describe(world, ref->entity, &info))
        return failure(error, KARST_ERROR_ARGUMENT, "entity %" PRIu64 " is removed or not loaded",
                       ref->entity);
    *metadata = info.slots[KARST_ENTITY_INVENTORY];
    return true;
}

// Free `copy` even after a failure.
static bool load_copy(karst_world *world, const inventory_ref *ref, working_copy *copy,
                      karst_error *error) {
    *copy = (working_copy){.ref = *ref};
    if (ref->owner == INVENTORY_OF_PLAYER)
        return inventory_copy(&copy->changed, &ref->player->inventory, error);
    if (ref->owner == INVENTORY_OF_ENTITY) {
        memcpy(copy->ref.list, ENTITY_LIST, sizeof ENTITY_LIST);
        copy->original.slot_limit = ENTITY_SLOT_COUNT;
    } else if (!resolve_block_list(world, &copy->ref, &copy->original.slot_limit, error)) {
        return false;
    }
    karst_bytes metadata, owned;
    const bool ok = read_metadata(world, ref, &metadata, &owned, error) &&
                    container_read_list(world, metadata, copy->ref.list, &copy->original, error) &&
                    inventory_copy(&copy->changed, &copy->original, error);
    karst_bytes_free(owned);
    return ok;
}

static void free_copy(working_copy *copy) {
    inventory_free(&copy->changed);
    inventory_free(&copy->original);
}

static karst_validator get_validator(karst_world *world, const player *actor) {
    if (!actor)
        return (karst_validator){};
    karst_context *previous = karst_world_set_context(world, actor->context);
    const karst_validator validator = karst_world_set_validator(world, (karst_validator){});
    karst_world_set_validator(world, validator);
    karst_world_set_context(world, previous);
    return validator;
}

static bool write_container(karst_world *world, const inventory_ref *ref, const inventory *contents,
                            const player *actor, karst_error *error) {
    void *storage = malloc(KARST_MAX_METADATA_BYTES);
    karst_bytes metadata, owned = {}, changed;
    const bool ok =
        (storage || failure(error, KARST_ERROR_MEMORY, "no memory to save an inventory")) &&
        read_metadata(world, ref, &metadata, &owned, error) &&
        container_write_list(world, metadata, ref->list, contents, storage, &changed, error) &&
        (ref->owner == INVENTORY_OF_BLOCK
             ? container_set_metadata(world, ref->cell, changed, get_validator(world, actor), error)
             : karst_entity_set_slot(world, ref->entity, KARST_ENTITY_INVENTORY, changed, error));
    karst_bytes_free(owned);
    free(storage);
    return ok;
}

static bool store_copy(karst_world *world, working_copy *copy, const player *actor,
                       karst_error *error) {
    if (copy->ref.owner != INVENTORY_OF_PLAYER)
        return write_container(world, &copy->ref, &copy->changed, actor, error);
    return player_exchange_inventory(copy->ref.player, &copy->changed, error);
}

// Only a lack of memory can make it fail.
static void revert_copy(karst_world *world, working_copy *copy) {
    if (copy->ref.owner == INVENTORY_OF_PLAYER)
        player_revert_inventory(copy->ref.player, &copy->changed);
    else
        (void)write_container(world, &copy->ref, &copy->original, nullptr, nullptr);
}

// ---- One inventory ----

bool items_list(karst_world *world, const inventory_ref *ref, item_listing *listing,
                karst_error *error) {
    working_copy copy;
    const inventory *contents = &copy.changed;
    item_stack *stacks = nullptr;
    const bool ok = load_copy(world, ref, &copy, error) &&
                    ((stacks = calloc((size_t)contents->slot_count + 1, sizeof *stacks)) ||
                     failure(error, KARST_ERROR_MEMORY, "no memory to list an inventory"));
    *listing = (item_listing){stacks, .slot_limit = contents->slot_limit};
    for (int index = 0; ok && index < contents->slot_count; index++) {
        const inventory_slot slot = contents->slots[index];
        if (slot.count == 0)
            continue;
        item_stack *stack = &stacks[listing->count++];
        *stack = (item_stack){.count = slot.count, .wear = slot.wear};
        snprintf(stack->name, sizeof stack->name, "%s", item_get_name(world, slot.item));
    }
    free_copy(&copy);
    return ok;
}

bool items_count(karst_world *world, const inventory_ref *ref, const char *name, int64_t *count,
                 karst_error *error) {
    working_copy copy;
    item_id item;
    const bool ok = load_copy(world, ref, &copy, error) && item_find(world, name, &item, error);
    *count = ok ? inventory_count(&copy.changed, item) : 0;
    free_copy(&copy);
    return ok;
}

static bool check_count(int64_t count, karst_error *error) {
    return count >= 0 ||
           failure(error, KARST_ERROR_ARGUMENT, "a count of items cannot be %" PRId64, count);
}

bool items_add(karst_world *world, const inventory_ref *ref, const item_stack *stack,
               int64_t *added_count, karst_error *error) {
    working_copy copy;
    inventory_slot slot = {.wear = stack->wear, .count = stack->count};
    const bool ok =
        load_copy(world, ref, &copy, error) && check_count(slot.count, error) &&
        item_find(world, stack->name, &slot.item, error) &&
        (slot.wear >= 0 || failure(error, KARST_ERROR_ARGUMENT, "the wear is negative")) &&
        inventory_add(&copy.changed, world, slot, added_count, error) &&
        (*added_count == 0 || store_copy(world, &copy, nullptr, error));
    if (!ok)
        *added_count = 0;
    free_copy(&copy);
    return ok;
}

bool items_remove(karst_world *world, const inventory_ref *ref, const char *name, int64_t count,
                  int64_t *removed_count, karst_error *error) {
    working_copy copy;
    item_id item;
    const bool ok = load_copy(world, ref, &copy, error) && check_count(count, error) &&
                    item_find(world, name, &item, error) &&
                    ((*removed_count = inventory_remove(&copy.changed, item, count)) == 0 ||
                     store_copy(world, &copy, nullptr, error));
    if (!ok)
        *removed_count = 0;
    free_copy(&copy);
    return ok;
}

// ---- Two inventories ----

typedef struct exchange {
    working_copy source, other;
    inventory *destination; // that of `source` if both references are to one inventory
} exchange;

static bool are_refs_equal(const inventory_ref *first, const inventory_ref *second) {
    if (first->owner != second->owner)
        return false;
    if (first->owner == INVENTORY_OF_BLOCK)
        return memcmp(&first->cell, &second->cell, sizeof first->cell) == 0 &&
               strcmp(first->list, second->list) == 0;
    return first->owner == INVENTORY_OF_PLAYER ? first->player == second->player
                                               : first->entity == second->entity;
}

static bool begin_exchange(karst_world *world, exchange *exchange, const inventory_ref *source,
                           const inventory_ref *destination, karst_error *error) {
    *exchange = (struct exchange){};
    const bool ok = load_copy(world, source, &exchange->source, error) &&
                    load_copy(world, destination, &exchange->other, error);
    exchange->destination = are_refs_equal(&exchange->source.ref, &exchange->other.ref)
                                ? &exchange->source.changed
                                : &exchange->other.changed;
    return ok;
}

static bool commit_exchange(karst_world *world, exchange *exchange, const player *actor,
                            karst_error *error) {
    working_copy *first = &exchange->source, *second = &exchange->other;
    if (exchange->destination == &first->changed)
        return store_copy(world, first, actor, error);
    if (second->ref.owner == INVENTORY_OF_BLOCK) { // the part that a validator may veto goes first
        first = &exchange->other;
        second = &exchange->source;
    }
    karst_batch_begin(world);
    bool ok = store_copy(world, first, actor, error);
    if (ok && !(ok = store_copy(world, second, actor, error)))
        revert_copy(world, first);
    karst_batch_end(world);
    return ok;
}

// Commits unless `ok` is false or `count` is 0, and frees `exchange`.
static bool end_exchange(karst_world *world, exchange *exchange, bool ok, const player *actor,
                         int64_t *count, karst_error *error) {
    ok = ok && (*count == 0 || commit_exchange(world, exchange, actor, error));
    if (!ok)
        *count = 0;
    free_copy(&exchange->source);
    free_copy(&exchange->other);
    return ok;
}

bool items_transfer(karst_world *world, const item_transfer *transfer, int64_t *moved_count,
                    karst_error *error) {
    exchange exchange;
    inventory *source = &exchange.source.changed;
    item_id item;
    *moved_count = 0;
    bool ok = begin_exchange(world, &exchange, &transfer->source, &transfer->destination, error) &&
              check_count(transfer->count, error) && item_find(world, transfer->item, &item, error);
    for (int index = 0; ok && exchange.destination != source && index < source->slot_count;
         index++) {
        inventory_slot stack = source->slots[index];
        if (stack.item != item || (transfer->wear > 0 && stack.wear != transfer->wear))
            continue;
        if (stack.count > transfer->count - *moved_count)
            stack.count = transfer->count - *moved_count;
        int64_t added_count = 0;
        ok = inventory_add(exchange.destination, world, stack, &added_count, error);
        inventory_remove_from_slot(source, index, added_count);
        *moved_count += added_count;
    }
    return end_exchange(world, &exchange, ok, transfer->actor, moved_count, error);
}

// Applies `recipe` `count` times to the two inventories, which may be the same. Sets `fits` to
// false if the output does not.
static bool apply_recipe(karst_world *world, const karst_crafting_recipe *recipe, int64_t count,
                         inventory *source, inventory *destination, bool *fits,
                         karst_error *error) {
    item_id item;
    for (size_t index = 0; index < recipe->input_count; index++) {
        if (!item_find(world, recipe->inputs[index].item, &item, error))
            return false;
        inventory_remove(source, item, count * recipe->inputs[index].count);
    }
    inventory_remove_spent_slots(source);
    const int64_t output_count = count * recipe->output.count;
    int64_t added_count = 0;
    const bool ok = item_find(world, recipe->output.item, &item, error) &&
                    inventory_add(destination, world, (inventory_slot){item, .count = output_count},
                                  &added_count, error);
    *fits = added_count == output_count;
    return ok;
}

// Lowers `count` to how many times `source` has the inputs of `recipe`.
static bool limit_by_inputs(karst_world *world, const karst_crafting_recipe *recipe,
                            const inventory *source, int64_t *count, karst_error *error) {
    for (size_t index = 0; index < recipe->input_count; index++) {
        item_id item;
        if (!item_find(world, recipe->inputs[index].item, &item, error))
            return false;
        const int64_t available = inventory_count(source, item) / recipe->inputs[index].count;
        *count = available < *count ? available : *count;
    }
    return true;
}

// Lowers `count` until the output fits, by bisection. It changes nothing in `exchange`.
static bool limit_by_space(karst_world *world, const karst_crafting_recipe *recipe,
                           const exchange *exchange, int64_t *count, karst_error *error) {
    inventory source = {}, other = {};
    inventory *destination = exchange->destination == &exchange->source.changed ? &source : &other;
    bool ok = true, fits;
    for (int64_t fitting_count = 0, tried = *count; ok && fitting_count < *count;
         tried = (fitting_count + *count + 1) / 2) {
        ok = inventory_copy(&source, &exchange->source.changed, error) &&
             inventory_copy(&other, &exchange->other.changed, error) &&
             apply_recipe(world, recipe, tried, &source, destination, &fits, error);
        if (ok && fits)
            fitting_count = tried;
        else
            *count = tried - 1;
    }
    inventory_free(&source);
    inventory_free(&other);
    return ok;
}

bool items_craft(karst_world *world, const item_craft *craft, int64_t *crafted_count,
                 karst_error *error) {
    constexpr int64_t MAX_CRAFT_COUNT = INT32_MAX; // so that no product of counts overflows
    const karst_crafting_recipe *recipe = karst_crafting_recipe_describe(world, craft->recipe);
    exchange exchange;
    inventory *source = &exchange.source.changed;
    *crafted_count = craft->count < MAX_CRAFT_COUNT ? craft->count : MAX_CRAFT_COUNT;
    const bool ok =
        begin_exchange(world, &exchange, &craft->source, &craft->destination, error) &&
        (recipe || failure(error, KARST_ERROR_ARGUMENT, "there is no recipe %zu", craft->recipe)) &&
        check_count(craft->count, error) &&
        limit_by_inputs(world, recipe, source, crafted_count, error) &&
        limit_by_space(world, recipe, &exchange, crafted_count, error) &&
        apply_recipe(world, recipe, *crafted_count, source, exchange.destination, &(bool){}, error);
    return end_exchange(world, &exchange, ok, craft->actor, crafted_count, error);
}

#include "sim/drops.h"

#include "common/failure.h"
#include "sim/step_tag.h"

#include <string.h>
#include <xxhash.h>

static_assert(KARST_MAX_DROPS <= TAG_CELL_SHIFT - TAG_DROPS_SHIFT, "each drop has a bit");

const karst_item_properties *target_get_properties(const karst_world *world, mined_target target) {
    return target.block ? karst_block_get_properties(world, target.block)
                        : karst_material_get_properties(world, target.material);
}

// Returns nullptr unless `slot` holds a tool of the type that `properties` names.
static const karst_tool_info *get_suited_tool(const karst_world *world,
                                              const karst_item_properties *properties,
                                              inventory_slot slot) {
    const karst_tool_info *tool = item_get_tool(world, slot.item);
    return tool && slot.count > 0 && strcmp(tool->type, properties->tool) == 0 ? tool : nullptr;
}

double target_get_dig_seconds(const karst_world *world, mined_target target, inventory_slot slot) {
    const karst_item_properties *properties = target_get_properties(world, target);
    const karst_tool_info *tool = get_suited_tool(world, properties, slot);
    return properties->hardness / (tool ? tool->speed : 1);
}

static bool is_drop_given(uint64_t tag, size_t index) {
    return tag >> (TAG_DROPS_SHIFT + index) & 1;
}

static uint64_t hash_drops(const karst_item_properties *properties, uint64_t tag) {
    uint64_t hash = 0;
    for (size_t index = 0; index < properties->drop_count; index++) {
        const karst_drop *drop = &properties->drops[index];
        if (is_drop_given(tag, index))
            hash =
                XXH3_64bits_withSeed(drop->item, strlen(drop->item), hash + (uint64_t)drop->count);
    }
    return hash >> TAG_HASH_SHIFT;
}

static bool roll_chance(double chance, uint64_t salt, const uint64_t *seed) {
    return chance == 1 ||
           (seed && (double)XXH3_64bits_withSeed(&salt, sizeof salt, *seed) < chance * 0x1p64);
}

uint64_t drops_roll(const karst_world *world, mined_target target, karst_cell cell,
                    inventory_slot slot, const uint64_t *seed) {
    const karst_item_properties *properties = target_get_properties(world, target);
    const karst_tool_info *tool = get_suited_tool(world, properties, slot);
    const bool has_level = (tool ? tool->level : 0) >= properties->tool_level;
    if (target.block && has_level && !properties->has_drops)
        return 0;
    uint64_t tag = (target.block ? TAG_MINES_BLOCK : TAG_MINES_GROUND) | step_tag_from_cell(cell);
    for (size_t index = 0; has_level && index < properties->drop_count; index++) {
        const karst_drop *drop = &properties->drops[index];
        const uint64_t bit = UINT64_C(1) << (TAG_DROPS_SHIFT + index);
        if ((!*drop->key || block_has_state(world, target.block, drop->key, drop->value)) &&
            roll_chance(drop->chance, tag | bit, seed))
            tag |= bit;
    }
    return tag | hash_drops(properties, tag) << TAG_HASH_SHIFT;
}

bool drops_collect(karst_world *world, mined_target target, uint64_t tag, inventory *drops,
                   karst_error *error) {
    const karst_item_properties *properties = target_get_properties(world, target);
    if (hash_drops(properties, tag) != tag >> TAG_HASH_SHIFT)
        return failure(error, KARST_ERROR_ARGUMENT,
                       "a pack has changed the drops since that was mined");
    const int item_count = karst_block_describe(world, target.block)->item_count;
    for (size_t index = 0; index < properties->drop_count; index++) {
        const karst_drop *drop = &properties->drops[index];
        inventory_slot stack = {.count = (int64_t)drop->count * (item_count > 1 ? item_count : 1)};
        if (is_drop_given(tag, index) && !(item_find(world, drop->item, &stack.item, error) &&
                                           inventory_add(drops, world, stack, nullptr, error)))
            return false;
    }
    return true;
}

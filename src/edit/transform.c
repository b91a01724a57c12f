#include "edit/transform.h"

#include "grid/block_name.h"

// Whether `name` spells the states of `variant` as a Luanti import does: only those of the
// stand-in, without defaults. Minecraft and its mods list every state, under keys of their own.
static bool omits_defaults(const block_variant *variant, const block_name *name) {
    if (!variant_is_foreign(variant))
        return true;
    if (strncmp(name->base, "minecraft:", strlen("minecraft:")) == 0)
        return false;
    const karst_shape_desc *shape = def_get_shape(variant->def);
    for (const name_state *state = name->states; state < name->states + name->count; state++) {
        const int index = shape_find_property(shape, state->key);
        if (index < 0 ? strcmp(state->key, "type") != 0
                      : strcmp(state->value, shape->properties[index].values[0]) == 0)
            return false;
    }
    return true;
}

// Sets in `name` the states of the stand-in that change from `variant` to `state`. Without
// `is_abbreviated`, that is needed only if an incomplete name lacks one that is surely Minecraft's.
static void update_omitted_states(block_name *name, bool is_abbreviated,
                                  const block_variant *variant, block_state state) {
    if (!is_abbreviated && variant->def->shape != KARST_SHAPE_STAIRS &&
        variant->def->shape != KARST_SHAPE_DOOR)
        return;
    const karst_shape_desc *shape = def_get_shape(variant->def);
    for (size_t index = 0; index < shape->property_count; index++) {
        const karst_property_desc *property = &shape->properties[index];
        const int value = state.values[index];
        if (value == variant->state.values[index])
            continue;
        if (is_abbreviated)
            block_name_set(name, property->name, value ? property->values[value] : nullptr);
        else if (!block_name_get(name, property->name)[0])
            block_name_set(name, property->name, property->values[value]);
    }
}

// Returns the text of `variant` itself if no state changes, which preserves its spelling.
static const char *transform_name(const block_variant *variant, block_state state,
                                  grid_transform transform, char transformed[LONG_NAME_SIZE]) {
    block_name name;
    block_name_split(&name, variant->text);
    const bool is_abbreviated = omits_defaults(variant, &name);
    char values[MAX_NAME_STATES][STATE_WORD_SIZE];
    bool changed = !state_values_equal(state, variant->state);
    for (int index = 0; index < name.count; index++) {
        const name_state old = name.states[index];
        name_state *new = &name.states[index];
        new->key = transform_state_key(old.key, transform);
        new->value = transform_state_value(old.key, old.value, transform, values[index]);
        changed |= strcmp(new->key, old.key) != 0 || strcmp(new->value, old.value) != 0;
    }
    update_omitted_states(&name, is_abbreviated, variant, state);
    block_name_join(&name, transformed);
    return changed ? transformed : variant->text;
}

bool transform_block(block_table *blocks, karst_block block, grid_transform transform,
                     karst_block *transformed, karst_error *error) {
    const block_variant *variant = block_table_get_variant(blocks, block);
    const block_state state =
        state_transform(def_get_shape(variant->def), variant->state, transform);
    if (variant->info.stand_in == block)
        return block_table_intern_state(blocks, variant->def, state, transformed, error);
    char name[LONG_NAME_SIZE];
    return block_table_intern_name(blocks, transform_name(variant, state, transform, name),
                                   variant->def, state, transformed, error);
}

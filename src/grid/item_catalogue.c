#include "grid/item_catalogue.h"

#include "base/result.h"

#include <string.h>

bool item_catalogue_put(item_catalogue *catalogue, heap *heap, const karst_item_info *item,
                        karst_error *error) {
    if (!catalogue->items.value_size)
        catalogue->items = hash_table_make_map(heap, HASH_STRING_KEYS, sizeof *item);
    if (catalogue->items.count == KARST_MAX_ITEMS && !item_catalogue_find(catalogue, item->name))
        return fail(error, KARST_ERROR_LIMIT, "a world holds at most %d items", KARST_MAX_ITEMS);
    return hash_table_put(&catalogue->items, item->name, item) || fail_memory(error);
}

static bool is_superseded(const recipe_def *old, const karst_crafting_recipe *added) {
    const karst_crafting_recipe *recipe = &old->recipe;
    if (strcmp(recipe->output.item, added->output.item) != 0)
        return false;
    bool is_equal =
        recipe->input_count == added->input_count && strcmp(recipe->station, added->station) == 0;
    for (size_t index = 0; is_equal && index < added->input_count; index++)
        is_equal = recipe->inputs[index].count == added->inputs[index].count &&
                   strcmp(recipe->inputs[index].item, added->inputs[index].item) == 0;
    return is_equal || old->is_stored;
}

bool item_catalogue_add_recipe(item_catalogue *catalogue, heap *heap, const recipe_def *added,
                               karst_error *error) {
    buffer *recipes = &catalogue->recipes;
    recipes->heap = heap;
    size_t count = added->is_stored ? BUFFER_COUNT(recipe_def, *recipes) : 0;
    if (!added->is_stored)
        FOR_BUFFER (const recipe_def, old, *recipes)
            if (!is_superseded(old, &added->recipe))
                BUFFER_ITEMS(recipe_def, *recipes)[count++] = *old;
    if (count == KARST_MAX_CRAFTING_RECIPES)
        return fail(error, KARST_ERROR_LIMIT, "a world holds at most %d crafting recipes",
                    KARST_MAX_CRAFTING_RECIPES);
    buffer_truncate(recipes, count * sizeof *added);
    buffer_append(recipes, added, sizeof *added);
    return !recipes->failed || fail_memory(error);
}

void item_catalogue_free(item_catalogue *catalogue) {
    hash_table_free(&catalogue->items);
    buffer_free(&catalogue->recipes);
}

const karst_item_properties *item_properties_or_default(const karst_item_properties *properties,
                                                        karst_shape shape) {
    static const karst_item_properties solid = {.hardness = 1, .tool = ""}, fragile = {.tool = ""};
    if (properties)
        return properties;
    return shape == KARST_SHAPE_PLANT || shape == KARST_SHAPE_TORCH || shape == KARST_SHAPE_WATER
               ? &fragile
               : &solid;
}

// The items and crafting recipes that packs define. Their strings belong to the enclosing content.
#pragma once

#include "base/hash_table.h"
#include "karst.h"

typedef struct recipe_def {
    karst_crafting_recipe recipe;
    bool is_stored; // it comes from the world, and not from a pack that has run since it opened
} recipe_def;

// The zero value is empty.
typedef struct item_catalogue {
    hash_table items; // from a name to its karst_item_info
    buffer recipes;   // recipe_def
} item_catalogue;

// Returns nullptr if no item is called `name`.
static inline const karst_item_info *item_catalogue_find(const item_catalogue *catalogue,
                                                         const char *name) {
    return hash_table_find_value(&catalogue->items, name);
}

// Adds `item`, or replaces the one of the same name.
[[nodiscard]] bool item_catalogue_put(item_catalogue *catalogue, heap *heap,
                                      const karst_item_info *item, karst_error *error);

// Unless `added` is stored, it replaces an equal recipe and every stored one with its output, so
// that running a changed pack leaves no stale recipe.
[[nodiscard]] bool item_catalogue_add_recipe(item_catalogue *catalogue, heap *heap,
                                             const recipe_def *added, karst_error *error);

void item_catalogue_free(item_catalogue *catalogue);

// Returns `properties`, or the defaults for a block of `shape` if it is null.
const karst_item_properties *item_properties_or_default(const karst_item_properties *properties,
                                                        karst_shape shape);

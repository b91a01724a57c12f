// The public calls of karst/items.h.
#include "world/world.h"

static const item_catalogue *get_catalogue(const karst_world *world) {
    return &world->definition.content.items;
}

size_t karst_item_count(const karst_world *world) { return get_catalogue(world)->items.count; }

const karst_item_info *karst_item_describe(const karst_world *world, size_t index) {
    return index < karst_item_count(world)
               ? hash_table_get_value(&get_catalogue(world)->items, index)
               : nullptr;
}

bool karst_item_find(const karst_world *world, const char *name, size_t *index) {
    const uint32_t found = hash_table_find(&get_catalogue(world)->items, name);
    if (found != HASH_NOT_FOUND)
        *index = found;
    return found != HASH_NOT_FOUND;
}

const karst_item_properties *karst_block_get_properties(const karst_world *world,
                                                        karst_block block) {
    const block_variant *variant = block_table_get_variant(world->definition.blocks, block);
    const block_def *def = variant ? variant->def : nullptr;
    return item_properties_or_default(def ? def->properties : nullptr,
                                      def ? def->shape : KARST_SHAPE_NONE);
}

const karst_item_properties *karst_material_get_properties(const karst_world *world,
                                                           karst_material material) {
    const content *content = &world->definition.content;
    return item_properties_or_default(
        material < content->material_count ? content->materials[material].properties : nullptr,
        KARST_SHAPE_CUBE);
}

size_t karst_crafting_recipe_count(const karst_world *world) {
    return BUFFER_COUNT(recipe_def, get_catalogue(world)->recipes);
}

const karst_crafting_recipe *karst_crafting_recipe_describe(const karst_world *world,
                                                            size_t index) {
    return index < karst_crafting_recipe_count(world)
               ? &BUFFER_ITEMS(recipe_def, get_catalogue(world)->recipes)[index].recipe
               : nullptr;
}

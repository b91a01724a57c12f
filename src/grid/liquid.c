#include "grid/liquid.h"

// Its address identifies a shape as the first member of a liquid_def.
static const karst_property_desc level_property = {
    .name = "level", .values = {"8", "7", "6", "5", "4", "3", "2", "1"}};

liquid_def *def_make_liquid(block_def *def, content *content, karst_error *error) {
    liquid_def *liquid = content_allocate(content, sizeof *liquid, error);
    if (!liquid)
        return nullptr;
    liquid->shape = (karst_shape_desc){
        .properties = &level_property,
        .property_count = 1,
        .base = {.invisible = true, .passable = true, .watertight = true, .replaceable = true}};
    def_set_preset(def, content, KARST_SHAPE_CUSTOM);
    def->shape_desc = &liquid->shape;
    return liquid;
}

const liquid_def *def_get_liquid(const block_def *def) {
    const karst_shape_desc *shape = def_get_shape(def);
    return shape->properties == &level_property ? (const liquid_def *)shape : nullptr;
}

const char *liquid_find_product(const block_def *def, const block_def *other) {
    const liquid_def *liquid = def_get_liquid(def);
    for (int index = 0; index < liquid->reaction_count; index++)
        if (strcmp(liquid->reactions[index].other, other->name) == 0)
            return liquid->reactions[index].product;
    return nullptr;
}

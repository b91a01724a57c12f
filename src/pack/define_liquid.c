// The fields of pack.liquid that pack.block lacks.
#include "grid/liquid.h"
#include "pack/loader.h"

#include <stdio.h>
#include <stdlib.h>

static int read_integer(const fields *call, const char *field, int max, int fallback) {
    if (!field_is_set(call, field))
        return fallback;
    field_push(call, field);
    return field_pop_integer(call, field, 1, max);
}

static bool is_fluid(const block_def *def) {
    return def->shape == KARST_SHAPE_WATER || def_get_liquid(def);
}

static int compare_reactions(const void *first, const void *second) {
    return strcmp(((const liquid_reaction *)first)->other,
                  ((const liquid_reaction *)second)->other);
}

static void read_reactions(const fields *call, const char *name, liquid_def *liquid) {
    lua_State *lua = call->lua;
    const content *content = get_loader(lua)->content;
    if (!field_is_set(call, "reactions"))
        return;
    if (field_push(call, "reactions") != LUA_TTABLE)
        field_fail_on_value(call, "reactions", "a table such as { water = 'stone' }");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const char *other_name = get_c_string(lua, -2), *product_name = get_c_string(lua, -1);
        if (!other_name || !product_name)
            field_fail(call, "reactions", "expected names, as in { water = 'stone' }");
        const block_def *other = content_find_block(content, other_name);
        const block_def *product = content_find_block(content, product_name);
        if (!other || !is_fluid(other) || strcmp(other_name, name) == 0)
            field_fail(call, "reactions", "'%s' is neither water nor another liquid defined so far",
                       other_name);
        if (!product || is_fluid(product) || def_get_shape(product)->base.replaceable)
            field_fail(call, "reactions", "'%s' is not a solid block defined so far", product_name);
        if (liquid->reaction_count == MAX_LIQUID_REACTIONS)
            field_fail(call, "reactions", "expected at most %d", MAX_LIQUID_REACTIONS);
        liquid_reaction *reaction = &liquid->reactions[liquid->reaction_count++];
        snprintf(reaction->other, NAME_SIZE, "%s", other->name);
        snprintf(reaction->product, NAME_SIZE, "%s", product->name);
    }
    // The order of a table's keys varies between runs.
    qsort(liquid->reactions, (size_t)liquid->reaction_count, sizeof *liquid->reactions,
          compare_reactions);
}

void loader_read_liquid(const fields *call, block_def *block) {
    loader *loader = get_loader(call->lua);
    const block_def *replaced = content_find_block(loader->content, block->name);
    if (replaced && !replaced->overridable && !def_get_liquid(replaced))
        field_fail(call, "name", "a block that is not a liquid of a pack has that name");
    liquid_def *liquid = def_make_liquid(block, loader->content, &loader->cause);
    loader_check(call, "name", liquid);
    liquid->range = read_integer(call, "range", MAX_LIQUID_RANGE, MAX_LIQUID_RANGE);
    liquid->viscosity = read_integer(call, "viscosity", MAX_LIQUID_VISCOSITY, 1);
    read_reactions(call, block->name, liquid);
}

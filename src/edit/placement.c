#include "edit/placement.h"

#include "base/result.h"
#include "grid/state_condition.h"

// A block in a cell, whose state need not have an id yet.
typedef struct located_block {
    int3 cell;
    const block_def *def; // nullptr for air
    block_state state;
} located_block;

karst_cell_block *planner_find_cell(const planner *planner, int3 cell) {
    for (size_t index = 0; index < planner->plan->count; index++)
        if (int3_equal(planner->plan->cells[index].cell, cell))
            return &planner->plan->cells[index];
    return nullptr;
}

// Reads `cell` as the plan leaves it. A cell outside the world is air.
static bool read_variant(const planner *planner, int3 cell, const block_variant **variant) {
    const karst_cell_block *planned = planner_find_cell(planner, cell);
    karst_block block = planned ? planned->block : KARST_AIR;
    if (!planned && box_contains(get_world_bounds(), cell) &&
        !planner->read_block(planner->context, cell, &block, planner->error))
        return false;
    *variant = block_table_get_variant(planner->blocks, block);
    return true;
}

static bool read_located(const planner *planner, int3 cell, located_block *block) {
    const block_variant *variant;
    if (!read_variant(planner, cell, &variant))
        return false;
    *block = (located_block){cell, variant->def, variant->state};
    return true;
}

bool plan_cell(const planner *planner, int3 cell, karst_block block) {
    karst_block_plan *plan = planner->plan;
    karst_cell_block *planned = planner_find_cell(planner, cell);
    if (!planned && plan->count == KARST_MAX_PLAN_CELLS)
        return fail(planner->error, KARST_ERROR_LIMIT,
                    "the block's rules change more than %d cells", KARST_MAX_PLAN_CELLS);
    *(planned ? planned : &plan->cells[plan->count++]) = (karst_cell_block){cell, block};
    return validate_cell(cell, planner->error);
}

static bool plan_state(const planner *planner, const located_block *block) {
    karst_block id;
    return block_table_intern_state(planner->blocks, block->def, block->state, &id,
                                    planner->error) &&
           plan_cell(planner, block->cell, id);
}

// ---- Blocks that span cells -----------------------------------------------------------------

typedef struct part_list {
    located_block parts[KARST_MAX_BLOCK_CELLS];
    int count;
} part_list;

// Lists `block` itself, and then the other cells that it spans.
static part_list list_parts(const located_block *block) {
    part_list list = {{*block}, 1};
    const karst_shape_desc *shape = def_get_shape(block->def);
    const int span = shape_find_span(shape);
    const int3 origin = int3_subtract(block->cell, state_get_offset(shape, block->state));
    for (int value = 0; span >= 0 && value < property_count_values(&shape->properties[span]);
         value++) {
        located_block part = *block;
        part.state.values[span] = (uint8_t)value;
        part.cell = int3_add(origin, state_get_offset(shape, part.state));
        if (value != block->state.values[span])
            list.parts[list.count++] = part;
    }
    return list;
}

// As list_parts, but with the blocks that the cells hold, and without those that are no such part.
static bool read_parts(const planner *planner, const located_block *block, part_list *list) {
    const part_list expected = list_parts(block);
    *list = (part_list){{*block}, 1};
    for (int index = 1; index < expected.count; index++) {
        located_block actual;
        if (!read_located(planner, expected.parts[index].cell, &actual))
            return false;
        const part_list siblings = list_parts(&actual);
        for (int sibling = 1; sibling < siblings.count; sibling++)
            if (int3_equal(siblings.parts[sibling].cell, block->cell) &&
                siblings.count == expected.count)
                list->parts[list->count++] = actual;
    }
    return true;
}

// Returns whether `existing` is `part` with a tint of its own, which the caller has set separately.
static bool is_retinted_part(const located_block *existing, const located_block *part) {
    return existing->def == part->def && state_values_equal(existing->state, part->state) &&
           existing->state.tinted && !part->state.tinted;
}

bool plan_whole_block(const planner *planner, int3 cell, karst_block block) {
    const block_variant *variant = block_table_get_variant(planner->blocks, block);
    if (!plan_cell(planner, cell, block))
        return false;
    const part_list list = list_parts(&(located_block){cell, variant->def, variant->state});
    for (int index = 1; index < list.count; index++) {
        const located_block *part = &list.parts[index];
        located_block existing;
        if (!read_located(planner, part->cell, &existing) ||
            (!is_retinted_part(&existing, part) && !plan_state(planner, part)))
            return false;
    }
    planner->plan->own_count = planner->plan->count;
    return true;
}

// ---- Rules ----------------------------------------------------------------------------------

bool defs_share_group(const block_def *a, const block_def *b) {
    const char *group = def_get_shape(a)->group, *other = def_get_shape(b)->group;
    return group && other && strcmp(group, other) == 0;
}

// Sets `neighbour` to a block that the `side` and `neighbour` of `rule` select, or to air. Both are
// written for a `block` that faces north.
static bool find_neighbour(const planner *planner, const located_block *block,
                           const karst_rule_desc *rule, located_block *neighbour) {
    const karst_shape_desc *shape = def_get_shape(block->def);
    const grid_transform rotation = state_get_rotation(shape, block->state),
                         inverse = {.quarter_turns = 4 - rotation.quarter_turns};
    const condition_variables variables = {
        .own_shape = shape, .own_state = state_transform(shape, block->state, inverse)};
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        if (!(rule->side >> face & 1))
            continue;
        const int3 step = transform_vector(get_face_normal(face), rotation);
        if (!read_located(planner, int3_add(block->cell, step), neighbour))
            return false;
        const karst_shape_desc *other = def_get_shape(neighbour->def);
        if (defs_share_group(block->def, neighbour->def) &&
            state_matches(other, state_transform(other, neighbour->state, inverse), rule->neighbour,
                          &variables))
            return true;
    }
    *neighbour = (located_block){};
    return true;
}

static bool apply_rules(const planner *planner, located_block *block, const karst_rule_desc *rules,
                        size_t count, const condition_variables *variables) {
    const karst_shape_desc *shape = def_get_shape(block->def);
    for (size_t index = 0; index < count; index++) {
        const karst_rule_desc *rule = &rules[index];
        located_block neighbour;
        if (!state_matches(shape, block->state, rule->when, variables))
            continue;
        if (!find_neighbour(planner, block, rule, &neighbour))
            return false;
        if (rule->side && !neighbour.def)
            continue;
        if (rule->error)
            return fail(planner->error, KARST_ERROR_ARGUMENT, "%s", rule->error);
        state_assign(shape, &block->state, rule->set, variables);
    }
    return true;
}

static bool apply_connections(const planner *planner, located_block *block) {
    const karst_shape_desc *shape = def_get_shape(block->def);
    return apply_rules(planner, block, shape->connections, shape->connection_count, nullptr);
}

// A foreign block is left as it is, because a change of state would lose its name.
static bool update_neighbour(const planner *planner, int3 cell, const block_def *changed) {
    const block_variant *variant;
    if (!read_variant(planner, cell, &variant))
        return false;
    if (planner_find_cell(planner, cell) || !defs_share_group(changed, variant->def) ||
        block_table_get_variant(planner->blocks, variant->info.stand_in) != variant)
        return true;
    located_block block = {cell, variant->def, variant->state};
    part_list list;
    if (!read_parts(planner, &block, &list) || !apply_connections(planner, &block))
        return false;
    if (state_values_equal(block.state, variant->state))
        return true;
    for (located_block *part = list.parts; part < list.parts + list.count; part++) {
        for (size_t index = 0; part->def == block.def && index < KARST_MAX_PROPERTIES; index++)
            if (block.state.values[index] != variant->state.values[index])
                part->state.values[index] = block.state.values[index];
        if (!plan_state(planner, part))
            return false;
    }
    return true;
}

// Ends the plan's own cells, in which a block of `changed` was placed or removed.
static bool update_neighbours(const planner *planner, const block_def *changed) {
    karst_block_plan *plan = planner->plan;
    plan->own_count = plan->count;
    for (size_t index = 0; def_get_shape(changed)->group && index < plan->own_count; index++)
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            if (!update_neighbour(planner, int3_add(plan->cells[index].cell, get_face_normal(face)),
                                  changed))
                return false;
    return true;
}

bool planner_connect_block(const planner *planner, int3 cell, karst_block *block) {
    const block_variant *variant;
    if (!read_variant(planner, cell, &variant))
        return false;
    located_block located = {cell, variant->def, variant->state};
    if (block_table_get_variant(planner->blocks, variant->info.stand_in) != variant ||
        variant->info.cell_count > 1 || !def_get_shape(variant->def)->connection_count)
        return true;
    return apply_connections(planner, &located) &&
           block_table_intern_state(planner->blocks, located.def, located.state, block,
                                    planner->error);
}

bool plan_connections(const planner *planner) {
    karst_block_plan *plan = planner->plan;
    plan->own_count = plan->count;
    for (karst_cell_block *item = plan->cells; item < plan->cells + plan->own_count; item++) {
        karst_block changed = item->block;
        if (!planner_connect_block(planner, item->cell, &item->block) ||
            (changed == KARST_AIR &&
             !planner->read_block(planner->context, item->cell, &changed, planner->error)))
            return false;
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            if (!update_neighbour(planner, int3_add(item->cell, get_face_normal(face)),
                                  block_table_get_variant(planner->blocks, changed)->def))
                return false;
    }
    return true;
}

// ---- Placing --------------------------------------------------------------------------------

static condition_variables describe_click(const karst_placement_desc *desc) {
    const karst_point look = desc->look;
    const karst_face heading = fabs(look.x) > fabs(look.z) ? KARST_FACE_WEST + (look.x > 0)
                                                           : KARST_FACE_NORTH + (look.z > 0);
    const int3 right =
        transform_vector(get_face_normal(heading), (grid_transform){.quarter_turns = 1});
    const bool is_right = right.x * (desc->point.x - desc->cell.x - 0.5) +
                              right.z * (desc->point.z - desc->cell.z - 0.5) >
                          0;
    const bool is_top =
        desc->face / 2 == 1 ? desc->face == KARST_FACE_BOTTOM : desc->point.y - desc->cell.y > 0.5;
    static const char *const axes[KARST_FACE_COUNT] = {"x", "x", "y", "y", "z", "z"};
    return (condition_variables){.click = {[CLICK_FACE] = face_names[desc->face],
                                           [CLICK_AXIS] = axes[desc->face],
                                           [CLICK_LOOK] = face_names[heading],
                                           [CLICK_BACK] = face_names[heading ^ 1],
                                           [CLICK_HALF] = is_top ? "top" : "bottom",
                                           [CLICK_SIDE] = is_right ? "right" : "left"}};
}

// Plans the merge of `item` into the block at `cell`, if a rule allows that from one of `faces`.
static bool plan_merge(const planner *planner, const block_variant *item, int3 cell,
                       unsigned faces) {
    located_block block;
    if (!read_located(planner, cell, &block))
        return false;
    if (block.def != item->def || block.state.tinted != item->state.tinted ||
        (block.state.tinted &&
         memcmp(&block.state.tint, &item->state.tint, sizeof block.state.tint) != 0))
        return true;
    const karst_shape_desc *shape = def_get_shape(block.def);
    const grid_transform rotation = state_get_rotation(shape, block.state);
    for (size_t index = 0; index < shape->merge_count; index++) {
        const karst_rule_desc *rule = &shape->merges[index];
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            if (rule->side >> face & 1 && faces >> transform_face(face, rotation) & 1 &&
                state_matches(shape, block.state, rule->when, nullptr)) {
                state_assign(shape, &block.state, rule->set, nullptr);
                return plan_state(planner, &block);
            }
    }
    return true;
}

static bool check_vacancy(const planner *planner, int3 cell) {
    const block_variant *variant;
    return read_variant(planner, cell, &variant) &&
           (variant_is_vacant(variant) ||
            fail(planner->error, KARST_ERROR_ARGUMENT, "there is no room there"));
}

static bool orient_block(const planner *planner, const karst_placement_desc *desc,
                         located_block *block) {
    static const karst_rule_desc default_rule = {.set = "facing=@look,axis=@axis,half=@half"};
    const karst_shape_desc *shape = def_get_shape(block->def);
    const condition_variables variables = describe_click(desc);
    if (!apply_rules(planner, block, shape->placement_count ? shape->placement : &default_rule,
                     shape->placement_count ? shape->placement_count : 1, &variables))
        return false;
    const int span = shape_find_span(shape);
    if (span >= 0)
        block->state.values[span] = 0;
    return apply_connections(planner, block);
}

bool plan_placement(const planner *planner, const karst_placement_desc *desc) {
    const block_variant *item = block_table_get_variant(planner->blocks, desc->block);
    const int3 clicked = int3_subtract(desc->cell, get_face_normal(desc->face));
    if (!plan_merge(planner, item, clicked, 1U << desc->face) ||
        (!planner->plan->count && !plan_merge(planner, item, desc->cell, ~0U)))
        return false;
    if (planner->plan->count)
        return update_neighbours(planner, item->def);

    located_block block = {desc->cell, item->def, item->state};
    if (!orient_block(planner, desc, &block))
        return false;
    const part_list list = list_parts(&block);
    for (const located_block *part = list.parts; part < list.parts + list.count; part++)
        if (!check_vacancy(planner, part->cell) || !plan_state(planner, part))
            return false;
    return update_neighbours(planner, item->def);
}

// ---- Removing and using ---------------------------------------------------------------------

bool plan_removed_parts(const planner *planner, int3 cell) {
    located_block block;
    part_list list;
    if (!read_located(planner, cell, &block) || !read_parts(planner, &block, &list))
        return false;
    for (int index = 0; index < list.count; index++)
        if (!plan_cell(planner, list.parts[index].cell, KARST_AIR))
            return false;
    return true;
}

bool plan_removal(const planner *planner, int3 cell) {
    const block_variant *variant;
    return read_variant(planner, cell, &variant) && plan_removed_parts(planner, cell) &&
           update_neighbours(planner, variant->def);
}

// Sets `key` to `value` in every cell of `block`.
static bool plan_value(const planner *planner, const located_block *block, const char *key,
                       const char *value) {
    part_list list;
    if (!read_parts(planner, block, &list))
        return false;
    for (located_block *part = list.parts; part < list.parts + list.count; part++)
        if (state_set_value(def_get_shape(part->def), &part->state, key, value) &&
            !plan_state(planner, part))
            return false;
    return true;
}

bool plan_use(const planner *planner, int3 cell) {
    located_block block;
    if (!read_located(planner, cell, &block))
        return false;
    const karst_shape_desc *shape = def_get_shape(block.def);
    if (!shape->use)
        return (block.def && block.def->usable) ||
               fail(planner->error, KARST_ERROR_ARGUMENT, "there is nothing to use there");
    const int index = shape_find_property(shape, shape->use);
    const karst_property_desc *property = &shape->properties[index];
    const char *value =
        property->values[(block.state.values[index] + 1) % property_count_values(property)];
    if (!plan_value(planner, &block, shape->use, value))
        return false;
    planner->plan->own_count = planner->plan->count;
    for (size_t rule_index = 0; rule_index < shape->use_with_count; rule_index++) {
        const karst_rule_desc *rule = &shape->use_with[rule_index];
        located_block neighbour;
        if (state_matches(shape, block.state, rule->when, nullptr) &&
            !(find_neighbour(planner, &block, rule, &neighbour) &&
              (!neighbour.def || plan_value(planner, &neighbour, shape->use, value))))
            return false;
    }
    return true;
}

// The public calls that define blocks and apply their rules.
#include "edit/symmetry.h"
#include "world/editor/change.h"
#include "world/world.h"

const karst_shape_desc *karst_block_describe_shape(const karst_world *world, karst_block block) {
    const block_variant *variant = block_table_get_variant(world->definition.blocks, block);
    return variant && variant->def ? def_get_shape(variant->def) : nullptr;
}

bool karst_block_define(karst_world *world, const karst_block_definition *definition,
                        karst_block *block, karst_error *error) {
    return storage_check_writable(&world->storage, error) &&
           definition_add_block(&world->definition, &world->storage, definition, block, error);
}

static bool read_block(void *world, int3 cell, karst_block *block, karst_error *error) {
    karst_contents contents = {};
    const bool ok = karst_get(world, cell, &contents, error);
    *block = contents.block;
    return ok;
}

static planner begin_plan(karst_world *world, karst_block_plan *plan, karst_error *error) {
    plan->count = plan->own_count = 0;
    return (planner){world->definition.blocks, read_block, world, plan, error};
}

bool karst_plan_placement(karst_world *world, const karst_placement_desc *desc,
                          karst_block_plan *plan, karst_error *error) {
    const planner planner = begin_plan(world, plan, error);
    if (desc->block == KARST_AIR)
        return fail(error, KARST_ERROR_ARGUMENT, "air cannot be placed");
    if ((unsigned)desc->face >= KARST_FACE_COUNT)
        return fail(error, KARST_ERROR_ARGUMENT, "there is no face %d", (int)desc->face);
    return world_check_block(world, desc->block, error) && validate_cell(desc->cell, error) &&
           validate_point(desc->point, "the clicked point", error) &&
           validate_point(desc->look, "the view direction", error) &&
           plan_placement(&planner, desc);
}

bool karst_plan_removal(karst_world *world, karst_cell cell, karst_block_plan *plan,
                        karst_error *error) {
    const planner planner = begin_plan(world, plan, error);
    return validate_cell(cell, error) && plan_removal(&planner, cell);
}

bool karst_plan_add_symmetry(karst_world *world, const karst_symmetry *symmetry,
                             karst_block_plan *plan, karst_error *error) {
    if (plan->own_count == 0 || plan->own_count > KARST_MAX_PLAN_CELLS)
        return fail(error, KARST_ERROR_ARGUMENT, "a plan has 1 to %d cells of its own, not %zu",
                    KARST_MAX_PLAN_CELLS, plan->own_count);
    for (size_t index = 0; index < plan->own_count; index++)
        if (!world_check_block(world, plan->cells[index].block, error))
            return false;
    if (symmetry->kind == KARST_SYMMETRY_NONE)
        return true;
    karst_block_plan extended;
    const planner planner = begin_plan(world, &extended, error);
    if (!plan_symmetry(&planner, symmetry, plan))
        return false;
    *plan = extended;
    return true;
}

bool karst_plan_use(karst_world *world, karst_cell cell, karst_block_plan *plan,
                    karst_error *error) {
    const planner planner = begin_plan(world, plan, error);
    return validate_cell(cell, error) && plan_use(&planner, cell);
}

static bool apply_plan(karst_world *world, const karst_block_plan *plan, bool carves, int headroom,
                       karst_error *error) {
    if (plan->count == 0 || plan->count > KARST_MAX_PLAN_CELLS)
        return fail(error, KARST_ERROR_ARGUMENT, "a plan has 1 to %d cells, not %zu",
                    KARST_MAX_PLAN_CELLS, plan->count);
    edit edit = {.kind = EDIT_PLAN,
                 .box = {plan->cells->cell, plan->cells->cell},
                 .carves = carves,
                 .plan = plan};
    for (const karst_cell_block *item = plan->cells; item < plan->cells + plan->count; item++) {
        if (!validate_cell(item->cell, error) || !world_check_block(world, item->block, error))
            return false;
        for (const karst_cell_block *earlier = plan->cells; earlier < item; earlier++)
            if (int3_equal(earlier->cell, item->cell))
                return fail(error, KARST_ERROR_ARGUMENT, "the plan has cell %d,%d,%d twice",
                            item->cell.x, item->cell.y, item->cell.z);
        edit.box = box_union(edit.box, (karst_box){item->cell, item->cell});
    }
    edit.box.high.y = min_int(edit.box.high.y + headroom, KARST_MAX_Y);
    return validate_chunk_count(edit.box, KARST_MAX_EDIT_CHUNKS, "an edit", error) &&
           editor_apply_edits(&world->editor, &edit, 1, world->progress, error);
}

bool karst_apply_plan(karst_world *world, const karst_block_plan *plan, karst_error *error) {
    return apply_plan(world, plan, false, 0, error);
}

bool karst_apply_plan_carved(karst_world *world, const karst_block_plan *plan, int headroom,
                             karst_error *error) {
    if (headroom < 0 || headroom > CHUNK_SIZE)
        return fail(error, KARST_ERROR_ARGUMENT, "headroom must be from 0 to %d, not %d",
                    CHUNK_SIZE, headroom);
    if (plan->own_count > plan->count)
        return fail(error, KARST_ERROR_ARGUMENT, "the plan's own_count %zu exceeds its count %zu",
                    plan->own_count, plan->count);
    return apply_plan(world, plan, true, headroom, error);
}

bool karst_set(karst_world *world, karst_cell cell, karst_block block, karst_error *error) {
    const block_variant *variant = block_table_get_variant(world->definition.blocks, block);
    if (!variant || !variant->linked_faces || variant->info.stand_in != block ||
        !int3_equal(state_get_offset(def_get_shape(variant->def), variant->state), (int3){}))
        return karst_fill(world, (karst_box){cell, cell}, block, error);
    karst_block_plan plan;
    const planner planner = begin_plan(world, &plan, error);
    return plan_whole_block(&planner, cell, block) && karst_apply_plan(world, &plan, error);
}

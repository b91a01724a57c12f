// Commands on a single block, which may span several cells.
#include "common/failure.h"
#include "common/point_math.h"
#include "sim/block_placement.h"
#include "sim/handlers.h"
#include "sim/tool_events.h"

// Fails if `plan` would put a block inside any player.
static bool check_player_overlap(const sim *sim, const player *author, const karst_block_plan *plan,
                                 size_t cell_count, karst_error *error) {
    FOR_PLAYERS (other, sim)
        if (placement_overlaps_body(sim->world, plan, cell_count, &other->body))
            return failure(error, KARST_ERROR_ARGUMENT, "%s in the way",
                           other == author ? "you are" : "another player is");
    return true;
}

// Emits an event for each of the block's own cells, with the block that `reported` has for it.
static bool apply_plan(sim *sim, const player *author, const command *command,
                       const karst_block_plan *plan, const karst_block_plan *reported,
                       sim_event_type event_type, karst_error *error) {
    if (!(command->type == COMMAND_INSET_BLOCK
              ? karst_apply_plan_carved(sim->world, plan, INSET_HEADROOM, error)
              : karst_apply_plan(sim->world, plan, error)))
        return false;
    for (size_t index = 0; index < plan->own_count; index++)
        sim_emit_event(
            sim, &(sim_event){event_type, author->id, cell_get_centre(plan->cells[index].cell),
                              reported->cells[index].block, .is_further_cell = index > 0});
    return true;
}

bool execute_break_block(sim *sim, player *author, const command *command, karst_error *error) {
    karst_contents contents;
    karst_block item;
    karst_block_plan plan;
    if (!karst_get(sim->world, command->cell, &contents, error) ||
        !block_get_item(sim->world, contents.block, &item, error) ||
        !karst_plan_removal(sim->world, command->cell, &plan, error) ||
        !player_add_symmetry(author, &plan, error))
        return false;
    bool is_water = block_get_shape(sim->world, contents.block) == KARST_SHAPE_WATER;
    if (is_water ? !player_can_remove_water(author, &contents) : contents.block == KARST_AIR)
        return failure(error, KARST_ERROR_ARGUMENT, "there is no block there");
    karst_block_plan removed = plan;
    for (size_t index = 0; index < plan.own_count; index++) {
        if (!karst_get(sim->world, plan.cells[index].cell, &contents, error))
            return false;
        removed.cells[index].block = contents.block;
    }
    if (!ask_mods_about_plan(sim, author, MOD_EVENT_BLOCK_BREAK, &removed, error) ||
        !apply_plan(sim, author, command, &plan, &removed, SIM_EVENT_BLOCK_BROKEN, error))
        return false;
    if (!author->creative && !is_water && !sim->rules.mining) // the hook adds no slot for a plant
        (void)inventory_find_or_add(&author->inventory, author->world, item, &(int){}, nullptr);
    notify_mods_of_plan(sim, author, MOD_EVENT_BLOCK_BROKEN, &removed);
    return true;
}

// The radius leaves the neighbouring cells buried, and makes a shaft that a player fits into.
bool execute_dig_cell(sim *sim, player *author, const command *command, karst_error *error) {
    const karst_brush brush = {KARST_BRUSH_REMOVE, .at = cell_get_centre(command->cell),
                               .radius = 0.9};
    karst_contents contents;
    if (!karst_get(sim->world, command->cell, &contents, error))
        return false;
    if (!contents.buried)
        return failure(error, KARST_ERROR_ARGUMENT, "there is no ground there");
    if (!karst_sculpt(sim->world, &brush, error))
        return false;
    sim_emit_event(sim, &(sim_event){SIM_EVENT_REGION_EDITED, author->id, .position = brush.at});
    return true;
}

bool execute_use_block(sim *sim, player *author, const command *command, karst_error *error) {
    karst_block_plan plan;
    bool is_handled;
    return ask_mods_about_use(sim, author, command->cell, &is_handled, error) &&
           (is_handled ||
            (karst_plan_use(sim->world, command->cell, &plan, error) &&
             check_player_overlap(sim, author, &plan, plan.count, error) &&
             apply_plan(sim, author, command, &plan, &plan, SIM_EVENT_BLOCK_USED, error)));
}

bool execute_place_block(sim *sim, player *author, const command *command, karst_error *error) {
    karst_block item;
    karst_block_plan plan;
    if (!player_get_selected_block(author, &item, error) ||
        !placement_plan_item(sim->world, item, &command->placement, &plan, error) ||
        !player_add_symmetry(author, &plan, error) ||
        !check_player_overlap(sim, author, &plan, plan.own_count, error) ||
        !ask_mods_about_plan(sim, author, MOD_EVENT_BLOCK_PLACE, &plan, error) ||
        !apply_plan(sim, author, command, &plan, &plan, SIM_EVENT_BLOCK_PLACED, error))
        return false;
    notify_mods_of_plan(sim, author, MOD_EVENT_BLOCK_PLACED, &plan);
    return true;
}

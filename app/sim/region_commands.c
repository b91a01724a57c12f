// Commands that edit many cells: brush strokes, box edits, undo and redo.
#include "common/failure.h"
#include "common/point_math.h"
#include "sim/block_placement.h"
#include "sim/handlers.h"

static bool get_bulk_block(const player *author, karst_block *block, karst_error *error) {
    return player_get_selected_block(author, block, error) &&
           placement_check_bulk_item(author->world, *block, error);
}

bool execute_begin_stroke(sim *sim, player *author, const command *, karst_error *) {
    karst_stroke_begin(sim->world);
    author->in_stroke = true;
    return true;
}

bool execute_sculpt(sim *sim, player *author, const command *command, karst_error *error) {
    karst_brush brush = command->brush;
    brush.block = inventory_get_selected_block(&author->inventory);
    brush.background = !sim->synchronous;
    bool sets_blocks =
        brush.on_blocks && brush.mode != KARST_BRUSH_REMOVE && brush.mode < KARST_BRUSH_RAISE;
    if ((sets_blocks && !get_bulk_block(author, &brush.block, error)) ||
        !karst_sculpt(sim->world, &brush, error))
        return false;
    sim->has_sculpted = true;
    sim_emit_event(sim, &(sim_event){SIM_EVENT_REGION_EDITED, author->id, .position = brush.at});
    return true;
}

// The stroke is over even if its undo step cannot be stored, so that is no rejection.
bool execute_end_stroke(sim *sim, player *author, const command *, karst_error *) {
    author->in_stroke = false;
    sim_event event = {SIM_EVENT_ERROR, .author = author->id};
    if (!karst_stroke_end(sim->world, &event.error))
        sim_emit_event(sim, &event);
    return true;
}

bool execute_fill(sim *sim, player *author, const command *command, karst_error *error) {
    karst_block item;
    return get_bulk_block(author, &item, error) &&
           (command->region.carve ? karst_fill_carved : karst_fill)(sim->world, command->box, item,
                                                                    error);
}

bool execute_replace(sim *sim, player *author, const command *command, karst_error *error) {
    karst_block item, pattern;
    return get_bulk_block(author, &item, error) &&
           block_get_replaced_type(sim->world, command->replace.sample, &pattern, error) &&
           karst_replace(sim->world, command->replace.box, pattern, item, error);
}

bool execute_hollow(sim *sim, player *, const command *command, karst_error *error) {
    return (command->region.carve ? karst_hollow_carved : karst_hollow)(sim->world, command->box,
                                                                        error);
}

bool execute_fill_basin(sim *sim, player *, const command *command, karst_error *error) {
    return karst_fill_basin(sim->world, &command->basin, error);
}

bool execute_undo_or_redo(sim *sim, player *author, const command *command, karst_error *error) {
    bool is_undo = command->type == COMMAND_UNDO, applied;
    if (!(is_undo ? karst_undo : karst_redo)(sim->world, &applied, error))
        return false;
    if (!applied)
        return failure(error, KARST_ERROR_ARGUMENT, "nothing left to %s",
                       is_undo ? "undo" : "redo");
    sim_event event = {is_undo ? SIM_EVENT_UNDONE : SIM_EVENT_REDONE, .author = author->id};
    karst_history_get_step(sim->world, karst_history_describe(sim->world).done_count - !is_undo,
                           &event.step, nullptr);
    sim_emit_event(sim, &event);
    return true;
}

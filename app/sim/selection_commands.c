// Commands that select connected blocks, and that clear, convert, move or stack a region.
#include "common/point_math.h"
#include "sim/handlers.h"

bool execute_select_connected(sim *sim, player *author, const command *command,
                              karst_error *error) {
    const karst_connected_desc desc = {command->connected.cell, .match = command->connected.match};
    karst_selection *selection;
    if (!karst_select_connected(sim->world, &desc, &selection, error))
        return false;
    karst_selection_free(author->selection);
    author->selection = selection;
    return true;
}

bool execute_clear(sim *sim, player *author, const command *command, karst_error *error) {
    karst_region region;
    return player_get_region(author, command, &region, error) &&
           karst_clear_region(sim->world, &region, error);
}

bool execute_convert(sim *sim, player *author, const command *command, karst_error *error) {
    karst_region region;
    return player_get_region(author, command, &region, error) &&
           karst_convert(sim->world, &region, error);
}

bool execute_move_or_stack(sim *sim, player *author, const command *command, karst_error *error) {
    const region_options *options = &command->region;
    karst_move_desc desc = {
        .offset = options->offset, .merge = options->merge, .carve = options->carve};
    if (!player_get_region(author, command, &desc.region, error))
        return false;
    if (command->type == COMMAND_STACK_REGION) {
        if (!karst_stack(sim->world, &desc, options->copy_count, error))
            return false;
    } else if (!karst_move(sim->world, &desc, error)) {
        return false;
    } else if (options->uses_selection) {
        // It fails only if cells that no longer hold a block would leave the world.
        karst_selection_translate(author->selection, desc.offset, nullptr);
    }
    sim_emit_event(sim, &(sim_event){SIM_EVENT_REGION_EDITED, author->id,
                                     .position = cell_get_centre(command->box.low)});
    return true;
}

// Commands on a player's clipboard.
#include "common/failure.h"
#include "common/point_math.h"
#include "sim/handlers.h"
#include "sim/inventory_hook.h"

// Takes ownership of `clip`.
static void set_clipboard(sim *sim, player *author, karst_clip *clip, bool is_imported) {
    karst_clip_free(author->clipboard.clip);
    author->clipboard = (clipboard){clip, is_imported};
    sim_emit_event(sim, &(sim_event){SIM_EVENT_CLIPBOARD_CHANGED, .author = author->id});
}

bool execute_copy(sim *sim, player *author, const command *command, karst_error *error) {
    karst_clip *clip;
    karst_region region;
    if (!player_get_region(author, command, &region, error) ||
        !karst_copy_region(sim->world, &region, &clip, error))
        return false;
    set_clipboard(sim, author, clip, false);
    return true;
}

bool execute_import(sim *sim, player *author, const command *command, karst_error *error) {
    karst_clip *clip;
    const import_options *options = &command->import;
    const karst_import_desc desc = {.path = command->path,
                                    .layers = options->layers,
                                    .height = options->height,
                                    .size = options->size,
                                    .quarter_turns = options->quarter_turns,
                                    .fill = options->fill};
    if (!karst_import(sim->world, &desc, &clip, error))
        return false;
    set_clipboard(sim, author, clip, karst_clip_is_model(clip));
    return true;
}

bool execute_transform_clipboard(sim *sim, player *author, const command *command,
                                 karst_error *error) {
    karst_clip *clip;
    if (!player_check_clipboard(author, error) ||
        !karst_clip_turn(sim->world, author->clipboard.clip, command->transform.quarter_turns,
                         command->transform.mirror, &clip, error))
        return false;
    set_clipboard(sim, author, clip, author->clipboard.is_imported);
    return true;
}

bool execute_paste(sim *sim, player *author, const command *command, karst_error *error) {
    karst_paste_desc desc = {author->clipboard.clip, command->paste.origin,
                             .merge = command->paste.merge};
    if (author->clipboard.is_imported)
        inventory_hook_install(author, false);
    if (!player_check_clipboard(author, error) ||
        !karst_paste_fitted(sim->world, &desc, command->paste.fitting, error))
        return false;
    sim_emit_event(sim, &(sim_event){SIM_EVENT_REGION_EDITED, author->id,
                                     .position = cell_get_centre(desc.at)});
    return true;
}

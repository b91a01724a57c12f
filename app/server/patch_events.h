// Lets mods veto a client's patch.
#pragma once

#include "sim/tool_events.h"

// Dispatches `edit` for `bounds`, and also as ask_mods_about_cell if `patch` changes only one
// block.
[[nodiscard]] bool ask_mods_about_patch(sim *sim, player *author, karst_bytes patch,
                                        karst_box bounds, cell_action *action, karst_error *error);

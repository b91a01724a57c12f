// The physics of COMMAND_MOVE, for a body that need not be a player's.
#pragma once

#include "sim/sim.h"

// Advances `body` by one tick.
[[nodiscard]] bool sim_walk_body(const sim *sim, karst_body *body, bool is_flying,
                                 karst_controls controls, karst_error *error);

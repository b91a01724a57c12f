// The preview of COMMAND_BUILD: its blocks, its bounds, and a caption with its size and its cost.
#pragma once

#include "client/state.h"

// Fills `preview`, which must be empty. A large shape is shown at a lower resolution, so the work
// is bounded.
void shape_preview_build(preview *preview, const player *player, const command *command);

// Symmetry for placing and breaking single blocks: its option, its centre and its planes.
#pragma once

#include "client/tool_options.h"

// Switching it on centres the symmetry on the target, or else on the player.
extern const tool_option option_symmetry;

// Adds the planes or the axis of the player's symmetry, if it applies where the player is.
void symmetry_draw_guides(const client *client, preview *preview);

// The place tool: turns clicks on the target into commands that break, place and use single blocks.
#pragma once

#include "client/state.h"
#include "sim/block_placement.h"

// Returns the click at the target. A block that is placed against a plant replaces it.
block_placement build_tool_get_placement(const client *client);

// Sets `plan` to what ACTION_PLACE would place. Returns false if it would place nothing, or if the
// item is water or a plain cube, which needs no preview without symmetry.
bool build_tool_plan_preview(const client *client, karst_block_plan *plan);

// Records that the player wants to edit the text of the sign in `cell`.
void build_tool_request_text(client *client, karst_cell cell);

// Returns true once for each such request, and sets `cell`.
bool build_tool_pop_text_request(client *client, karst_cell *cell);

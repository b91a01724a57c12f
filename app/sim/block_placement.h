// Applies the blocks' own placement rules to a player's commands.
#pragma once

#include "sim/command.h"

// In cells from the eye. The orbit camera has no such limit, unless the game's rules forbid tools.
enum { MAX_BUILD_DISTANCE = 8 };

enum { INSET_HEADROOM = 2 }; // cells of ground that are carved above a block set into a slope

[[nodiscard]] bool placement_plan_item(karst_world *world, karst_block item,
                                       const block_placement *placement, karst_block_plan *plan,
                                       karst_error *error);

// Whether any of the first `cell_count` cells of `plan` would put a block inside `body`.
bool placement_overlaps_body(const karst_world *world, const karst_block_plan *plan,
                             size_t cell_count, const karst_body *body);

// Fails if `item` spans several cells, so that a fill or a brush cannot place it.
bool placement_check_bulk_item(const karst_world *world, karst_block item, karst_error *error);

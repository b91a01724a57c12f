// The pre-commit hook that charges a player for the blocks that an edit adds, and refunds those
// that it removes. It does the same for the contents of their inventories, and gives drops, as the
// step's tag says.
#pragma once

#include "sim/player.h"

// Installs the hook in the current edit context. It always handles undo and redo of charged steps,
// and charges new edits only if `charges_new_edits`.
void inventory_hook_install(player *player, bool charges_new_edits);

// Whether placing `item` costs `player` nothing.
bool inventory_hook_is_item_free(const player *player, item_id item);

// For a preview: fails as the hook would for `changes`, and charges nothing.
bool inventory_hook_check_changes(const player *player, const karst_block_change *changes,
                                  size_t count, karst_error *error);

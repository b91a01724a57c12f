// A rollback that neither duplicates nor loses the contents of containers.
#pragma once

#include "sim/sim.h"

// As karst_rollback. The author gets the contents of the containers that it removes. Those that it
// restores are refilled from the author's inventory, as far as that still has their items. `sim`
// may be null.
[[nodiscard]] bool roll_back_with_items(karst_world *world, const karst_rollback_desc *desc,
                                        const sim *sim, size_t *change_count, karst_error *error);

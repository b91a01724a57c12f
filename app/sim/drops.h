// What mining a block or a cell of ground gives, and how long it takes.
#pragma once

#include "sim/inventory.h"

// A block, or the ground of a material.
typedef struct mined_target {
    karst_block block; // air for ground
    karst_material material;
} mined_target;

const karst_item_properties *target_get_properties(const karst_world *world, mined_target target);

// Returns the seconds that digging `target` takes with the item in `slot`, or a negative number if
// it cannot be dug.
double target_get_dig_seconds(const karst_world *world, mined_target target, inventory_slot slot);

// Returns the bits of the step tag that record what digging `target` in `cell` with the item in
// `slot` gives, or 0 if that is the block itself. Without `seed`, no drop of chance is given.
uint64_t drops_roll(const karst_world *world, mined_target target, karst_cell cell,
                    inventory_slot slot, const uint64_t *seed);

// Adds the drops that `tag` records for `target`. Fails if a pack has changed them since.
[[nodiscard]] bool drops_collect(karst_world *world, mined_target target, uint64_t tag,
                                 inventory *drops, karst_error *error);

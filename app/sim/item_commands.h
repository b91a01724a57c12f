// What players do with items, subject to the mods' vetoes.
#pragma once

#include "sim/item_transfer.h"
#include "sim/sim.h"

// As items_craft, after the `craft` event. If a mod vetoes it, `crafted_count` is 0.
[[nodiscard]] bool sim_craft(sim *sim, const item_craft *craft, int64_t *crafted_count,
                             karst_error *error);

// Wears the tool in the hand of `player`, if there is one, by one use. Its last use removes it.
void sim_wear_tool(sim *sim, player *player);

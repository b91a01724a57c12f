// Steps the world's entities: players push them and collect dropped items, and mods get their
// events.
#pragma once

#include "karst.h"
#include "sim/sim.h"

// The part of a tick: one step of the entities near a player or a viewer.
[[nodiscard]] bool sim_step_nearby_entities(sim *sim, karst_error *error);

// Implements world.step: advances water, every loaded entity and the mods. The world's progress
// callback may cancel it. `sim` may be nullptr. `remainder` accumulates the seconds that are less
// than a step.
[[nodiscard]] bool advance_world_time(karst_world *world, sim *sim, double seconds,
                                      double *remainder, karst_error *error);

// The same, with a remainder of its own.
[[nodiscard]] bool sim_advance_time(sim *sim, double seconds, karst_error *error);

// Rays that pass through trees and plants, for the tools that work on the terrain under them.
#pragma once

#include "client/state.h"

// As client_raycast. `direction` must have length 1. With `hits_water`, water stops the ray.
karst_hit terrain_raycast(const client *client, karst_point origin, karst_point direction,
                          double max_distance, bool hits_water);

// Returns the terrain under the crosshair or the cursor.
karst_hit terrain_get_target(const client *client, bool hits_water);

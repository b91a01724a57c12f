// Computes a map tile, with one job for each square of it.
#pragma once

#include "world/view/viewer_set.h"

// As karst_map_tile_open, with valid arguments.
[[nodiscard]] bool map_tile_start(karst_map_tile **started, viewer_set *set, int level, int x,
                                  int z, karst_error *error);

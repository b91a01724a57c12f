// Adapts a world to a cell_source for the duration of one call.
#pragma once

#include "grid/source.h"
#include "world/world.h"

typedef struct world_source {
    cell_source cells;
    karst_world *world;
    bool loaded_only;
    karst_error failure;
} world_source;

const cell_source *source_begin(world_source *source, karst_world *world, bool loaded_only);

// Returns `succeeded`, unless a chunk failed to load or the call was cancelled: then it sets
// `error` and returns false.
[[nodiscard]] bool source_end(const world_source *source, bool succeeded, karst_error *error);

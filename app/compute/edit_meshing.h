// Meshes the resident fields without waiting for the world to commit the brush operations.
//
// The mesh sizes are unknown before the dispatch, so they go into new arena ranges of estimated
// size. They replace the old meshes together once their counts show that all fitted; otherwise the
// batch is dispatched again with the reported sizes.
#pragma once

#include "compute/batch.h"

// Publishes `batch` if it has completed, then dispatches it again for the dirty chunks.
bool edit_meshing_update(ground_batch *batch, device *device, resident_fields *resident,
                         terrain *terrain, karst_viewer *viewer, karst_error *error);

// Releases the arena ranges of `batch`.
void edit_meshing_cancel(ground_batch *batch, terrain *terrain);

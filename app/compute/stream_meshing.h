// Meshes the fields in a viewer's events. Each field gives its mesh's maximum size, so the mesh is
// drawn in the same frame, and is split into clusters once its march_counts have been read back.
#pragma once

#include "compute/batch.h"

typedef struct stream_meshing {
    staged_fields fields;
    ARRAY(relight_params) relights;
    ARRAY(ground_batch) batches;
    size_t open_batch_number; // index + 1 of the batch being filled, or 0
    uint64_t last_batch_id;
} stream_meshing;

// Handles all of `viewer`'s events. A resident chunk keeps its mesh, which may be newer than the
// event, and only has its light updated.
bool stream_meshing_handle_events(stream_meshing *meshing, device *device,
                                  resident_fields *resident, terrain *terrain, karst_viewer *viewer,
                                  karst_error *error);

// Applies the march_counts that have been read back. If `wait`, blocks for all of them.
bool stream_meshing_collect(stream_meshing *meshing, terrain *terrain, bool wait,
                            karst_error *error);

void stream_meshing_free(stream_meshing *meshing);

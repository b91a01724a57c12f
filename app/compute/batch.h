// The ground of many chunks, meshed in one dispatch directly into the terrain's arenas.
#pragma once

#include "compute/march.h"
#include "render/terrain/terrain_ground.h"

typedef struct batch_chunk {
    karst_cell origin;
    uint32_t slot;
    uint64_t generation; // of its resident field, if any
} batch_chunk;

typedef struct ground_batch {
    ARRAY(march_params) params;
    ARRAY(batch_chunk) chunks; // parallel to `params`
    uint64_t id;               // starts at 1; 0 if the batch is unused
    bool started;
    readback counts;
} ground_batch;

// Allocates the vertex and index counts of `params` in the arenas. The caller must release them.
bool batch_add(ground_batch *batch, terrain *terrain, batch_chunk chunk, march_params params,
               karst_error *error);
bool batch_dispatch(ground_batch *batch, device *device, const terrain *terrain,
                    const gpu_buffer *fields, karst_error *error);

// Returns the draw ranges of chunk `index`. If `counts` is nullptr, they form one chunk-sized
// cluster of mixed-material triangles.
gpu_ground batch_get_ground(const ground_batch *batch, size_t index, const march_counts *counts);

void batch_clear(ground_batch *batch);
void batch_free(ground_batch *batch);

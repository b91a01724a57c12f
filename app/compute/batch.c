#include "compute/batch.h"

bool batch_add(ground_batch *batch, terrain *terrain, batch_chunk chunk, march_params params,
               karst_error *error) {
    if (!array_reserve(&batch->params, batch->params.count + 1) ||
        !array_reserve(&batch->chunks, batch->chunks.count + 1))
        return failure_of_memory(error);
    if (!terrain_allocate_ground(terrain, chunk.origin, &params.vertices, &params.indices, error))
        return false;
    batch->params.items[batch->params.count++] = params;
    batch->chunks.items[batch->chunks.count++] = chunk;
    return true;
}

bool batch_dispatch(ground_batch *batch, device *device, const terrain *terrain,
                    const gpu_buffer *fields, karst_error *error) {
    march_target target = {terrain->arenas[ARENA_GROUNDS].elements.texture,
                           terrain->arenas[ARENA_INDICES].elements.texture};
    batch->started = march_dispatch(device, fields, batch->params.items, batch->params.count,
                                    target, &batch->counts, error);
    return batch->started;
}

// A marching cube extends from the centre of its cell to the centre of the next.
static cluster_box compute_cube_bounds(const uint32_t cubes[3], bool daylit) {
    cluster_box box = EMPTY_BOX;
    for (int axis = 0; axis < 3 && cubes[axis]; axis++) {
        box.low[axis] = (int8_t)__builtin_ctz(cubes[axis]);
        box.high[axis] = (int8_t)(KARST_CHUNK_SIZE + 1 - __builtin_clz(cubes[axis]));
    }
    box.daylit = daylit;
    return box;
}

gpu_ground batch_get_ground(const ground_batch *batch, size_t index, const march_counts *counts) {
    const march_params *params = &batch->params.items[index];
    const march_counts unknown = {.mixed[0] = params->indices.count / 3,
                                  .extents[0] = {{UINT32_MAX, UINT32_MAX, UINT32_MAX}, true}};
    counts = counts ? counts : &unknown;
    gpu_ground ground = {
        .vertices = params->vertices, .indices = params->indices, .batch = batch->id};
    uint32_t filled = 0;
    for (int cluster = 0; cluster < CLUSTERS; filled += counts->plain[cluster++])
        ground.plain[cluster] = (karst_range){filled, counts->plain[cluster]};
    for (int cluster = 0; cluster < CLUSTERS; filled += counts->mixed[cluster++]) {
        ground.mixed[cluster] = (karst_range){filled, counts->mixed[cluster]};
        ground.boxes[cluster] =
            compute_cube_bounds(counts->extents[cluster].cubes, counts->extents[cluster].daylit);
    }
    return ground;
}

void batch_clear(ground_batch *batch) {
    batch->params.count = batch->chunks.count = 0;
    batch->id = 0;
    batch->started = false;
}

void batch_free(ground_batch *batch) {
    readback_free(&batch->counts);
    array_free(&batch->params);
    array_free(&batch->chunks);
}

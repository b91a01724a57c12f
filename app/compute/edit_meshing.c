#include "compute/edit_meshing.h"

// Extra capacity beyond 1.5 times the previous size. Flat ground has 1,024 vertices per chunk.
enum { EXTRA_VERTICES = 2048, INDICES_PER_VERTEX = 6 };

void edit_meshing_cancel(ground_batch *batch, terrain *terrain) {
    for (size_t index = 0; index < batch->params.count; index++)
        terrain_release_ground(terrain, batch_get_ground(batch, index, nullptr));
    batch_clear(batch);
}

// Returns nullptr if the slot has been released since the batch was dispatched.
static resident_chunk *find_resident_chunk(const ground_batch *batch, size_t index,
                                           resident_fields *resident) {
    resident_chunk *chunk = &resident->chunks[batch->params.items[index].field.start / FIELD_WORDS];
    return chunk->generation == batch->chunks.items[index].generation ? chunk : nullptr;
}

static bool publish_batch(ground_batch *batch, resident_fields *resident, terrain *terrain,
                          karst_viewer *viewer, karst_error *error) {
    const march_counts *counts = batch->counts.bytes;
    bool fitted = true, ok = true;
    for (size_t index = 0; index < batch->params.count; index++)
        fitted &= march_result_fits(&batch->params.items[index], &counts[index]);
    for (size_t index = 0; index < batch->params.count; index++) {
        resident_chunk *chunk = find_resident_chunk(batch, index, resident);
        gpu_ground ground = batch_get_ground(batch, index, &counts[index]);
        uint32_t slot;
        if (chunk) {
            chunk->vertex_count = counts[index].vertex_count;
            chunk->index_count = counts[index].index_count;
            chunk->dirty |= !fitted;
        }
        if (!fitted || !chunk || !karst_viewer_claim(viewer, chunk->origin, &slot)) {
            terrain_release_ground(terrain, ground);
            continue;
        }
        arena_shrink(&terrain->arenas[ARENA_GROUNDS], &ground.vertices, chunk->vertex_count);
        arena_shrink(&terrain->arenas[ARENA_INDICES], &ground.indices, chunk->index_count);
        ok &= terrain_attach_ground(terrain, slot, chunk->origin, ground, error);
    }
    batch_clear(batch);
    return ok;
}

static uint32_t estimate_capacity(uint32_t count, uint32_t drawn, uint32_t extra) {
    return (count > drawn ? count : drawn) * 3 / 2 + extra;
}

static bool add_dirty_chunks(ground_batch *batch, resident_fields *resident, terrain *terrain,
                             karst_viewer *viewer, karst_error *error) {
    for (uint32_t field_slot = 0, slot; field_slot < resident->slot_count; field_slot++) {
        const resident_chunk *chunk = &resident->chunks[field_slot];
        if (!chunk->dirty || !karst_viewer_claim(viewer, chunk->origin, &slot))
            continue;
        gpu_ground drawn = terrain_get_ground(terrain, slot);
        march_params params = {
            .field = get_resident_view(field_slot),
            .vertices.count =
                estimate_capacity(chunk->vertex_count, drawn.vertices.count, EXTRA_VERTICES),
            .indices.count = estimate_capacity(chunk->index_count, drawn.indices.count,
                                               EXTRA_VERTICES * INDICES_PER_VERTEX)};
        if (!batch_add(batch, terrain, (batch_chunk){chunk->origin, slot, chunk->generation},
                       params, error))
            return false;
    }
    return true;
}

bool edit_meshing_update(ground_batch *batch, device *device, resident_fields *resident,
                         terrain *terrain, karst_viewer *viewer, karst_error *error) {
    bool ok = !batch->started || readback_poll(&batch->counts, false, error);
    if (ok && batch->started && !batch->counts.bytes)
        return true;
    ok = ok && (!batch->started || publish_batch(batch, resident, terrain, viewer, error)) &&
         add_dirty_chunks(batch, resident, terrain, viewer, error) &&
         (!batch->params.count || batch_dispatch(batch, device, terrain, &resident->buffer, error));
    if (!ok) {
        edit_meshing_cancel(batch, terrain);
        return false;
    }
    for (uint32_t slot = 0; slot < resident->slot_count; slot++)
        resident->chunks[slot].dirty = false;
    return true;
}

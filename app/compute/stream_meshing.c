#include "compute/stream_meshing.h"

static ground_batch *get_open_batch(stream_meshing *meshing) {
    if (meshing->open_batch_number)
        return &meshing->batches.items[meshing->open_batch_number - 1];
    size_t index = 0;
    while (index < meshing->batches.count && meshing->batches.items[index].id)
        index++;
    if (!array_reserve(&meshing->batches, index + 1))
        return nullptr;
    if (index == meshing->batches.count)
        meshing->batches.items[meshing->batches.count++] = (ground_batch){0};
    meshing->open_batch_number = index + 1;
    meshing->batches.items[index].id = ++meshing->last_batch_id;
    return &meshing->batches.items[index];
}

// Dispatches the kernels on the staged fields.
static bool flush_staged_fields(stream_meshing *meshing, device *device,
                                const resident_fields *resident, terrain *terrain,
                                karst_error *error) {
    bool ok = !meshing->relights.count ||
              fields_relight(device, resident, &meshing->fields, meshing->relights.items,
                             meshing->relights.count, error);
    ground_batch *batch = meshing->open_batch_number ? get_open_batch(meshing) : nullptr;
    // If the dispatch fails, the batch's arena ranges hold uninitialized data and must not be
    // drawn.
    if (batch && !(batch->params.count &&
                   batch_dispatch(batch, device, terrain, &meshing->fields.buffer, error))) {
        ok &= batch->params.count == 0;
        for (size_t index = 0; index < batch->chunks.count; index++)
            terrain_release_ground(terrain,
                                   terrain_detach_ground(terrain, batch->chunks.items[index].slot));
        batch_clear(batch);
    }
    meshing->relights.count = meshing->fields.used = meshing->open_batch_number = 0;
    return ok;
}

// A second event for a staged chunk would free an arena range that the first has yet to write.
static bool is_staged(const stream_meshing *meshing, const terrain *terrain, uint32_t slot,
                      const resident_fields *resident, const resident_chunk *chunk) {
    for (size_t index = 0; chunk && index < meshing->relights.count; index++)
        if (meshing->relights.items[index].resident ==
            get_resident_view((uint32_t)(chunk - resident->chunks)).start)
            return true;
    return meshing->open_batch_number &&
           terrain_get_ground(terrain, slot).batch == meshing->last_batch_id;
}

static bool stage_light(stream_meshing *meshing, const karst_field *field, uint32_t field_slot,
                        karst_error *error) {
    relight_params params = {.resident = get_resident_view(field_slot).start};
    if (!array_reserve(&meshing->relights, meshing->relights.count + 1))
        return failure_of_memory(error);
    if (!staged_fields_add(&meshing->fields, field, &params.source, error))
        return false;
    meshing->relights.items[meshing->relights.count++] = params;
    return true;
}

static bool stage_ground(stream_meshing *meshing, terrain *terrain, const karst_mesh_event *event,
                         karst_error *error) {
    const karst_field *field = &event->mesh.ground_field;
    march_params params = {.pad_indices = true,
                           .vertices.count = field->vertex_count,
                           .indices.count = field->most_indices};
    ground_batch *batch = get_open_batch(meshing);
    if (!batch)
        return failure_of_memory(error);
    return staged_fields_add(&meshing->fields, field, &params.field, error) &&
           batch_add(batch, terrain, (batch_chunk){.origin = event->origin, .slot = event->slot},
                     params, error) &&
           terrain_attach_ground(terrain, event->slot, event->origin,
                                 batch_get_ground(batch, batch->params.count - 1, nullptr), error);
}

static bool handle_event(stream_meshing *meshing, device *device, resident_fields *resident,
                         terrain *terrain, karst_viewer *viewer, const karst_mesh_event *event,
                         karst_error *error) {
    const karst_field *field = &event->mesh.ground_field;
    uint32_t slot;
    resident_chunk *chunk =
        event->cell_size == 1 ? resident_fields_find(resident, event->origin) : nullptr;
    if (chunk && !karst_viewer_claim(viewer, event->origin, &slot))
        chunk = nullptr;
    bool ok = (staged_fields_has_capacity(&meshing->fields) &&
               !is_staged(meshing, terrain, event->slot, resident, chunk)) ||
              flush_staged_fields(meshing, device, resident, terrain, error);
    if (!chunk)
        return terrain_apply_event(terrain, event, error) &&
               (!field->words || stage_ground(meshing, terrain, event, error)) && ok;

    gpu_ground current_ground = terrain_detach_ground(terrain, event->slot);
    ok &= terrain_apply_event(terrain, event, error);
    chunk->dirty = true;
    return terrain_attach_ground(terrain, event->slot, event->origin, current_ground, error) &&
           (!field->words ||
            stage_light(meshing, field, (uint32_t)(chunk - resident->chunks), error)) &&
           ok;
}

bool stream_meshing_handle_events(stream_meshing *meshing, device *device,
                                  resident_fields *resident, terrain *terrain, karst_viewer *viewer,
                                  karst_error *error) {
    bool ok = true;
    for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event);)
        ok &= handle_event(meshing, device, resident, terrain, viewer, &event, error);
    return flush_staged_fields(meshing, device, resident, terrain, error) && ok;
}

bool stream_meshing_collect(stream_meshing *meshing, terrain *terrain, bool wait,
                            karst_error *error) {
    bool ok = true;
    for (size_t next = 0; next < meshing->batches.count; next++) {
        ground_batch *batch = &meshing->batches.items[next];
        if (!batch->started)
            continue;
        bool failed = !readback_poll(&batch->counts, wait, error);
        const march_counts *counts = batch->counts.bytes;
        for (size_t index = 0; counts && index < batch->chunks.count; index++) {
            batch_chunk chunk = batch->chunks.items[index];
            if (terrain_get_ground(terrain, chunk.slot).batch != batch->id)
                continue;
            terrain_detach_ground(terrain, chunk.slot); // reattached below with the same ranges
            ok &= terrain_attach_ground(terrain, chunk.slot, chunk.origin,
                                        batch_get_ground(batch, index, &counts[index]), error);
        }
        if (counts || failed)
            batch_clear(batch);
        ok &= !failed;
    }
    return ok;
}

void stream_meshing_free(stream_meshing *meshing) {
    gpu_buffer_free(&meshing->fields.buffer);
    for (size_t index = 0; index < meshing->batches.count; index++)
        batch_free(&meshing->batches.items[index]);
    array_free(&meshing->batches);
    array_free(&meshing->relights);
}

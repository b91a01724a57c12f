#include "remote/replica.h"

#include "common/block_ids.h"
#include "common/failure.h"
#include "karst.h"

enum { MAX_CHUNK_COUNT = 1 << 22 };

// Returns nullptr if memory runs out.
static replica_chunk *obtain_chunk(replica *replica, chunk_position position) {
    replica_chunk *chunk = chunk_map_obtain(&replica->chunks, position, sizeof *chunk);
    if (chunk)
        chunk->position = position;
    return chunk;
}

// Later values override earlier ones, so the oldest inverse goes last.
static bool extend_rollback(replica_chunk *chunk, const karst_change *change) {
    karst_bytes inverse;
    if (!karst_change_encode(change, KARST_INVERSE, &inverse, nullptr))
        return false;
    byte_buffer_insert(&chunk->rollback, 0, inverse.data, inverse.size);
    karst_bytes_free(inverse);
    return !chunk->rollback.failed;
}

static bool add_prediction(replica *replica, replica_chunk *chunk, const karst_change *change) {
    karst_bytes patch;
    if (!array_reserve(&replica->predictions, replica->predictions.count + 1) ||
        !karst_change_encode(change, KARST_FORWARD, &patch, nullptr))
        return false;
    replica->predictions.items[replica->predictions.count++] =
        (prediction){replica->handle_change(replica->handler_context, change, patch), chunk, patch};
    return true;
}

static void observe_change(void *context, const karst_change *change) {
    replica *replica = context;
    if (replica->phase == REPLICA_CONFIRMING)
        return;
    replica_chunk *chunk = obtain_chunk(replica, chunk_from_cell(change->box.low));
    if (!chunk || !extend_rollback(chunk, change) ||
        (replica->phase == REPLICA_PREDICTING && !add_prediction(replica, chunk, change)))
        replica->lacks_memory = true;
}

// The server's own updates may read stale cells.
static bool check_read(void *context, karst_box box, karst_error *error) {
    replica *replica = context;
    return replica->phase != REPLICA_PREDICTING ||
           stale_sectors_check_read(&replica->stale_sectors, box, error);
}

bool replica_open(replica *replica, const karst_world_desc *desc, karst_error *error) {
    byte_buffer definition = {};
    byte_buffer_append(&definition, desc->definition.data, desc->definition.size);
    replica->desc = *desc;
    replica->desc.mode = KARST_OPEN_IN_MEMORY;
    replica->desc.definition = byte_buffer_get_bytes(&definition);
    if (!definition.bytes)
        return failure(error, KARST_ERROR_DATA, "the server's definition is empty or too large");
    if (!karst_world_open(&replica->world, &replica->desc, error))
        return false;
    karst_world_set_read_guard(replica->world, (karst_read_guard){check_read, replica});
    return karst_context_open(&replica->context, replica->world, nullptr, error) &&
           karst_world_add_listener(replica->world, (karst_listener){observe_change, replica},
                                    error);
}

void replica_close(replica *replica) {
    karst_world_close(replica->world, nullptr);
    karst_world_close(replica->unedited_world, nullptr);
    heap_free((void *)replica->desc.definition.data);
    for (size_t index = 0; index < replica->predictions.count; index++)
        karst_bytes_free(replica->predictions.items[index].patch);
    FOR_CHUNK_MAP (slot, &replica->chunks)
        byte_buffer_free(&((replica_chunk *)slot->value)->rollback);
    chunk_map_free(&replica->chunks);
    stale_sectors_free(&replica->stale_sectors);
    array_free(&replica->predictions);
    array_free(&replica->batch);
    array_free(&replica->mismatches);
    byte_buffer_free(&replica->batch_patch);
}

// Queues the rollback of `chunk`. Returns its entry, or nullptr if memory runs out.
static batch_entry *add_to_batch(replica *replica, replica_chunk *chunk) {
    if (!array_reserve(&replica->batch, replica->batch.count + 1)) {
        replica->lacks_memory = true;
        return nullptr;
    }
    byte_buffer_append(&replica->batch_patch, chunk->rollback.bytes, chunk->rollback.size);
    byte_buffer_free(&chunk->rollback);
    chunk->is_in_batch = true;
    replica->batch.items[replica->batch.count] = (batch_entry){.chunk = chunk};
    return &replica->batch.items[replica->batch.count++];
}

// It ignores further patches until the snapshot arrives.
static void record_mismatch(replica *replica, replica_chunk *chunk) {
    if (chunk->version == VERSION_UNKNOWN)
        return;
    chunk->version = VERSION_UNKNOWN;
    replica->mismatch_count++;
    if (array_reserve(&replica->mismatches, replica->mismatches.count + 1))
        replica->mismatches.items[replica->mismatches.count++] = chunk->position;
    else
        replica->lacks_memory = true;
}

// The server has lost the edits of `chunk`, as after restoring a backup.
static bool queue_reset(replica *replica, replica_chunk *chunk, karst_error *error) {
    karst_world_desc desc = replica->desc;
    desc.workers = KARST_NO_WORKERS;
    karst_bytes patch;
    if ((!replica->unedited_world && !karst_world_open(&replica->unedited_world, &desc, error)) ||
        !karst_patch_encode(replica->unedited_world, chunk_get_bounds(chunk->position), &patch,
                            error))
        return false;
    add_to_batch(replica, chunk);
    byte_buffer_append(&replica->batch_patch, patch.data, patch.size);
    karst_bytes_free(patch);
    chunk->version = VERSION_UNEDITED;
    return true;
}

bool replica_queue_update(replica *replica, const record *update, karst_error *error) {
    if (replica->chunks.count >= MAX_CHUNK_COUNT)
        return failure(error, KARST_ERROR_LIMIT, "a replica holds at most %d edited chunks",
                       MAX_CHUNK_COUNT);
    replica_chunk *chunk = obtain_chunk(replica, update->chunk.position);
    if (!chunk)
        return failure(error, KARST_ERROR_MEMORY, "no memory for another chunk");
    if (update->type == RECORD_RESET)
        return queue_reset(replica, chunk, error);
    if (!update->chunk.is_snapshot && update->chunk.base_version != chunk->version) {
        record_mismatch(replica, chunk);
        return true;
    }
    batch_entry *entry = add_to_batch(replica, chunk);
    byte_buffer_append(&replica->batch_patch, update->chunk.patch.data, update->chunk.patch.size);
    chunk->version = update->chunk.version;
    if (entry)
        *entry = (batch_entry){chunk, update->chunk.has_hash, update->chunk.hash, chunk->version};
    return true;
}

bool replica_update_sector(replica *replica, const record *update, karst_error *error) {
    if (!replica_apply_batch(replica, error))
        return false;
    if (update->sector.is_current)
        karst_summary_remove(replica->world, sector_get_bounds(update->sector.position));
    return stale_sectors_set(&replica->stale_sectors, update->sector.position,
                             !update->sector.is_current, error);
}

void replica_forget_sectors(replica *replica) {
    karst_summary_remove(replica->world, WORLD_BOUNDS);
    stale_sectors_free(&replica->stale_sectors);
}

void replica_end_predictions(replica *replica, uint64_t sequence) {
    prediction *predictions = replica->predictions.items;
    size_t count = 0;
    for (; count < replica->predictions.count && predictions[count].sequence <= sequence; count++) {
        if (predictions[count].chunk->rollback.size > 0)
            add_to_batch(replica, predictions[count].chunk);
        karst_bytes_free(predictions[count].patch);
    }
    replica->predictions.count -= count;
    if (count > 0)
        memmove(predictions, predictions + count, replica->predictions.count * sizeof *predictions);
}

static bool apply_batch_patch(replica *replica, karst_error *error) {
    const karst_bytes patch = byte_buffer_get_bytes(&replica->batch_patch);
    const bool ok =
        patch.size == 0 ||
        CALL_WITH_RECLAIM(replica->world, karst_patch_apply(replica->world, patch, error), error);
    replica->lacks_memory |= replica->batch_patch.failed;
    byte_buffer_clear(&replica->batch_patch);
    return ok;
}

static bool verify_hashes(replica *replica, karst_error *error) {
    for (size_t index = 0; index < replica->batch.count; index++) {
        const batch_entry *entry = &replica->batch.items[index];
        uint64_t hash;
        if (!entry->has_hash || entry->version != entry->chunk->version)
            continue;
        if (!karst_hash_chunk(replica->world, chunk_get_bounds(entry->chunk->position).low, &hash,
                              error))
            return false;
        replica->hash_count++;
        if (hash != entry->hash)
            record_mismatch(replica, entry->chunk);
    }
    return true;
}

// The listener rebuilds the rollback of each chunk from this edit.
static bool reapply_predictions(replica *replica, karst_error *error) {
    for (size_t index = 0; index < replica->predictions.count; index++) {
        const prediction *prediction = &replica->predictions.items[index];
        if (prediction->chunk->is_in_batch)
            byte_buffer_append(&replica->batch_patch, prediction->patch.data,
                               prediction->patch.size);
    }
    replica->phase = REPLICA_REAPPLYING;
    return apply_batch_patch(replica, error);
}

bool replica_apply_batch(replica *replica, karst_error *error) {
    bool ok = true;
    if (replica->batch.count > 0) {
        karst_context *previous_context = karst_world_set_context(replica->world, replica->context);
        const karst_progress previous_progress =
            karst_world_set_progress(replica->world, (karst_progress){});
        replica->phase = REPLICA_CONFIRMING;
        ok = apply_batch_patch(replica, error) && verify_hashes(replica, error) &&
             reapply_predictions(replica, error);
        replica->phase = REPLICA_PREDICTING;
        karst_world_set_progress(replica->world, previous_progress);
        karst_world_set_context(replica->world, previous_context);
    }
    while (replica->batch.count > 0)
        replica->batch.items[--replica->batch.count].chunk->is_in_batch = false;
    return ok && (!replica->lacks_memory ||
                  failure(error, KARST_ERROR_MEMORY, "no memory to follow the server's world"));
}

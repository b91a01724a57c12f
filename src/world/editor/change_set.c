#include "world/editor/change_set.h"

#include "edit/liquid_flow.h"
#include "world/cache/chunk_cache.h"
#include "world/cache/eviction.h"
#include "world/water/active_water.h"

enum {
    MIN_CHUNK_BYTES = 32 << 10,      // so that a limit on bytes also bounds the time to save them
    MAX_SPILL_BYTES = 8 << 20,       // a batch that stays in the processor's caches
    MIN_IN_MEMORY_BYTES = 256 << 20, // that a change may take while the store cannot be written
};

size_t estimate_unsaved_bytes(const chunk_cells *cells, unsigned channels) {
    size_t bytes = metadata_table_get_list(cells->metadata).size;
    for (channel_id id = 0; id < CELL_CHANNEL_COUNT; id++)
        bytes += cells->channels[id].buffer || channels >> id & 1 ? channel_get_size(id) : 0;
    return bytes > MIN_CHUNK_BYTES ? bytes : MIN_CHUNK_BYTES;
}

static changed_chunk *get_changed(const change_set *set, size_t index) {
    return &BUFFER_ITEMS(changed_chunk, set->editor->changed_chunks)[index];
}

changed_chunk *change_set_record(change_set *set, size_t index) {
    editor *editor = set->editor;
    const patch_builder *builder = &editor->builder;
    changed_chunk changed = {.position = builder->chunk,
                             .box = builder->changed,
                             .channels = (uint16_t)builder->changed_channels,
                             .forward_offset = builder->forward_start + sizeof(patch_section),
                             .inverse_offset = builder->inverse_start + sizeof(patch_section)};
    changed.forward_size = (uint32_t)(builder->forward.size - changed.forward_offset);
    changed.inverse_size = (uint32_t)(builder->inverse.size - changed.inverse_offset);
    if (index == SIZE_MAX) {
        index = BUFFER_COUNT(changed_chunk, editor->changed_chunks);
        buffer_append(&editor->changed_chunks, &changed, sizeof changed);
    } else {
        changed.box = box_union(changed.box, get_changed(set, index)->box);
        changed.channels |= get_changed(set, index)->channels;
        *get_changed(set, index) = changed;
    }
    if (set->transaction)
        buffer_append(&set->unspilled, &index, sizeof index);
    set->pending_bytes +=
        estimate_unsaved_bytes(patch_builder_get_cells(builder), changed.channels);
    return editor->changed_chunks.failed || set->unspilled.failed ? nullptr
                                                                  : get_changed(set, index);
}

delta change_set_get_delta(const change_set *set, const changed_chunk *changed) {
    const patch_builder *builder = &set->editor->builder;
    return (delta){
        changed->position,
        patch_make_reader(builder->inverse.bytes + changed->inverse_offset, changed->inverse_size),
        patch_make_reader(builder->forward.bytes + changed->forward_offset, changed->forward_size)};
}

bool change_set_prepare_chunk(const change_set *set, changed_chunk *changed, chunk_cells *cells) {
    const patch_reader entries = change_set_get_delta(set, changed).after;
    pool *pool = set->editor->memory->pool;
    return patch_prepare(entries, cells, pool) &&
           (!(changed->channels & METADATA_CHANGED) ||
            patch_create_metadata(entries, cells, pool, &changed->metadata));
}

void change_set_apply_chunk(const change_set *set, changed_chunk *changed, chunk_cells *cells) {
    patch_apply(change_set_get_delta(set, changed).after, cells, set->editor->definition->simd);
    if (changed->channels & METADATA_CHANGED)
        cells_set_metadata(cells, changed->metadata);
    changed->metadata = nullptr;
}

// A spilled chunk's entries are the difference between its old cells and those in the transaction.
static bool recover_entries(const change_set *set, int3 position, buffer *forward, buffer *inverse,
                            karst_error *error) {
    editor *editor = set->editor;
    const chunk_cells *old_cells = chunk_cache_load_cells(editor->cache, position, error);
    chunk_cells cells = cells_make_air();
    if (!old_cells || !codec_read_chunk(editor->storage->store, VIEW_TRANSACTION,
                                        key_with_position(CHUNK_PREFIX, position).text,
                                        &editor->storage->palette, editor->memory->pool,
                                        &editor->workers->contexts->stored_chunk, &cells, error))
        return false;
    delta_write_difference(forward, old_cells, &cells);
    delta_write_difference(inverse, &cells, old_cells);
    cells_release(&cells);
    return true;
}

bool change_set_copy_entries(const change_set *set, const changed_chunk *changed, buffer *forward,
                             buffer *inverse, karst_error *error) {
    buffer_clear(forward);
    buffer_clear(inverse);
    if (!changed->is_spilled) {
        const delta delta = change_set_get_delta(set, changed);
        buffer_append(forward, delta.after.at, changed->forward_size);
        buffer_append(inverse, delta.before.at, changed->inverse_size);
    } else if (!recover_entries(set, changed->position, forward, inverse, error)) {
        return false;
    }
    return !(forward->failed || inverse->failed) || fail_memory(error);
}

bool change_set_writes_fluid(const change_set *set, const changed_chunk *changed) {
    return changed->channels >> CHANNEL_WATER & 1 ||
           (changed->channels >> CHANNEL_BLOCK & 1 &&
            patch_has_liquid(change_set_get_delta(set, changed).after,
                             set->editor->definition->blocks));
}

// ---- Streaming ----

static bool spill_delta(change_set *set, changed_chunk *changed, const logged_delta *delta,
                        karst_error *error) {
    delta_merger *merger = &set->editor->merger;
    const bool extends =
        set->history && history_has_chunk(set->history, set->move, changed->position);
    changed->is_in_scratch = set->has_listeners && (extends || !set->history);
    set->has_scratch_deltas |= changed->is_in_scratch;
    return (!set->history || delta_merger_write(merger, set->transaction,
                                                step_get_key(set->step, changed->position).text,
                                                extends, delta, 1, error)) &&
           (!set->audit ||
            audit_write_streamed(set->audit, set->transaction, merger, delta, error)) &&
           (!changed->is_in_scratch ||
            delta_merger_write(merger, set->transaction,
                               step_get_key(SCRATCH_STEP, changed->position).text, false, delta, 1,
                               error));
}

static bool spill_chunk(change_set *set, changed_chunk *changed, karst_error *error) {
    editor *editor = set->editor;
    const chunk_cells *old_cells = chunk_cache_load_cells(editor->cache, changed->position, error);
    if (!old_cells)
        return false;
    const delta delta = change_set_get_delta(set, changed);
    chunk_cells cells = cells_retain(old_cells);
    bool ok = change_set_prepare_chunk(set, changed, &cells) || fail_memory(error);
    if (ok)
        change_set_apply_chunk(set, changed, &cells);
    ok = ok && transaction_write_chunk(set->transaction, changed->position, &cells, error) &&
         spill_delta(set, changed, &(logged_delta){.delta = delta}, error);
    cells_release(&cells);
    changed->activates_water = change_set_writes_fluid(set, changed);
    changed->is_spilled = true;
    return ok &&
           (changed->activates_water || water_find_nearby(editor->water, changed->box, set->cause,
                                                          &changed->activates_water, error));
}

static void evict_if_grown(change_set *set) {
    editor *editor = set->editor;
    if (pool_get_used_bytes(editor->memory->pool) <=
        set->pool_baseline + editor->memory->max_pending_bytes)
        return;
    // The most recently used columns are the neighbours of the next chunks.
    const uint64_t now = editor->cache->clock;
    chunk_cache_evict_older(editor->cache, now + 1 - (now - set->evicted_at) / 3);
    set->evicted_at = now;
    set->pool_baseline = pool_get_used_bytes(editor->memory->pool);
}

bool change_set_spill(change_set *set, karst_error *error) {
    for (size_t next = 0; next < BUFFER_COUNT(size_t, set->unspilled); next++) {
        changed_chunk *changed = get_changed(set, BUFFER_ITEMS(size_t, set->unspilled)[next]);
        if (!changed->is_spilled && !spill_chunk(set, changed, error))
            return false;
    }
    buffer_clear(&set->unspilled);
    buffer_clear(&set->editor->builder.forward);
    buffer_clear(&set->editor->builder.inverse);
    set->pending_bytes = 0;
    return true;
}

// A job that is loading a column would deliver the old cells after the commit.
static bool start_streaming(change_set *set, karst_error *error) {
    editor *editor = set->editor;
    if (!(set->transaction = writer_begin_direct(editor->storage->writer, error)))
        return false;
    jobs_drain(editor->workers->jobs, true);
    if (set->history)
        set->step = history_get_target(set->history, set->move);
    for (size_t index = 0; index < BUFFER_COUNT(changed_chunk, editor->changed_chunks); index++)
        buffer_append(&set->unspilled, &index, sizeof index);
    return true;
}

// While the store is unwritable, a change stays in memory up to the memory budget.
static bool try_streaming(change_set *set, size_t pending_bytes, karst_error *error) {
    const editor *editor = set->editor;
    if (pending_bytes <= editor->memory->budget || pending_bytes <= MIN_IN_MEMORY_BYTES) {
        set->has_failed_to_stream = set->has_failed_to_stream ||
                                    !writer_check(editor->storage->writer, nullptr) ||
                                    !start_streaming(set, nullptr);
        return true;
    }
    if (start_streaming(set, error))
        return true;
    error_prefix(error, "the edit is too large to wait in memory");
    return false;
}

bool change_set_limit_memory(change_set *set, karst_error *error) {
    const editor *editor = set->editor;
    // The undo log copies both patches, and so does the audit log.
    const size_t pending_bytes =
        set->pending_bytes +
        (set->audit ? 3 : 2) * (editor->builder.forward.size + editor->builder.inverse.size);
    const bool is_full = pending_bytes > editor->memory->max_pending_bytes;
    if (!set->transaction && is_full && !try_streaming(set, pending_bytes, error))
        return false;
    if (set->unspilled.failed)
        return fail_memory(error);
    if (set->transaction && (is_full || pending_bytes > MAX_SPILL_BYTES) &&
        !change_set_spill(set, error))
        return false;
    evict_if_grown(set);
    return true;
}

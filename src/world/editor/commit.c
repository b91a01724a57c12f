#include "world/editor/commit.h"

#include "world/cache/chunk_cache.h"
#include "world/cache/eviction.h"
#include "world/water/active_water.h"

// Appends the block count deltas of a counted change, multiplied by `sign`.
static void list_block_changes(const editor *editor, int sign, buffer *changes) {
    const block_table *blocks = editor->definition->blocks;
    for (int index = 0; editor->builder.block_deltas && index < blocks->count; index++) {
        const karst_block block = blocks->in_order[index];
        karst_block_change change = {block, sign * editor->builder.block_deltas[block]};
        if (change.added && block != KARST_AIR)
            buffer_append(changes, &change, sizeof change);
    }
}

// A `sign` of -1 takes back the previous call.
static bool call_inventory_hook(const change_set *set, int sign, karst_error *error) {
    if (!set->context)
        return true;
    const karst_commit_hook hook = set->context->commit_hook;
    if (hook.prepare && sign < 0) {
        hook.revert(hook.context);
        return true;
    }
    buffer changes = {.heap = set->editor->memory->heap};
    list_block_changes(set->editor, sign, &changes);
    const karst_commit commit = {set->cause, set->tag, BUFFER_ITEMS(karst_block_change, changes),
                                 BUFFER_COUNT(karst_block_change, changes), set};
    const karst_accountant accountant = set->context->accountant;
    karst_error ignored;
    error = error ? error : &ignored;
    bool ok = !changes.failed || fail_memory(error);
    if (ok && hook.prepare)
        ok = hook.prepare(hook.context, &commit, error);
    else if (ok && commit.block_count && accountant.settle)
        ok = accountant.settle(accountant.context, commit.blocks, commit.block_count, error);
    buffer_free(&changes);
    return ok;
}

static bool extends_group(const change_set *set) {
    return set->history && set->move == HISTORY_EXTEND;
}

// Reserves the capacity that index_chunks needs. Chunks come mostly column by column.
static bool reserve_indices(const change_set *set, karst_error *error) {
    editor *editor = set->editor;
    size_t column_count = 0;
    FOR_CHANGED (changed, editor)
        column_count += column_count == 0 || changed->position.x != changed[-1].position.x ||
                        changed->position.z != changed[-1].position.z;
    return (chunk_set_reserve(&editor->storage->stored_chunks.chunks, column_count) &&
            (!extends_group(set) ||
             chunk_set_reserve(&set->history->group_chunks, column_count))) ||
           fail_memory(error);
}

static bool reserve_audit_entry(const change_set *set, karst_error *error) {
    return !set->audit || audit_reserve(set->audit) || fail_memory(error);
}

static void index_chunks(const change_set *set) {
    FOR_CHANGED (changed, set->editor) {
        chunk_index_add(&set->editor->storage->stored_chunks, changed->position);
        if (extends_group(set))
            chunk_set_add(&set->history->group_chunks, changed->position);
    }
}

// Under the writer's lock, and before index_chunks. A group starts only with a changed cell.
static void commit_step(const change_set *set, uint64_t log_begin, bool counted) {
    if (!set->history || (extends_group(set) && !set->editor->changed_chunks.size))
        return;
    history *history = set->history;
    uint32_t new_chunk_count = 0;
    FOR_CHANGED (changed, set->editor)
        new_chunk_count += !history_has_chunk(history, set->move, changed->position);
    history_commit(history, set->move, log_begin, new_chunk_count, counted);
}

// ---- In memory ----

// Allocates everything that applying the deltas needs. A failure changes no cell.
static bool prepare_chunks(const change_set *set, karst_error *error) {
    editor *editor = set->editor;
    FOR_CHANGED (changed, editor) {
        const delta delta = change_set_get_delta(set, changed);
        if (!(changed->chunk = chunk_cache_load_chunk(editor->cache, changed->position, error)) ||
            !water_activate(editor->water, changed->box, change_set_writes_fluid(set, changed),
                            set->cause, error))
            return false;
        if (!change_set_prepare_chunk(set, changed, &changed->chunk->cells) ||
            (set->history && !delta_log_append(&set->history->log, &delta)) ||
            (set->audit && !delta_log_append(&set->audit->log, &delta)))
            return fail_memory(error);
    }
    return true;
}

// The lock is held throughout, so the cells, the step and the inventory are saved together.
static bool commit_in_memory(const change_set *set, bool counted, karst_error *error) {
    editor *editor = set->editor;
    writer_lock(editor->storage->writer);
    chunk_cache_set_pinned(editor->cache, true);
    const uint64_t log_begin = set->history ? set->history->log.end_offset : 0;
    const uint64_t audit_begin = set->audit ? set->audit->log.end_offset : 0;
    const bool is_limited = water_limit_regions(editor->water, error);
    const size_t region_count = water_count_regions(editor->water);
    const bool ok = is_limited && prepare_chunks(set, error) && reserve_indices(set, error) &&
                    reserve_audit_entry(set, error) && call_inventory_hook(set, 1, error);
    if (ok) {
        FOR_CHANGED (changed, editor) {
            chunk *chunk = changed->chunk;
            change_set_apply_chunk(set, changed, &chunk->cells);
            writer_mark_dirty(editor->storage->writer, &chunk->dirty,
                              chunk->dirty.is_changed ? 0
                                                      : estimate_unsaved_bytes(&chunk->cells, 0));
        }
        commit_step(set, log_begin, counted);
        if (set->audit && editor->changed_chunks.size)
            audit_add(set->audit, set->context->author, set->audit_cause, audit_begin, nullptr);
        index_chunks(set);
    } else {
        FOR_CHANGED (changed, editor)
            pool_release(changed->metadata);
        water_discard_regions(editor->water, region_count);
        if (set->history)
            delta_log_truncate(&set->history->log, log_begin);
        if (set->audit)
            delta_log_truncate(&set->audit->log, audit_begin);
    }
    chunk_cache_set_pinned(editor->cache, false);
    writer_unlock(editor->storage->writer);
    return ok;
}

// ---- Streamed ----

// Sets `old_count` to the number of regions that precede those which it adds.
static bool activate_spilled_water(const change_set *set, size_t *old_count, karst_error *error) {
    editor *editor = set->editor;
    writer_lock(editor->storage->writer);
    bool ok = water_limit_regions(editor->water, error);
    *old_count = water_count_regions(editor->water);
    FOR_CHANGED (changed, editor)
        ok = ok && (!changed->activates_water ||
                    water_activate(editor->water, changed->box, true, set->cause, error));
    writer_unlock(editor->storage->writer);
    return ok;
}

// The step must be in the list that the transaction saves, so a failure restores `old_list`.
static bool commit_transaction(const change_set *set, bool counted, step_list *old_list,
                               const buffer *positions, karst_error *error) {
    writer *writer = set->editor->storage->writer;
    history *history = set->history;
    writer_lock(writer);
    if (history) {
        *old_list = history->list;
        commit_step(set, history->log.end_offset, counted);
    }
    if (set->audit)
        audit_add(set->audit, set->context->author, set->audit_cause, set->audit->log.end_offset,
                  positions);
    writer_unlock(writer);
    if (writer_end_direct(writer, true, error))
        return true;
    if (history)
        history->list = *old_list;
    if (set->audit)
        audit_discard_streamed(set->audit);
    call_inventory_hook(set, -1, nullptr);
    return false;
}

static bool commit_streamed(change_set *set, bool counted, karst_error *error) {
    editor *editor = set->editor;
    step_list *old_list = heap_allocate(editor->memory->heap, sizeof *old_list);
    buffer positions = {.heap = editor->memory->heap};
    FOR_CHANGED (changed, editor)
        buffer_append(&positions, &changed->position, sizeof changed->position);
    size_t region_count = SIZE_MAX;
    bool ok =
        ((old_list && !positions.failed) || fail_memory(error)) && change_set_spill(set, error) &&
        reserve_indices(set, error) && reserve_audit_entry(set, error) &&
        activate_spilled_water(set, &region_count, error) && call_inventory_hook(set, 1, error);
    if (ok)
        ok = commit_transaction(set, counted, old_list, &positions, error);
    else
        (void)writer_end_direct(editor->storage->writer, false, nullptr);
    if (!ok) {
        writer_lock(editor->storage->writer);
        water_discard_regions(editor->water, region_count);
        writer_unlock(editor->storage->writer);
    }
    writer_resume(editor->storage->writer);
    heap_free(old_list);
    buffer_free(&positions);
    if (!ok)
        return false;
    index_chunks(set);
    FOR_CHANGED (changed, editor)
        chunk_cache_invalidate(editor->cache, changed->position);
    return true;
}

bool commit_change(change_set *set, bool counted, karst_error *error) {
    return set->transaction ? commit_streamed(set, counted, error)
                            : commit_in_memory(set, counted, error);
}

void commit_abandon(change_set *set) {
    if (!set->transaction)
        return;
    (void)writer_end_direct(set->editor->storage->writer, false, nullptr);
    writer_resume(set->editor->storage->writer);
}

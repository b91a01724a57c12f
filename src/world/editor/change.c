#include "world/editor/change.h"

#include "edit/flow.h"
#include "world/cache/chunk_cache.h"
#include "world/cache/eviction.h"
#include "world/cache/lighting.h"
#include "world/editor/commit.h"
#include "world/editor/observers.h"
#include "world/editor/unsupported.h"
#include "world/view/viewer_set.h"

#include <stdlib.h>

// After a failed change, the cache is emptied only if it has grown by this much.
enum { MIN_EVICTED_BYTES = 16 << 20 };

enum { STRIP_MASK = 15 }; // a strip is 16 chunks wide

// ---- Building patches ----

bool change_find_neighbours(chunk_cache *cache, const edit *edit, patch_builder *builder,
                            karst_error *error) {
    if (!edit_reads_neighbours(edit))
        return true;
    const karst_box part = box_intersect(edit->box, get_chunk_bounds(builder->chunk));
    karst_box read = edit->kind == EDIT_FLOW ? flow_get_read_box(part) : box_expand(part, 1);
    read.low.y -= edit_get_vertical_border(edit) - 1;
    read.high.y += edit_get_vertical_border(edit) - 1;
    FOR_BOX (at, box_to_chunks(read)) {
        int3 offset = int3_subtract(at, builder->chunk);
        const chunk_cells *cells = chunk_cache_load_or_air(cache, at, error);
        if (!cells)
            return false;
        builder->neighbours[get_neighbour_index(offset.x, offset.y, offset.z)] = cells;
    }
    return true;
}

bool change_check_metadata_size(int3 chunk, size_t size, karst_error *error) {
    const int3 origin = get_chunk_origin(chunk);
    return size <= KARST_MAX_CHUNK_METADATA_BYTES ||
           fail(
               error, KARST_ERROR_LIMIT,
               "too much metadata in the 32x32x32 cells from %d,%d,%d: the limit is %d MiB a chunk",
               origin.x, origin.y, origin.z, KARST_MAX_CHUNK_METADATA_BYTES >> 20);
}

static bool build_chunk_patch(change_set *set, const change *change, const edit *edit,
                              int3 position, buffer *unsupported, karst_error *error) {
    editor *editor = set->editor;
    karst_error cause;
    const chunk *chunk = chunk_cache_load_chunk(editor->cache, position, &cause);
    if (!chunk) // water stops at a corrupt chunk
        return edit->kind == EDIT_FLOW ? ignore_damage(&cause, error) : fail_with(error, &cause);

    patch_builder *builder = &editor->builder;
    patch_builder_open_chunk(builder, position);
    builder->neighbours[NEIGHBOURHOOD_CENTRE] = &chunk->cells;
    if (!change_find_neighbours(editor->cache, edit, builder, error))
        return false;
    if (!change->write)
        edit_write(edit, builder);
    else if (!change->write(change->write_context, builder, error))
        return false;
    patch_builder_close_chunk(builder);
    if (builder->forward.failed || builder->inverse.failed)
        return fail_memory(error);
    if (!builder->changed_channels)
        return true;
    if (builder->changed_channels & METADATA_CHANGED &&
        !(change_check_metadata_size(position, builder->metadata_size, error) &&
          storage_require_feature(editor->storage, FEATURE_CELL_METADATA, error)))
        return false;
    const changed_chunk *changed = change_set_record(set, SIZE_MAX);
    if (!changed)
        return fail_memory(error);
    return (change->cause != KARST_CAUSE_EDIT || change->keeps_unsupported ||
            unsupported_find(set, changed, unsupported, error)) &&
           observers_validate(set, changed, error);
}

// Steps through `chunks` in the order of compare_in_strips. Past the last one, x exceeds the box.
static int3 get_next_in_strips(karst_box chunks, int3 at) {
    karst_box strip = chunks;
    strip.low.x = max_int(chunks.low.x, at.x & ~STRIP_MASK);
    strip.high.x = min_int(chunks.high.x, at.x | STRIP_MASK);
    const int3 next = box_get_next_cell(strip, at);
    return next.z <= chunks.high.z ? next : (int3){strip.high.x + 1, chunks.low.y, chunks.low.z};
}

int compare_in_strips(const void *first, const void *second) {
    const int3 a = cell_to_chunk(((const edit *)first)->box.low);
    const int3 b = cell_to_chunk(((const edit *)second)->box.low);
    const int order = (a.x | STRIP_MASK) - (b.x | STRIP_MASK);
    return order ? order : chunk_compare(a, b);
}

static bool build_patches(change_set *set, const change *change, buffer *unsupported,
                          karst_error *error) {
    size_t total = 0, done = 0;
    for (size_t index = 0; index < change->count; index++)
        total += (size_t)box_get_volume(box_to_chunks(change->edits[index].box));
    // One chunk is too short to report, except to a paste's own callback.
    const bool reports = total > 1 || (total && change->edits->kind == EDIT_PASTE);
    for (size_t index = 0; index < change->count; index++) {
        const edit *edit = &change->edits[index];
        const karst_box chunks = box_to_chunks(edit->box);
        // The brush executors deliver their results in the order of FOR_BOX.
        for (int3 position = chunks.low; box_contains(chunks, position);
             position = edit->kind == EDIT_BRUSH ? box_get_next_cell(chunks, position)
                                                 : get_next_in_strips(chunks, position)) {
            if (edit_touches(edit, position) &&
                !((!reports || progress_update(change->progress, done, total, error)) &&
                  build_chunk_patch(set, change, edit, position, unsupported, error) &&
                  change_set_limit_memory(set, error)))
                return false;
            done++;
        }
    }
    return unsupported_remove(set, unsupported, reports ? change->progress : (progress_range){},
                              error);
}

// ---- After the commit ----

// Updates the sky heightmap, and invalidates the light and the meshes that depend on the chunk.
static void invalidate_dependents(editor *editor, const changed_chunk *changed,
                                  bool is_single_block) {
    const bool affects_light = changed->channels & (1 << CHANNEL_BLOCK | 1 << CHANNEL_DENSITY);
    karst_box shaded = changed->box;
    chunk_cache_record_edit(editor->cache, changed->position, affects_light ? &shaded : nullptr);
    if (changed->channels == METADATA_CHANGED)
        return;
    if (affects_light) {
        karst_box relit =
            box_to_chunks(box_intersect(box_expand(shaded, LIGHT_PADDING), get_world_bounds()));
        lighting_invalidate(editor->cache, relit);
        viewers_invalidate(editor->viewers, relit, STALE_LIGHT);
    }
    viewers_invalidate_lod(editor->viewers, changed->box);
    viewers_invalidate(editor->viewers, box_to_chunks(box_expand(changed->box, MESH_PADDING)),
                       is_single_block ? STALE_BLOCK : STALE_CELLS);
}

static void schedule_scratch_cleanup(editor *editor) {
    writer_lock(editor->storage->writer);
    writer_mark_dirty(editor->storage->writer, &editor->scratch_cleanup, 0);
    writer_unlock(editor->storage->writer);
}

static bool sets_one_block(const change *change) {
    return change->count == 1 && change->edits->kind == EDIT_FILL &&
           box_get_volume(change->edits->box) == 1;
}

static history_move get_history_move(const karst_context *context, karst_cause cause) {
    if (cause == KARST_CAUSE_EDIT)
        return context->is_grouping ? HISTORY_EXTEND : HISTORY_ADD;
    return cause == KARST_CAUSE_UNDO ? HISTORY_UNDO : HISTORY_REDO;
}

static change_set begin_change_set(editor *editor, const change *change) {
    const karst_cause cause = change->cause;
    karst_context *context = cause == KARST_CAUSE_FLOW ? nullptr : editor->context;
    const bool has_author = context && !context->is_simulation;
    audit_log *audit = &editor->storage->audit;
    return (change_set){.editor = editor,
                        .cause = cause,
                        .context = context,
                        .history = has_author ? &context->history : nullptr,
                        .move = get_history_move(editor->context, cause),
                        .tag = cause == KARST_CAUSE_EDIT ? editor->context->history.next_label.tag
                                                         : change->reverted_tag,
                        .audit = has_author && audit_is_enabled(audit) ? audit : nullptr,
                        .audit_cause = change->is_rollback ? KARST_CAUSE_UNDO : cause,
                        .unspilled.heap = editor->memory->heap,
                        .pool_baseline = pool_get_used_bytes(editor->memory->pool),
                        .evicted_at = editor->cache->clock,
                        .has_listeners = editor->listener.changed || editor->added_listeners.size};
}

bool editor_apply_change(editor *editor, const change *change, karst_error *error) {
    if (!editor_check_editable(editor, error))
        return false;
    if (change->cause != KARST_CAUSE_FLOW && !change->is_from_queue &&
        !editor_synchronize(editor, error))
        return false;
    writer_throttle(editor->storage->writer);
    chunk_cache_trim(editor->cache);
    patch_builder *builder = &editor->builder;
    if (change->counted &&
        (editor->context->accountant.settle || editor->context->commit_hook.prepare) &&
        !(builder->block_deltas = heap_allocate_zeroed(editor->memory->heap, BLOCK_ID_END,
                                                       sizeof *builder->block_deltas)))
        return fail_memory(error);
    const size_t initial_bytes = pool_get_used_bytes(editor->memory->pool);
    change_set set = begin_change_set(editor, change);
    buffer unsupported = {.heap = editor->memory->heap};
    editor->is_changing = true;

    bool ok = (!set.tag || storage_require_feature(editor->storage, FEATURE_STEP_NAMES, error)) &&
              build_patches(&set, change, &unsupported, error);
    if (ok)
        ok = commit_change(&set, change->counted, error);
    else
        commit_abandon(&set);
    editor->commit_count += ok;
    if (ok)
        FOR_CHANGED (changed, editor)
            invalidate_dependents(editor, changed, sets_one_block(change));
    if (ok && set.has_listeners)
        observers_notify(&set);
    if (ok && set.has_scratch_deltas)
        schedule_scratch_cleanup(editor);

    editor->is_changing = false;
    heap_free(builder->block_deltas);
    builder->block_deltas = nullptr;
    buffer_clear(&builder->forward);
    buffer_clear(&builder->inverse);
    buffer_clear(&editor->changed_chunks);
    buffer_free(&set.unspilled);
    buffer_free(&unsupported);
    // The chunks that a failed change has loaded may be all the memory there is.
    if (!ok && pool_get_used_bytes(editor->memory->pool) > initial_bytes + MIN_EVICTED_BYTES)
        chunk_cache_evict_all(editor->cache);
    return ok;
}

bool editor_apply_to_chunks(editor *editor, change change, const buffer *chunks,
                            karst_error *error) {
    change.count = BUFFER_COUNT(int3, *chunks);
    edit *edits = heap_allocate(editor->memory->heap, change.count * sizeof *edits);
    if (!edits)
        return fail_memory(error);
    for (size_t index = 0; index < change.count; index++)
        edits[index] =
            (edit){.kind = EDIT_PATCH, .box = get_chunk_bounds(BUFFER_ITEMS(int3, *chunks)[index])};
    qsort(edits, change.count, sizeof *edits, compare_in_strips);
    change.edits = edits;
    const bool ok = editor_apply_change(editor, &change, error);
    heap_free(edits);
    return ok;
}

bool editor_apply_edits(editor *editor, const edit *edits, size_t count, karst_progress progress,
                        karst_error *error) {
    if (count && edits->kind == EDIT_PASTE && edits->paste->progress.report)
        progress = edits->paste->progress;
    const change change = {edits, count, KARST_CAUSE_EDIT,
                           .counted = editor->context->accountant.counts_new_edits,
                           .progress = progress_make_range(progress)};
    return editor_apply_change(editor, &change, error);
}

bool editor_apply_in_group(editor *editor, karst_context *context, const change *change,
                           bool ends_group, karst_error *error) {
    karst_context *selected = editor->context;
    const bool was_grouping = context->is_grouping;
    editor->context = context;
    context->is_grouping = true;
    const bool ok = change && editor_apply_change(editor, change, error);
    if (ends_group)
        history_end_group(&context->history);
    context->is_grouping = was_grouping;
    editor->context = selected->is_closing ? editor->default_context : selected;
    return ok;
}

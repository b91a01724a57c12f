#include "world/editor/unsupported.h"

#include "base/hash_table.h"
#include "edit/support.h"
#include "world/cache/chunk_cache.h"
#include "world/editor/observers.h"

#include <stdlib.h>

static karst_box get_adjacent_chunks(karst_box cells) {
    return box_to_chunks(box_intersect(box_expand(cells, 1), get_world_bounds()));
}

// Returns false if no adjacent chunk can hold an attached block, so the patch need not be read.
static bool may_remove_support(editor *editor, const changed_chunk *changed) {
    if (!(changed->channels & (1 << CHANNEL_BLOCK | 1 << CHANNEL_DENSITY)))
        return false;
    const karst_box adjacent = get_adjacent_chunks(changed->box);
    FOR_BOX (position, adjacent) {
        const chunk_cells *cells = chunk_cache_find_cells(editor->cache, position);
        if (!cells || !support_can_skip_chunk(editor->definition->blocks, cells))
            return true;
    }
    return false;
}

bool unsupported_find(change_set *set, const changed_chunk *changed, buffer *cells,
                      karst_error *error) {
    editor *editor = set->editor;
    support_loss loss;
    if (!may_remove_support(editor, changed) ||
        !support_find_loss(&loss, editor->definition->blocks, changed->position,
                           patch_builder_get_cells(&editor->builder),
                           change_set_get_delta(set, changed).after))
        return true;
    const karst_box adjacent = get_adjacent_chunks(loss.box);
    FOR_BOX (position, adjacent) {
        if (box_is_empty(support_get_affected_box(&loss, position)))
            continue;
        const chunk_cells *neighbour = chunk_cache_load_or_air(editor->cache, position, error);
        if (!neighbour)
            return false;
        support_list_unsupported(&loss, editor->definition->blocks, position, neighbour, cells);
    }
    return !cells->failed || fail_memory(error);
}

typedef struct remover {
    change_set *set;
    hash_table indices; // of the changed chunks, by position
    buffer forward, inverse;
    buffer *next_cells;
} remover;

static void append_without_metadata(buffer *patch, const buffer *entries) {
    const patch_reader rest = patch_skip_entries(patch_make_reader(entries->bytes, entries->size));
    if (entries->size)
        buffer_append(patch, entries->bytes, (size_t)(rest.at - entries->bytes));
}

// Rebuilds a chunk's patch from its existing entries and the removal of `count` rows of `cells`.
static bool rebuild_chunk_patch(remover *remover, const row_cells *cells, size_t count,
                                karst_error *error) {
    change_set *set = remover->set;
    editor *editor = set->editor;
    const int3 position = cells->chunk;
    const uint32_t found = hash_table_find(&remover->indices, &position);
    const size_t index = found < remover->indices.count ? found : SIZE_MAX;
    buffer *forward = &remover->forward, *inverse = &remover->inverse;
    forward->size = inverse->size = 0;
    if (index != SIZE_MAX &&
        !change_set_copy_entries(set, &BUFFER_ITEMS(changed_chunk, editor->changed_chunks)[index],
                                 forward, inverse, error))
        return false;
    const chunk_cells *old_cells = chunk_cache_load_cells(editor->cache, position, error);
    if (!old_cells)
        return false;

    patch_builder *builder = &editor->builder;
    patch_builder_open_chunk(builder, position);
    builder->neighbours[NEIGHBOURHOOD_CENTRE] = old_cells;
    append_without_metadata(&builder->forward, forward);
    append_without_metadata(&builder->inverse, inverse);
    const patch_reader entries = patch_make_reader(forward->bytes, forward->size);
    support_remove_blocks(builder, entries, cells, count);
    if (builder->changed_channels)
        patch_builder_copy_metadata(builder, entries);
    patch_builder_close_chunk(builder);
    if (builder->forward.failed || builder->inverse.failed)
        return fail_memory(error);
    if (!builder->changed_channels) {
        builder->forward.size = builder->forward_start;
        builder->inverse.size = builder->inverse_start;
        return true;
    }
    const changed_chunk *changed = change_set_record(set, index);
    hash_table_insert(&remover->indices, &position);
    if (!changed || remover->indices.keys.failed)
        return fail_memory(error);
    return unsupported_find(set, changed, remover->next_cells, error) &&
           observers_validate(set, changed, error);
}

static int compare_by_chunk(const void *a, const void *b) {
    return chunk_compare(((const row_cells *)a)->chunk, ((const row_cells *)b)->chunk);
}

static bool remove_cells(remover *remover, buffer *list, progress_range progress,
                         karst_error *error) {
    row_cells *cells = BUFFER_ITEMS(row_cells, *list);
    const size_t count = BUFFER_COUNT(row_cells, *list);
    qsort(cells, count, sizeof *cells, compare_by_chunk);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_by_chunk(&cells[first], &cells[end]) == 0)
            end++;
        if (!rebuild_chunk_patch(remover, cells + first, end - first, error) ||
            !change_set_limit_memory(remover->set, error) ||
            !progress_update(progress, 1, 1, error))
            return false;
    }
    return true;
}

bool unsupported_remove(change_set *set, buffer *cells, progress_range progress,
                        karst_error *error) {
    editor *editor = set->editor;
    if (!cells->size)
        return true;
    const buffer empty = {.heap = editor->memory->heap};
    remover remover = {set, hash_table_make(editor->memory->heap, sizeof(int3)), empty, empty,
                       cells};
    FOR_CHANGED (changed, editor)
        hash_table_insert(&remover.indices, &changed->position);
    bool ok = !remover.indices.keys.failed || fail_memory(error);
    while (ok && cells->size) {
        buffer current = *cells;
        *cells = empty;
        ok = remove_cells(&remover, &current, progress, error);
        buffer_free(&current);
    }
    hash_table_free(&remover.indices);
    buffer_free(&remover.forward);
    buffer_free(&remover.inverse);
    return ok;
}

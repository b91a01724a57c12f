#include "world/reclaim/reclaimer.h"

#include "store/number_usage.h"

typedef struct usage {
    bool numbers[BLOCK_ID_END], ids[BLOCK_ID_END];
} usage;

// Saves everything. Only a transaction migrates a version 1 store, or writes the names of numbers
// that a transaction assigned before it rolled back.
static bool save_everything(world_storage *storage, karst_error *error) {
    if (!writer_flush(storage->writer, error))
        return false;
    if (store_get_version(storage->store) > 1 && palette_is_saved(&storage->palette))
        return true;
    if (!writer_begin_direct(storage->writer, error))
        return false;
    const bool ok = writer_end_direct(storage->writer, true, error);
    writer_resume(storage->writer);
    return ok;
}

// The result is cached, since a caller may retry many times while every id is in use.
static bool scan_chunks(block_reclaimer *reclaimer, progress_range progress, karst_error *error) {
    const editor *editor = reclaimer->editor;
    if (reclaimer->numbers_in_chunks && reclaimer->scanned_at == editor->commit_count)
        return true;
    reclaimer_close(reclaimer);
    bool *numbers = heap_allocate_zeroed(editor->memory->heap, BLOCK_ID_END, sizeof *numbers);
    if (!numbers)
        return fail_memory(error);
    if (!numbers_find_in_chunks(editor->storage->store, editor->memory->pool, progress, numbers,
                                error)) {
        heap_free(numbers);
        return false;
    }
    reclaimer->numbers_in_chunks = numbers;
    reclaimer->scanned_at = editor->commit_count;
    return true;
}

// Once everything is saved, a resident chunk has only the blocks of a stored one or the recipe's.
static bool find_usage(block_reclaimer *reclaimer, bool keeps_exposed, usage *usage,
                       progress_range progress, karst_error *error) {
    world_storage *storage = reclaimer->editor->storage;
    const palette *palette = &storage->palette;
    if (!save_everything(storage, error) || !scan_chunks(reclaimer, progress, error) ||
        !numbers_find_in_groups(storage->store, usage->numbers, error))
        return false;
    for (int number = 1; number <= palette->max_number; number++)
        usage->ids[palette->ids[number]] |= usage->numbers[number] ||
                                            reclaimer->numbers_in_chunks[number] ||
                                            (keeps_exposed && palette_was_decoded(palette, number));
    summary_table_mark_blocks(&reclaimer->editor->viewers->summaries, usage->ids);
    block_table_mark_retained(palette->blocks, keeps_exposed, usage->ids);
    return true;
}

// One transaction, so that a crash leaves either the old numbers or the new.
static bool commit_freeing(world_storage *storage, const bool kept[BLOCK_ID_END],
                           progress_range progress, karst_error *error) {
    transaction *transaction = writer_begin_direct(storage->writer, error);
    if (!transaction)
        return false;
    const bool ok =
        writer_end_direct(storage->writer, numbers_free(transaction, kept, progress, error), error);
    if (ok) {
        palette_free_numbers(&storage->palette, kept);
        block_table_free_ids(storage->palette.blocks, kept);
    }
    writer_resume(storage->writer);
    return ok;
}

static bool free_ids(block_reclaimer *reclaimer, bool keeps_exposed, karst_progress progress,
                     size_t *freed_count, karst_error *error) {
    editor *editor = reclaimer->editor;
    const block_table *blocks = editor->definition->blocks;
    const progress_range range = progress_make_range(progress);
    usage *usage = heap_allocate_zeroed(editor->memory->heap, 1, sizeof *usage);
    if (!usage)
        return fail_memory(error);
    editor->is_changing = true;
    bool ok = find_usage(reclaimer, keeps_exposed, usage, progress_slice(range, 0, 0.5), error);
    size_t count = 0;
    for (int index = 0; ok && index < blocks->count; index++)
        count += !usage->ids[blocks->in_order[index]];
    ok = ok && (count == 0 ||
                commit_freeing(editor->storage, usage->ids, progress_slice(range, 0.5, 1), error));
    editor->is_changing = false;
    heap_free(usage);
    if (ok && freed_count)
        *freed_count = count;
    return ok;
}

// Pending brush operations and running jobs hold ids that may be in no cell.
bool reclaimer_free_unused(block_reclaimer *reclaimer, karst_progress progress, size_t *freed_count,
                           karst_error *error) {
    editor *editor = reclaimer->editor;
    if (!editor_check_editable(editor, error) || !editor_synchronize(editor, error))
        return false;
    jobs_drain(editor->workers->jobs, true);
    if (!free_ids(reclaimer, false, progress, freed_count, error))
        return false;
    editor->definition->blocks->is_exhausted = false;
    reclaimer->has_freed_unexposed = true;
    return true;
}

// Whatever is in memory has been exposed, so nothing needs to be waited for. A block becomes unused
// only after it is decoded, which exposes it, so a second pass could free nothing.
bool reclaimer_free_unexposed(block_reclaimer *reclaimer, karst_progress progress) {
    editor *editor = reclaimer->editor;
    block_table *blocks = editor->definition->blocks;
    size_t freed_count = 0;
    if (!blocks->is_exhausted || reclaimer->has_freed_unexposed ||
        !editor_check_editable(editor, nullptr))
        return false;
    reclaimer->has_freed_unexposed = free_ids(reclaimer, true, progress, &freed_count, nullptr);
    blocks->is_exhausted = freed_count == 0;
    return freed_count > 0;
}

void reclaimer_close(block_reclaimer *reclaimer) {
    heap_free(reclaimer->numbers_in_chunks);
    reclaimer->numbers_in_chunks = nullptr;
}

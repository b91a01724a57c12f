#include "world/editor/undo.h"

#include "world/editor/change.h"
#include "world/editor/context.h"

typedef struct reversion {
    step_reader reader;
    buffer entries;
} reversion;

static void write_entries(patch_reader entries, patch_builder *builder) {
    edit_write(
        &(edit){.kind = EDIT_PATCH, .box = get_chunk_bounds(builder->chunk), .entries = entries},
        builder);
}

static bool write_reversion(void *context, patch_builder *builder, karst_error *error) {
    reversion *reversion = context;
    delta single;
    if (!step_reader_read_single(&reversion->reader, builder->chunk, &single, error))
        return false;
    if (delta_is_current(&single, patch_builder_get_cells(builder))) {
        write_entries(single.before, builder);
        return true;
    }
    dense_delta *delta = step_reader_read(&reversion->reader, builder->chunk, error);
    if (!delta)
        return false;
    buffer *entries = &reversion->entries;
    buffer_clear(entries);
    dense_delta_write_revert(delta, patch_builder_get_cells(builder), entries);
    if (entries->failed)
        return fail_memory(error);
    write_entries(patch_make_reader(entries->bytes, entries->size), builder);
    patch_builder_write_metadata(builder, delta->before.masks[CHANNEL_BLOCK],
                                 metadata_list_from_buffer(&delta->before.metadata));
    return true;
}

static bool revert_step(editor *editor, reversion *reversion, karst_cause cause,
                        karst_progress progress, karst_error *error) {
    const step_reader *reader = &reversion->reader;
    const change change = {.cause = cause,
                           .counted = reader->step.flags & STEP_COUNTED,
                           .reverted_tag = reader->step.label.tag,
                           .write = write_reversion,
                           .write_context = reversion,
                           .progress = progress_make_range(progress)};
    return editor_apply_to_chunks(editor, change, &reader->chunks, error);
}

bool editor_move_in_history(editor *editor, karst_cause cause, karst_progress progress, bool *done,
                            karst_error *error) {
    bool ignored;
    done = done ? done : &ignored;
    *done = false;
    if (!editor_check_idle(editor, error) || !editor_synchronize(editor, error))
        return false;
    context_end_group(editor->context);
    history *history = &editor->context->history;
    const history_move move = cause == KARST_CAUSE_UNDO ? HISTORY_UNDO : HISTORY_REDO;
    if (!history_can_move(history, move))
        return true;
    if (!storage_check_writable(editor->storage, error) ||
        !history_migrate_step(history, move, progress, error) ||
        !history_load_label(history, history->list.cursor - (move == HISTORY_UNDO), &(step_label){},
                            error))
        return false;
    reversion reversion = {.entries.heap = editor->memory->heap};
    *done = step_reader_open(&reversion.reader, history, move, error) &&
            revert_step(editor, &reversion, cause, progress, error);
    step_reader_close(&reversion.reader);
    buffer_free(&reversion.entries);
    return *done;
}

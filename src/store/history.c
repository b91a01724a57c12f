#include "store/history.h"

#include "shared/utf8_text.h"
#include "store/version_1.h"

#include <stdlib.h>

static int compare_ids(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static bool contains_id(const uint64_t *sorted_ids, size_t count, uint64_t id) {
    return bsearch(&id, sorted_ids, count, sizeof id, compare_ids);
}

// Returns how many steps may have deltas or a label, and sorts their ids into `ids`.
static size_t list_ids(step_list *list, uint64_t ids[KARST_UNDO_STEPS + 1]) {
    size_t count = 0;
    FOR_STEPS (step, list)
        if (step->chunk_count > 0 || step_label_is_set(&step->label) ||
            step->flags & STEP_LABEL_UNREAD)
            ids[count++] = step->id;
    qsort(ids, count, sizeof *ids, compare_ids);
    return count;
}

// ---- Saving ----

typedef struct history_snapshot {
    log_view log;
    bool has_converted_steps;
    uint64_t ids[KARST_UNDO_STEPS + 1];
    size_t id_count;
    step_list list; // truncated to step_list_get_used_size
} history_snapshot;

static history *get_history(const entry_snapshot *snapshot) {
    return CONTAINER_OF(snapshot->entry, history, dirty);
}

static bool capture_history(entry_snapshot *snapshot) {
    history *history = get_history(snapshot);
    const size_t list_size = step_list_get_used_size(&history->list);
    history_snapshot *state = snapshot->state =
        heap_allocate(store_get_heap(history->store), offsetof(history_snapshot, list) + list_size);
    if (!state)
        return false;
    state->log = delta_log_pin(&history->log);
    memcpy(&state->list, &history->list, list_size);
    return true;
}

static bool write_unsaved_deltas(const history *history, history_snapshot *state,
                                 transaction *transaction, karst_error *error) {
    delta_merger merger;
    delta_merger_init(&merger, history->store, history->palette);
    buffer deltas = {.heap = store_get_heap(history->store)};
    bool ok = true;
    FOR_STEPS (step, &state->list) {
        log_view_collect(state->log, step->log_begin, step->log_end, &deltas);
        ok = ok && (!deltas.failed || fail_memory(error));
        const logged_delta *items = BUFFER_ITEMS(logged_delta, deltas);
        for (size_t index = 0, count, total = BUFFER_COUNT(logged_delta, deltas);
             ok && index < total; index += count) {
            count = count_deltas_of_chunk(items + index, total - index);
            const store_key key =
                step_get_key((step_reference){history->author, step->id}, items[index].delta.chunk);
            ok = delta_merger_write(
                &merger, transaction, key.text,
                contains_id(history->stored_ids, history->stored_count, step->id), items + index,
                count, error);
        }
    }
    buffer_free(&deltas);
    delta_merger_free(&merger);
    return ok;
}

// A tag follows the name's terminator.
static bool write_label(store *store, step_reference reference, const step_label *label,
                        karst_error *error) {
    uint8_t value[sizeof *label];
    const size_t length = strlen(label->text);
    memcpy(value, label->text, length + 1);
    memcpy(value + length + 1, &label->tag, sizeof label->tag);
    return store_write(store, step_get_label_key(reference).text, value,
                       label->tag ? length + 1 + sizeof label->tag : length, error);
}

// A step's label never changes, so it is written by the first transaction that has the step.
static bool write_new_labels(const history *history, step_list *list, karst_error *error) {
    FOR_STEPS (step, list)
        if (step_label_is_set(&step->label) &&
            !contains_id(history->stored_ids, history->stored_count, step->id) &&
            !write_label(history->store, (step_reference){history->author, step->id}, &step->label,
                         error))
            return false;
    return true;
}

// Only the thread that saves modifies `stored_ids`, so it may read them without the lock.
static bool write_history(entry_snapshot *snapshot, transaction *transaction, karst_error *error) {
    const history *history = get_history(snapshot);
    history_snapshot *state = snapshot->state;
    store *store = history->store;
    state->has_converted_steps = transaction->is_migrating;
    bool ok = (!transaction->is_migrating ||
               version_1_convert_steps(&state->list, store, transaction->pool,
                                       transaction->progress, error)) &&
              write_unsaved_deltas(history, state, transaction, error) &&
              write_new_labels(history, &state->list, error);
    state->id_count = list_ids(&state->list, state->ids);
    for (size_t index = 0; ok && index < history->stored_count; index++) {
        const step_reference reference = {history->author, history->stored_ids[index]};
        ok = contains_id(state->ids, state->id_count, reference.id) ||
             store_remove_prefix(store, step_get_prefix(reference).text, error);
    }
    return ok && step_list_write(&state->list, store, history->author, error);
}

// A step of version 1 keeps its number until it is discarded, which ends its mark too.
static void adopt_converted_steps(step_list *list, step_list *converted) {
    for (uint64_t number = list->oldest; number < list->end; number++) {
        step_info *step = step_list_get(list, number);
        if (step->flags & STEP_VERSION_1)
            *step = *step_list_get(converted, number);
    }
}

static void release_history(entry_snapshot *snapshot, bool committed) {
    history *history = get_history(snapshot);
    history_snapshot *state = snapshot->state;
    if (committed) {
        memcpy(history->stored_ids, state->ids, state->id_count * sizeof *state->ids);
        history->stored_count = state->id_count;
        if (state->has_converted_steps)
            adopt_converted_steps(&history->list, &state->list);
    }
    delta_log_unpin(&history->log, committed ? state->log.end_offset : 0);
    heap_free(state);
}

static const entry_type history_type = {capture_history, write_history, release_history};

// ---- Reading steps ----

static uint64_t get_crossed_number(const step_list *list, history_move move) {
    return list->cursor - (move == HISTORY_UNDO);
}

static step_info get_step(history *history, history_move move) {
    writer_lock(history->writer);
    step_list *list = &history->list;
    const step_info step =
        move == HISTORY_EXTEND ? list->group : *step_list_get(list, get_crossed_number(list, move));
    writer_unlock(history->writer);
    return step;
}

// A damaged or invalid value leaves `label` empty, so that it cannot block an undo.
static bool read_label(store *store, step_reference reference, step_label *label,
                       karst_error *error) {
    buffer value = {.heap = store_get_heap(store)};
    bool found;
    karst_error cause;
    const bool ok = store_read(store, step_get_label_key(reference).text, &value, &found, &cause);
    const size_t tag_size = 1 + sizeof label->tag;
    if (ok && found && value.size >= tag_size && value.bytes[value.size - tag_size] == 0) {
        memcpy(&label->tag, value.bytes + value.size - sizeof label->tag, sizeof label->tag);
        value.size -= tag_size;
    }
    if (ok && found && value.size > 0 && value.size < sizeof label->text &&
        is_valid_utf8((const char *)value.bytes, value.size))
        memcpy(label->text, value.bytes, value.size);
    buffer_free(&value);
    return ok || ignore_damage(&cause, error);
}

bool history_load_label(history *history, uint64_t number, step_label *label, karst_error *error) {
    step_info *step = step_list_get(&history->list, number);
    writer_lock(history->writer);
    const step_info copy = *step;
    writer_unlock(history->writer);
    *label = copy.label;
    if (!(copy.flags & STEP_LABEL_UNREAD))
        return true;
    if (!read_label(history->store, (step_reference){history->author, copy.id}, label, error))
        return false;
    writer_lock(history->writer);
    step->label = *label;
    step->flags &= ~STEP_LABEL_UNREAD;
    writer_unlock(history->writer);
    return true;
}

bool history_migrate_step(history *history, history_move move, karst_progress progress,
                          karst_error *error) {
    if (!(get_step(history, move).flags & STEP_VERSION_1))
        return true;
    transaction *transaction = writer_begin_direct(history->writer, error);
    if (!transaction)
        return false;
    transaction->progress = progress;
    const bool ok = writer_end_direct(history->writer, true, error);
    writer_resume(history->writer);
    return ok;
}

static int compare_positions(const void *first, const void *second) {
    return chunk_compare(*(const int3 *)first, *(const int3 *)second);
}

static void sort_unique_positions(buffer *positions) {
    int3 *items = BUFFER_ITEMS(int3, *positions);
    size_t count = BUFFER_COUNT(int3, *positions), kept = 0;
    if (count > 1)
        qsort(items, count, sizeof *items, compare_positions);
    for (size_t index = 0; index < count; index++)
        if (kept == 0 || !int3_equal(items[index], items[kept - 1]))
            items[kept++] = items[index];
    positions->size = kept * sizeof *items;
}

// The writer may commit the unsaved deltas meanwhile, but merging them again changes nothing.
bool step_reader_open(step_reader *reader, history *history, history_move move,
                      karst_error *error) {
    heap *heap = store_get_heap(history->store);
    writer_lock(history->writer);
    *reader =
        (step_reader){history, get_step(history, move), .unsaved.heap = heap, .chunks.heap = heap};
    reader->is_stored = contains_id(history->stored_ids, history->stored_count, reader->step.id);
    const log_view log = delta_log_pin(&history->log);
    writer_unlock(history->writer);

    const step_reference reference = {history->author, reader->step.id};
    if (reader->is_stored && !step_list_chunks(history->store, reference, &reader->chunks, error))
        return false;
    log_view_collect(log, reader->step.log_begin, reader->step.log_end, &reader->unsaved);
    for (size_t index = 0; index < BUFFER_COUNT(logged_delta, reader->unsaved); index++)
        buffer_append(&reader->chunks,
                      &BUFFER_ITEMS(logged_delta, reader->unsaved)[index].delta.chunk,
                      sizeof(int3));
    if (reader->unsaved.failed || reader->chunks.failed)
        return fail_memory(error);
    sort_unique_positions(&reader->chunks);
    return BUFFER_COUNT(int3, reader->chunks) == reader->step.chunk_count ||
           store_fail_unreadable(history->store, step_get_prefix(reference).text, error);
}

void step_reader_close(step_reader *reader) {
    history *history = reader->history;
    buffer_free(&reader->unsaved);
    buffer_free(&reader->chunks);
    writer_lock(history->writer);
    delta_log_unpin(&history->log, 0);
    writer_unlock(history->writer);
}

// Returns the unsaved deltas of `chunk`, and sets `count`.
static const logged_delta *find_unsaved(const step_reader *reader, int3 chunk, size_t *count) {
    const logged_delta *unsaved = BUFFER_ITEMS(logged_delta, reader->unsaved);
    const size_t total = BUFFER_COUNT(logged_delta, reader->unsaved);
    size_t first = 0;
    for (size_t end = total; first < end;) {
        const size_t middle = (first + end) / 2;
        if (chunk_compare(unsaved[middle].delta.chunk, chunk) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    const bool has_unsaved = first < total && int3_equal(unsaved[first].delta.chunk, chunk);
    *count = has_unsaved ? count_deltas_of_chunk(unsaved + first, total - first) : 0;
    return has_unsaved ? unsaved + first : nullptr;
}

static store_key get_delta_key(const step_reader *reader, int3 chunk) {
    return step_get_key((step_reference){reader->history->author, reader->step.id}, chunk);
}

dense_delta *step_reader_read(step_reader *reader, int3 chunk, karst_error *error) {
    size_t count;
    const logged_delta *unsaved = find_unsaved(reader, chunk, &count);
    history *history = reader->history;
    return delta_merger_run(&history->merger,
                            reader->is_stored ? get_delta_key(reader, chunk).text : nullptr, chunk,
                            unsaved, count, error)
               ? history->merger.dense
               : nullptr;
}

bool step_reader_read_single(step_reader *reader, int3 chunk, delta *single, karst_error *error) {
    size_t count;
    const logged_delta *unsaved = find_unsaved(reader, chunk, &count);
    *single = count == 1 && !reader->is_stored ? unsaved->delta : (delta){};
    return count || delta_merger_read(&reader->history->merger, get_delta_key(reader, chunk).text,
                                      chunk, true, single, error);
}

// ---- Changing the list ----

bool history_can_move(const history *history, history_move move) {
    const step_list *list = &history->list;
    return move == HISTORY_UNDO ? list->cursor > list->oldest : list->cursor < list->end;
}

static bool has_open_group(const history *history) { return history->list.group.flags & STEP_OPEN; }

step_reference history_get_target(const history *history, history_move move) {
    return (step_reference){history->author, move == HISTORY_EXTEND && has_open_group(history)
                                                 ? history->list.group.id
                                                 : history->list.next_id};
}

void history_commit(history *history, history_move move, uint64_t log_begin,
                    uint32_t new_chunk_count, bool is_counted) {
    step_list *list = &history->list;
    step_info step = {.id = list->next_id, .log_begin = log_begin, .label = history->next_label};
    if (move == HISTORY_EXTEND && has_open_group(history))
        step = list->group;
    else
        list->next_id++;
    step.chunk_count += new_chunk_count;
    step.flags |= (is_counted ? STEP_COUNTED : 0U) | (move == HISTORY_EXTEND ? STEP_OPEN : 0U);
    step.log_end = history->log.end_offset;

    if (move == HISTORY_ADD) {
        step_list_push(list, step);
    } else if (move == HISTORY_EXTEND) {
        list->group = step;
    } else {
        step_info *crossed = step_list_get(list, get_crossed_number(list, move));
        step.label = crossed->label;
        *crossed = step;
        list->cursor = move == HISTORY_UNDO ? list->cursor - 1 : list->cursor + 1;
    }
    writer_mark_dirty(history->writer, &history->dirty, step.log_end - log_begin);
}

// A group that cannot be read is assumed to have changed something, and so is kept.
static bool is_group_without_effect(history *history) {
    step_reader reader;
    bool is_unchanged = step_reader_open(&reader, history, HISTORY_EXTEND, nullptr);
    for (size_t index = 0; is_unchanged && index < BUFFER_COUNT(int3, reader.chunks); index++) {
        const dense_delta *delta =
            step_reader_read(&reader, BUFFER_ITEMS(int3, reader.chunks)[index], nullptr);
        is_unchanged = delta && !dense_delta_changes_any_cell(delta);
    }
    step_reader_close(&reader);
    return is_unchanged;
}

void history_end_group(history *history) {
    if (!has_open_group(history))
        return;
    const bool keeps_step = !is_group_without_effect(history);
    writer_lock(history->writer);
    step_list_close_group(&history->list, keeps_step);
    writer_mark_dirty(history->writer, &history->dirty, 0);
    writer_unlock(history->writer);
    chunk_set_free(&history->group_chunks);
}

// ---- Lifetime ----

bool history_open(history *history, uint32_t author, store *store, writer *writer,
                  const palette *palette, pool *pool, karst_error *error) {
    history->dirty = (dirty_entry){.type = &history_type};
    history->store = store;
    history->writer = writer;
    history->palette = palette;
    history->author = author;
    history->group_chunks = chunk_set_make(store_get_heap(store));
    history->log = (delta_log){.pool = pool};
    delta_merger_init(&history->merger, store, palette);
    const bool migrates = author == 0 && store_get_version(store) == 1;
    if (!(migrates ? version_1_read_steps(&history->list, store, error)
                   : step_list_read(&history->list, store, author, error)))
        return false;
    history->stored_count = list_ids(&history->list, history->stored_ids);
    if (store_is_read_only(store)) // the group may be a running writer's
        step_list_close_group(&history->list, false);
    if (store_is_read_only(store) || !(migrates || has_open_group(history)))
        return true;

    // Both are saved with the first change, so that merely opening a world writes nothing.
    const bool keeps_step =
        has_open_group(history) && (migrates || !is_group_without_effect(history));
    writer_lock(writer);
    step_list_close_group(&history->list, keeps_step);
    writer_defer(writer, &history->dirty);
    writer_unlock(writer);
    return true;
}

void history_close(history *history) {
    chunk_set_free(&history->group_chunks);
    delta_merger_free(&history->merger);
    delta_log_free(&history->log);
}

// One author's undo history. An edit appends its deltas to a log in memory, and the writer moves
// them to the store. A group is a step that later edits extend, so it is saved as it grows, and
// ending it or recovering it after a crash only moves it into the list.
//
// Undoing or redoing a step is an edit too: its deltas form a new step that replaces the old one.
#pragma once

#include "grid/chunk_set.h"
#include "store/step.h"
#include "store/step_list.h"
#include "store/writer.h"

typedef enum history_move : uint8_t {
    HISTORY_ADD,    // a new step
    HISTORY_EXTEND, // more of the open group
    HISTORY_UNDO,
    HISTORY_REDO,
} history_move;

typedef struct history {
    dirty_entry dirty;
    store *store;
    writer *writer;
    const palette *palette;
    uint32_t author;
    step_label next_label; // of the steps that edits start
    chunk_set group_chunks;
    delta_merger merger; // the owner thread's

    // Under the writer's lock.
    delta_log log;
    uint64_t
        stored_ids[KARST_UNDO_STEPS + 1]; // sorted; of the steps that may have committed values
    size_t stored_count;
    step_list list;
} history;

// A group that a crash left open becomes a step. `history` must not move until it is closed.
[[nodiscard]] bool history_open(history *history, uint32_t author, store *store, writer *writer,
                                const palette *palette, pool *pool, karst_error *error);
void history_close(history *history); // once the writer has stopped

// For HISTORY_UNDO or HISTORY_REDO: whether there is such a step.
bool history_can_move(const history *history, history_move move);

// Sets `label` to that of step `number`, which it reads from the store on first use. A step must be
// loaded before it is undone or redone, or its successor has no label.
[[nodiscard]] bool history_load_label(history *history, uint64_t number, step_label *label,
                                      karst_error *error);

// Returns the step that will hold the deltas of `move`.
step_reference history_get_target(const history *history, history_move move);

// Whether deltas of `chunk` have already been added to that step.
static inline bool history_has_chunk(const history *history, history_move move, int3 chunk) {
    return move == HISTORY_EXTEND && chunk_set_contains(&history->group_chunks, chunk);
}

// Under the writer's lock, and cannot fail. The deltas are either in the log from `log_begin`, or
// in the open transaction. `new_chunk_count` counts those of chunks that the step did not have.
void history_commit(history *history, history_move move, uint64_t log_begin,
                    uint32_t new_chunk_count, bool is_counted);

// Makes the open group a step, unless its edits cancel out. It cannot fail.
void history_end_group(history *history);

// Migrates the store if the step that `move` would undo or redo is still in version 1's form, in
// which it cannot be read.
[[nodiscard]] bool history_migrate_step(history *history, history_move move,
                                        karst_progress progress, karst_error *error);

// Reads a step a chunk at a time, from the store and the log together.
typedef struct step_reader {
    history *history;
    step_info step;
    bool is_stored;
    buffer unsaved; // logged_delta
    buffer chunks;  // int3, in chunk_compare order
} step_reader;

// Opens the step that `move` would undo, redo or extend. Close it even if this fails.
[[nodiscard]] bool step_reader_open(step_reader *reader, history *history, history_move move,
                                    karst_error *error);
void step_reader_close(step_reader *reader);

// Returns the delta of one of `reader->chunks`, valid until the next call, or nullptr on failure.
dense_delta *step_reader_read(step_reader *reader, int3 chunk, karst_error *error);

// The same without expanding it, if it needs no merging. Otherwise `single` is empty.
[[nodiscard]] bool step_reader_read_single(step_reader *reader, int3 chunk, delta *single,
                                           karst_error *error);

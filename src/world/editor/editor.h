// The editor: the state of the change in progress, and the edit contexts of the authors.
#pragma once

#include "edit/patch_builder.h"
#include "karst.h"
#include "store/history.h"
#include "world/view/viewer_set.h"
#include "world/water/active_water.h"

typedef struct editor editor;

// Holds deltas of a streamed change for its listeners, where no undo step holds exactly those.
static constexpr step_reference SCRATCH_STEP = {UINT32_MAX, 0};

// One author's editing state.
struct karst_context {
    editor *editor;
    karst_context *next;
    bool is_open;       // a closed context stays listed until its history is saved
    bool is_grouping;   // between karst_stroke_begin and karst_stroke_end
    bool is_closing;    // closed from a callback, and still to be finalized
    bool is_simulation; // it has no author, and `history` stays zeroed
    karst_accountant accountant;
    karst_commit_hook commit_hook;
    karst_validator validator;
    char author[KARST_MAX_AUTHOR_NAME + 1];
    history history;
};

// `wait` applies the edits that were accepted earlier and are still being computed.
typedef struct edit_barrier {
    bool (*wait)(void *context, karst_error *error);
    void *context;
} edit_barrier;

struct editor {
    const world_memory *memory;
    const world_definition *definition;
    world_storage *storage;
    worker_pool *workers;
    chunk_cache *cache;
    viewer_set *viewers;
    active_water *water;
    karst_error *async_error; // receives the failures of calls that cannot return one

    patch_builder builder;
    buffer changed_chunks; // changed_chunk
    karst_context *contexts, *default_context;
    karst_context *context; // the selected one
    karst_listener listener;
    buffer added_listeners; // karst_listener; zeroed if it was removed by a callback
    delta_merger merger;
    dirty_entry scratch_cleanup; // deletes SCRATCH_STEP
    edit_barrier barrier;
    uint64_t commit_count;
    bool has_closing_contexts;
    bool is_changing; // so any call from the host comes from a callback
};

// Opens and selects the default context. `barrier` is not called until the first edit.
[[nodiscard]] bool editor_open(editor *editor, viewer_set *viewers, active_water *water,
                               edit_barrier barrier, karst_error *error);

// The writer thread must have stopped.
void editor_close(editor *editor);

// Waits for pending brush operations, and applies them. editor_apply_change does so itself; call
// this only before reading state that must include every earlier edit.
[[nodiscard]] static inline bool editor_synchronize(editor *editor, karst_error *error) {
    return editor->barrier.wait(editor->barrier.context, error);
}

// Fails if it is called from a callback of a change.
[[nodiscard]] static inline bool editor_check_idle(const editor *editor, karst_error *error) {
    return !editor->is_changing ||
           fail(error, KARST_ERROR_ARGUMENT, "a callback cannot edit, save or update the world");
}

// As editor_check_idle, and also fails if the world is read-only.
[[nodiscard]] static inline bool editor_check_editable(const editor *editor, karst_error *error) {
    return editor_check_idle(editor, error) && storage_check_writable(editor->storage, error);
}

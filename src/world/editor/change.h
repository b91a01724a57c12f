// The only path by which cells change: build each chunk's patch against the old cells, then commit.
#pragma once

#include "base/progress.h"
#include "edit/edit.h"
#include "world/editor/editor.h"

// Writes the values of the chunk that `builder` has open.
typedef bool (*change_writer)(void *context, patch_builder *builder, karst_error *error);

typedef struct change {
    const edit *edits; // no two may touch the same chunk
    size_t count;
    karst_cause cause;
    bool counted;        // the pre-commit hook on block counts may veto it
    change_writer write; // if set, it replaces edit_write
    void *write_context;
    progress_range progress;
    uint64_t reverted_tag;  // of the step that an undo or redo reverts
    bool keeps_unsupported; // it removes no block that loses its support
    bool is_rollback;       // the audit log lists it as an undo
    bool is_from_queue;     // the result of a queued brush operation, which precedes any others
} change;

// Loads the neighbours of the open chunk of `builder` that `edit` reads.
[[nodiscard]] bool change_find_neighbours(chunk_cache *cache, const edit *edit,
                                          patch_builder *builder, karst_error *error);

// Fails if `chunk` cannot hold a metadata list of `size` bytes.
[[nodiscard]] bool change_check_metadata_size(int3 chunk, size_t size, karst_error *error);

// For qsort: orders edits of one chunk each in strips along z, so that the neighbours that a chunk
// shares with the previous row are still cached.
int compare_in_strips(const void *first, const void *second);

// Applies `change` atomically in the selected context. It first waits for pending brush operations,
// unless `change` is one of them or is water flow.
[[nodiscard]] bool editor_apply_change(editor *editor, const change *change, karst_error *error);

// As editor_apply_change, where `change.write` is called for each of `chunks`, a buffer of int3.
[[nodiscard]] bool editor_apply_to_chunks(editor *editor, change change, const buffer *chunks,
                                          karst_error *error);

// Applies `count` new `edits` as one change. A paste's own callback overrides `progress`.
[[nodiscard]] bool editor_apply_edits(editor *editor, const edit *edits, size_t count,
                                      karst_progress progress, karst_error *error);

// Applies `change` within the undo group of `context`, which the host may have ended since it was
// accepted, and closes that group if `ends_group` is set. If `change` is nullptr, it only does the
// latter, and returns false without setting `error`.
[[nodiscard]] bool editor_apply_in_group(editor *editor, karst_context *context,
                                         const change *change, bool ends_group, karst_error *error);

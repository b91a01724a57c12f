// Frees the block ids, and their stored numbers, that nothing uses. It runs only on demand, and
// finds the used ones by reading every stored chunk, so that no edit has to count references.
#pragma once

#include "world/editor/editor.h"

// Initialize it as {.editor = editor}.
typedef struct block_reclaimer {
    editor *editor;
    bool *numbers_in_chunks; // by number, as of `scanned_at`; nullptr if unknown
    uint64_t scanned_at;     // the editor's `commit_count`
    bool has_freed_unexposed;
} block_reclaimer;

// Implements karst_block_reclaim.
[[nodiscard]] bool reclaimer_free_unused(block_reclaimer *reclaimer, karst_progress progress,
                                         size_t *freed_count, karst_error *error);

// Call it after a failure. If that was for lack of block ids, it frees the unused ones that the
// host cannot have seen since the world opened. Returns whether it freed any.
bool reclaimer_free_unexposed(block_reclaimer *reclaimer, karst_progress progress);

void reclaimer_close(block_reclaimer *reclaimer);

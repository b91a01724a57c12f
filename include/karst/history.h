// The names of undo steps, and the list of an author's steps. Each call applies to the selected
// edit context.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_HISTORY_H
#define KARST_HISTORY_H

#ifdef __cplusplus
extern "C" {
#endif

enum { KARST_MAX_STEP_NAME = 63 }; // in bytes

// Names every step that later edits start, until the next call. `name` is UTF-8; NULL or "" is no
// name. A stroke takes the name that was set for its first edit that changes a cell. The name is
// saved with its step, and kept by undo and redo.
bool karst_history_set_name(karst_world *world, const char *name, karst_error *error);

// Returns the name that was last set, or "". It is valid until the context is closed.
const char *karst_history_get_name(const karst_world *world);

// Steps are indexed from the oldest. Undo reverts step `done_count` - 1, and redo repeats step
// `done_count`. A stroke is counted once it has ended and its brush operations have been applied.
typedef struct karst_history_info {
    size_t step_count; // at most KARST_UNDO_STEPS
    size_t done_count;
} karst_history_info;

karst_history_info karst_history_describe(const karst_world *world);

typedef struct karst_step_info {
    char name[KARST_MAX_STEP_NAME + 1]; // "" if it has none, or if the stored name is damaged
} karst_step_info;

// Fails unless `index` is less than `step_count`.
bool karst_history_get_step(karst_world *world, size_t index, karst_step_info *step,
                            karst_error *error);

#ifdef __cplusplus
}
#endif

#endif

// For a host that keeps state of its own, such as inventories, consistent with the cells.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_COMMITS_H
#define KARST_COMMITS_H

#ifdef __cplusplus
extern "C" {
#endif

// The edits and records between these calls reach the disk in one transaction. Batches nest. A
// batch does not roll back, and must be short, since nothing is saved meanwhile. A call within it
// that saves, as a streamed edit does, saves the batch so far.
void karst_batch_begin(karst_world *world);
void karst_batch_end(karst_world *world);

// Gives `tag` to every step that later edits of the selected context start, as
// karst_history_set_name gives a name. It is saved with its step, and is initially 0.
void karst_history_set_tag(karst_world *world, uint64_t tag);

// An edit, undo or redo that is about to be committed.
typedef struct karst_commit {
    karst_cause cause;
    uint64_t tag;                     // of its step
    const karst_block_change *blocks; // as a karst_accountant gets them; none unless it is counted
    size_t block_count;
    const struct karst_change_set *changes; // for karst_commit_list_changes
} karst_commit;

// Calls `visit` with the final change of each chunk, and fails if it does.
bool karst_commit_list_changes(const karst_commit *commit,
                               bool (*visit)(void *context, const karst_change *change,
                                             karst_error *error),
                               void *context, karst_error *error);

// Replaces the `settle` of the context's karst_accountant, and has its contract. `prepare` receives
// every commit, counted or not, while the world still holds the old cells. `revert` follows it at
// once if the disk write of a streamed edit fails.
typedef struct karst_commit_hook {
    bool (*prepare)(void *context, const karst_commit *commit, karst_error *error);
    void (*revert)(void *context);
    void *context;
} karst_commit_hook;

// Sets the hook of the selected context, and returns the previous one. A zeroed `hook` removes it.
karst_commit_hook karst_world_set_commit_hook(karst_world *world, karst_commit_hook hook);

#ifdef __cplusplus
}
#endif
#endif

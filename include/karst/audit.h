// The audit log: who changed each cell and when, and the rollback of one author's changes. It lists
// every edit, undo and redo that has an author, and is saved in the same transaction as each.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_AUDIT_H
#define KARST_AUDIT_H

#ifdef __cplusplus
extern "C" {
#endif

// The world stores this setting, so it applies to every program that edits it. Later saves delete
// the changes that are older than `seconds`. A new world has 0, which records nothing.
bool karst_audit_set_retention(karst_world *world, double seconds, karst_error *error);
double karst_audit_get_retention(const karst_world *world);

typedef struct karst_audit_entry {
    const char *author;                    // "" for the default context
    double time;                           // in seconds since 1970-01-01 UTC
    karst_cause cause;                     // KARST_CAUSE_UNDO for a rollback too
    bool blocks, ground, water;            // which channels of the cell changed
    karst_block block_before, block_after; // valid if `blocks`
} karst_audit_entry;

// Calls `visit` for each logged change of `cell`, newest first, until it returns false. Changes
// that one author made in the same save are one entry. It saves the world first.
bool karst_audit_list(karst_world *world, karst_cell cell,
                      bool (*visit)(void *context, const karst_audit_entry *entry), void *context,
                      karst_error *error);

typedef struct karst_rollback_desc {
    const char *author; // "" for the default context
    double since;       // in seconds since 1970-01-01 UTC; the whole log
} karst_rollback_desc;

// Reverts the logged changes of one author, except in the cells that another has changed since. It
// is one edit of the selected context, so it can be undone, and is not counted. Sets
// `change_count`, which may be NULL, to how many it found; if none, it makes no undo step.
bool karst_rollback(karst_world *world, const karst_rollback_desc *desc, size_t *change_count,
                    karst_error *error);

#ifdef __cplusplus
}
#endif

#endif

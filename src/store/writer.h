// The write-behind thread. It captures the dirty entries under a lock that every edit holds, and
// writes them in one transaction, so the store always holds whole edits.
#pragma once

#include "store/transaction.h"

typedef struct dirty_entry dirty_entry;

// What an entry held when it was captured.
typedef struct entry_snapshot {
    dirty_entry *entry;
    union {
        chunk_cells cells;
        blob value;
        void *state;
    };
} entry_snapshot;

// `capture` and `release` run under the lock, and `write` outside it.
typedef struct entry_type {
    bool (*capture)(entry_snapshot *snapshot); // false if memory runs out
    bool (*write)(entry_snapshot *snapshot, transaction *transaction, karst_error *error);
    void (*release)(entry_snapshot *snapshot, bool committed);
} entry_type;

// A member of anything that is saved. Change that thing only under the lock.
struct dirty_entry {
    const entry_type *type;
    bool is_dirty;   // the writer refers to it, so it must not be freed
    bool is_changed; // since it was last captured
    dirty_entry *next;
};

#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer) - offsetof(type, member)))

typedef struct writer writer;

// Edits wait once about `max_unsaved_bytes` are unsaved. Returns nullptr if resources run out.
writer *writer_create(store *store, palette *palette, pool *pool, size_t max_unsaved_bytes);
void writer_destroy(writer *writer); // without saving; nullptr is allowed

// The lock is recursive.
void writer_lock(writer *writer);
void writer_unlock(writer *writer);

// Under the lock: schedules a save of `entry`, which holds about `added_bytes` more until then.
void writer_mark_dirty(writer *writer, dirty_entry *entry, size_t added_bytes);

// Under the lock: includes `entry` in the next save, but does not cause one.
void writer_defer(writer *writer, dirty_entry *entry);

// The remaining calls must not be made under the lock.

// Waits until everything marked dirty so far is durable.
[[nodiscard]] bool writer_flush(writer *writer, karst_error *error);

// The two halves of writer_flush: the first returns the attempt that will make that durable, and
// the second whether it has ended. Then call writer_check.
uint64_t writer_begin_flush(writer *writer);
bool writer_has_ended(writer *writer, uint64_t attempt);

// The same as writer_flush, for deferred entries too.
[[nodiscard]] bool writer_flush_deferred(writer *writer, karst_error *error);

// Waits while too much is unsaved, unless saving is failing.
void writer_throttle(writer *writer);

// Between these, only a flush starts a save. They nest.
void writer_hold(writer *writer);
void writer_release(writer *writer);

// Fails if the last attempt to save did.
[[nodiscard]] bool writer_check(writer *writer, karst_error *error);

// Flushes, suspends the thread, and begins a transaction for the caller. Returns nullptr on
// failure.
transaction *writer_begin_direct(writer *writer, karst_error *error);

// If `commit` is true, adds the dirty entries to that transaction and commits it, and otherwise
// rolls it back. Returns whether it committed. The thread makes it durable once it is resumed.
[[nodiscard]] bool writer_end_direct(writer *writer, bool commit, karst_error *error);
void writer_resume(writer *writer);

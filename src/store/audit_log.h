// The stored audit log. As with undo steps, a change appends its deltas to a log in memory, and the
// writer moves them to the store. The writer also deletes the entries that have expired.
#pragma once

#include "store/step.h"
#include "store/writer.h"

// The value of AUDIT_RANGE_KEY. Entries have the sequence numbers from `oldest` until `end`.
typedef struct audit_range {
    uint64_t oldest, end;
    int64_t retention_milliseconds;
} audit_range;

typedef struct audit_change {
    int64_t time; // in Unix milliseconds
    karst_cause cause;
    char author[KARST_MAX_AUTHOR_NAME + 1];
    uint64_t log_begin, log_end;
    const buffer *streamed_chunks; // int3; set if its deltas are in the open transaction
} audit_change;

typedef struct audit_log {
    dirty_entry dirty;
    store *store;
    writer *writer;
    const palette *palette;

    // Under the writer's lock.
    audit_range range; // as committed, except for the retention
    delta_log log;
    buffer changes;        // audit_change; those that are unsaved
    size_t captured_count; // of them, that the writer is saving

    int64_t oldest_time; // a lower bound on the times of entries; the writer's
} audit_log;

// `audit` must not move until it is closed.
[[nodiscard]] bool audit_open(audit_log *audit, store *store, writer *writer,
                              const palette *palette, pool *pool, karst_error *error);
void audit_close(audit_log *audit); // once the writer has stopped

void audit_set_retention(audit_log *audit, int64_t milliseconds);

static inline bool audit_is_enabled(const audit_log *audit) {
    return audit->range.retention_milliseconds > 0;
}

// These three are called under the writer's lock. After audit_reserve, audit_add cannot fail. It
// takes the deltas that `log` has from `log_begin`, or else `streamed_chunks`, which must stay
// valid until the transaction ends. audit_discard_streamed follows a failure of that transaction.
[[nodiscard]] bool audit_reserve(audit_log *audit);
void audit_add(audit_log *audit, const char *author, karst_cause cause, uint64_t log_begin,
               const buffer *streamed_chunks);
void audit_discard_streamed(audit_log *audit);

// Writes a delta of the change that is being streamed into `transaction`.
[[nodiscard]] bool audit_write_streamed(audit_log *audit, transaction *transaction,
                                        delta_merger *merger, const logged_delta *delta,
                                        karst_error *error);

// ---- Reading what is committed ----

audit_range audit_get_range(audit_log *audit);

// A stored entry. Its pointers refer to the buffer that it was read into.
typedef struct audit_entry {
    int64_t time;
    karst_cause cause;
    const char *author; // nullptr if the entry is absent
    blob chunks;        // int3, unaligned
} audit_entry;

[[nodiscard]] bool audit_read_entry(store *store, uint64_t sequence, buffer *value,
                                    audit_entry *entry, karst_error *error);

// Replaces the contents of `sequences` with the uint64_t of each entry for `chunk`, oldest first.
[[nodiscard]] bool audit_list_sequences(store *store, int3 chunk, buffer *sequences,
                                        karst_error *error);

store_key audit_get_delta_key(int3 chunk, uint64_t sequence);

// Snapshots for readers that never delay a checkpoint. A reader ignores the WAL and SQLite's locks.
// While one is registered, the writer appends each page's old contents to WORLD-snap before it
// overwrites the page, and the reader prefers the first such entry after its own start.
#pragma once

#include "base/buffer.h"
#include "platform/file_handle.h"
#include "store/sqlite/world_file.h"

// Changes whenever the world's file is modified or replaced. It is zero if there is no file.
typedef struct file_stamp {
    uint64_t file_id;
    int64_t modified_nanoseconds;
} file_stamp;

// Initialise it with snapshot_log_init. Entries are indexed from 0.
typedef struct snapshot_log {
    heap *heap;
    const char *world_path, *name; // the latter is for messages
    file_name path;
    file_handle handle; // NO_FILE unless it is open
    bool is_writable;   // whether this process may modify the world and its side files
    file_stamp stamp;   // the last that a reader has accepted; that of the writer's file

    // A reader's state.
    uint64_t first_entry, scanned_entries;
    uint32_t page_count;
    uint32_t *entry_by_page; // 1 + the index from `first_entry`, or 0

    // The writer's state.
    bool must_record_stamp; // on unlocking
    uint64_t entry_count;
    uint64_t epoch_start; // no reader starts after this entry
    buffer preserved;     // a bit for each page that has an entry from `epoch_start` on
} snapshot_log;

void snapshot_log_init(snapshot_log *log, heap *heap, const char *world_path, const char *name);
void snapshot_log_close(snapshot_log *log); // the last user removes the file

file_stamp snapshot_log_read_stamp(const snapshot_log *log);

// Acquires the lock under which the world's file is modified or recovered.
// It succeeds with no lock, and `is_writable` false, if the file can be neither opened nor created.
[[nodiscard]] bool snapshot_log_lock(snapshot_log *log, karst_error *error);
void snapshot_log_unlock(snapshot_log *log);

// ---- For a reader ----

// Starts a snapshot, once no writer holds the lock; it takes no lock that a writer waits for. The
// caller then sets `page_count`, and must register again unless snapshot_log_is_unchanged.
[[nodiscard]] bool snapshot_log_register(snapshot_log *log, karst_error *error);
bool snapshot_log_is_unchanged(const snapshot_log *log);

// Call after reading page `number` from the world's file. Returns SQLITE_OK if it has replaced
// `page`, SQLITE_NOTFOUND if the page is unchanged, or an SQLite error code.
int snapshot_log_read_page(snapshot_log *log, uint32_t number, uint8_t page[PAGE_BYTES]);

typedef enum snapshot_state {
    SNAPSHOT_VALID,
    SNAPSHOT_VALID_IF_SAME_HEADER, // any other writer of this file would have changed page 1
    SNAPSHOT_LOST,                 // a program that preserves no pages has modified the file
} snapshot_state;

// Call after reading.
snapshot_state snapshot_log_check(snapshot_log *log);

// ---- For the writer, under the lock ----

// Call before modifying the world's file. Sets whether pages must be preserved.
[[nodiscard]] bool snapshot_log_poll_readers(snapshot_log *log, bool *has_readers,
                                             karst_error *error);

// Copies page `number` from `file`, unless every reader has it already.
[[nodiscard]] bool snapshot_log_preserve(snapshot_log *log, sqlite3_file *file, uint32_t number,
                                         karst_error *error);

// The state of the SQLite back end, shared by the files that implement sqlite_backend.h.
#pragma once

#include "platform/thread.h"
#include "store/sqlite/rows.h"

typedef struct sqlite_backend {
    store_backend base;
    heap *heap;
    file_name name, path; // as the user gave it; with links resolved
    superblock committed;

    // A separate connection, so that a read never waits for a commit to reach the disk. It is the
    // writer in a new file, and reads `snapshot` until there is a writer.
    mutex read_lock;
    connection *reader;
    snapshot snapshot;
    buffer read_row;

    connection *writer; // nullptr until the file can be written
    editor_lock lock;
    snapshot_log readers;
    buffer written_row;
    superblock pending;
    uint32_t page_count;   // as of the last checkpoint
    bool needs_checkpoint; // the WAL holds a commit
    bool is_torn;          // the file is invalid without the WAL
} sqlite_backend;

// Returns one that has no connections, or nullptr on failure.
sqlite_backend *sqlite_backend_allocate(heap *heap, const char *path, karst_error *error);

// Connects to the file that `backend->path` names.
[[nodiscard]] bool sqlite_backend_connect(sqlite_backend *backend, karst_error *error);

// Returns nullptr if `backend` is of another kind.
sqlite_backend *sqlite_backend_cast(store_backend *backend);

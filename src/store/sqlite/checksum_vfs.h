// An SQLite VFS for one connection. It adds checksums to the database's pages on writing, and
// verifies and corrects them on reading. A corrupt page is passed on, since most of it may be
// intact and every value in it has a checksum of its own.
#pragma once

#include "store/sqlite/snapshot.h"

enum { MAX_REPORTED_PAGE_ERRORS = 32 };

typedef struct page_error {
    uint32_t number;
    page_state state;
} page_error;

typedef struct checksum_vfs {
    sqlite3_vfs vfs;
    sqlite3_vfs *system;
    char name[32]; // for opening the connection

    // If set, the file is read through it, and SQLite takes no locks and opens no WAL.
    snapshot *snapshot;

    page_error errors[MAX_REPORTED_PAGE_ERRORS]; // the first that were read
    int error_count;
    bool has_read_corrupt_page;
} checksum_vfs;

// `vfs` is zeroed but for `snapshot`, and must not move until it is unregistered. Returns false if
// memory runs out.
bool checksum_vfs_register(checksum_vfs *vfs);
void checksum_vfs_unregister(checksum_vfs *vfs);

// Returns the system's file under a database file of this VFS, for I/O without checksums.
sqlite3_file *checksum_vfs_unwrap(sqlite3_file *file);

// A world's SQLite file without SQL: its header, its raw pages, its locks and its side files.
#pragma once

#include "karst.h"
#include "platform/file_handle.h"
#include "platform/path.h"
#include "store/sqlite/page_checksum.h"

#include <sqlite3.h>

enum { WORLD_APPLICATION_ID = 0x4B525354 /* KRST */, HEADER_VERSION_OFFSET = 60 };

typedef struct file_name {
    char text[PATH_SIZE + 32];
} file_name;

// Returns `path` with links resolved and `suffix` appended.
file_name world_file_resolve(const char *path, const char *suffix);

bool world_file_has_side_file(const char *path, const char *suffix);

// Removes the WAL and its index unconditionally.
void world_file_remove_wal(const char *path);

// The same, but false if an SQLite connection is using them.
bool world_file_remove_unused_wal(const char *path);

// Fails unless the header is that of a world of a supported `version`. Only a damaged world gives
// KARST_ERROR_DATA.
[[nodiscard]] bool world_file_identify(const char *path, uint32_t *version, karst_error *error);

// sqlite3_open_v2, for a `path` that always names a file.
int world_file_connect(const char *path, sqlite3 **connection, int flags, const char *vfs);

sqlite3_file *world_file_get_handle(sqlite3 *connection);

// Opens a connection that runs no SQL. Raw pages are read through SQLite because closing any other
// descriptor of the file would release all of the process's POSIX locks on it.
[[nodiscard]] bool world_file_open_raw(const char *path, sqlite3 **raw, uint32_t *page_count,
                                       karst_error *error);

// Fills whatever cannot be read with zeros.
void world_file_read_raw(sqlite3 *raw, uint32_t number, uint8_t page[PAGE_BYTES]);

// The lock that elects a world's one writer. Zero-initialise it.
typedef struct editor_lock {
    bool held, contested; // by this writer; by another, at the last attempt
    file_handle handle;
    file_name file;
} editor_lock;

[[nodiscard]] bool editor_lock_acquire(editor_lock *lock, const char *path, karst_error *error);
void editor_lock_release(editor_lock *lock);

// Takes SQLite's RESERVED lock until `connection` closes; WAL mode has no other use for it. Unlike
// the writer lock, it follows the file through renames and hard links. False if it is held.
bool world_file_reserve(sqlite3 *connection);

bool world_file_is_reserved(const char *path);

// Whether either lock is held. It acquires the editor lock for a moment if that is free.
bool world_file_has_writer(const char *path);

// Whether the writer opened the file under another name, and so has its side files elsewhere.
bool world_file_has_writer_elsewhere(const char *path);

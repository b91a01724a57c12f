// One connection to a world's SQLite file, as two tables of keys and rows. All SQL is in this file.
#pragma once

#include "base/blob.h"
#include "store/sqlite/checksum_vfs.h"

typedef enum table { TABLE_PRIMARY, TABLE_REPLICA, TABLE_COUNT } table;

typedef enum connection_mode {
    CONNECTION_SNAPSHOT,  // reads through a snapshot
    CONNECTION_SHARED,    // uses the WAL beside other connections
    CONNECTION_EXCLUSIVE, // uses the WAL alone, and so needs no -shm file
    CONNECTION_NEW,       // fills an empty private file, with no journal
} connection_mode;

typedef struct connection_desc {
    heap *heap;
    const char *path, *name; // the latter is for messages; both must outlive the connection
    connection_mode mode;
    snapshot *snapshot; // for CONNECTION_SNAPSHOT
} connection_desc;

typedef struct connection connection;

[[nodiscard]] bool connection_open(connection **opened, connection_desc desc, karst_error *error);

// Neither checkpoints nor removes the WAL. nullptr is allowed.
void connection_close(connection *connection);

const connection_desc *connection_get_desc(const connection *connection);
const checksum_vfs *connection_get_vfs(const connection *connection);
sqlite3 *connection_get_handle(const connection *connection);

// Replaces the contents of `row`. It is left empty if `key` is absent.
[[nodiscard]] bool connection_get(connection *connection, table table, const char *key, buffer *row,
                                  karst_error *error);

// Appends the keys of either table that start with `prefix` to a key list, in strcmp order.
[[nodiscard]] bool connection_list(connection *connection, const char *prefix, buffer *keys,
                                   karst_error *error);

// Deletes the row if `row` has no bytes. `old_checksum` gets the first eight bytes of the row that
// was there, or 0 if there was none.
[[nodiscard]] bool connection_put(connection *connection, table table, const char *key, blob row,
                                  uint64_t *old_checksum, karst_error *error);

// Outside a transaction: whether another connection has one open, which would block a checkpoint.
bool connection_has_other_readers(connection *connection);

[[nodiscard]] bool connection_begin(connection *connection, karst_error *error);
[[nodiscard]] bool connection_set_version(connection *connection, uint32_t format_version,
                                          karst_error *error);
[[nodiscard]] bool connection_commit(connection *connection, karst_error *error);
void connection_roll_back(connection *connection);

// Within a transaction this includes its pages, before auto-vacuum frees any.
[[nodiscard]] bool connection_count_pages(connection *connection, uint32_t *page_count,
                                          karst_error *error);

// Copies the WAL into the file and truncates it.
[[nodiscard]] bool connection_checkpoint(connection *connection, karst_error *error);

// The mode is stored in the file.
[[nodiscard]] bool connection_enable_wal(connection *connection, karst_error *error);

// Makes a new database a page-by-page copy of `source`.
[[nodiscard]] bool connection_copy(connection *destination, connection *source,
                                   karst_progress progress, karst_error *error);

// Runs SQLite's integrity check, which reads every page through the VFS.
[[nodiscard]] bool connection_check_integrity(connection *connection, karst_progress progress,
                                              karst_error *error);

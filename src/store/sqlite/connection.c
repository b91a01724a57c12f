#include "store/sqlite/connection.h"

#include "store/errors.h"
#include "store/keys.h"

enum { HEADER_BYTES = 100 };
enum { BUSY_MILLISECONDS = 5000, PAGES_PER_COPY_STEP = 1024, OPCODES_PER_PROGRESS_REPORT = 10000 };

#define SCHEMA                                                                                     \
    "CREATE TABLE entries (key TEXT NOT NULL PRIMARY KEY, data BLOB NOT NULL);"                    \
    "CREATE TABLE spares (key TEXT NOT NULL PRIMARY KEY, data BLOB NOT NULL)"

// Each of the first four is followed by its variant for TABLE_REPLICA.
typedef enum statement_id {
    GET = 0 * TABLE_COUNT,
    GET_CHECKSUM = 1 * TABLE_COUNT,
    PUT = 2 * TABLE_COUNT,
    DELETE = 3 * TABLE_COUNT,
    LIST = 4 * TABLE_COUNT,
    COUNT_PAGES,
    STATEMENT_COUNT,
} statement_id;

#define SELECT_KEYS(table) "SELECT key FROM " table " WHERE key BETWEEN ?1 AND ?2"
#define FOR_BOTH_TABLES(before, after) before "entries" after, before "spares" after

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the macro concatenates them
static const char *const statement_texts[STATEMENT_COUNT] = {
    FOR_BOTH_TABLES ("SELECT data FROM ", " WHERE key = ?"),
    FOR_BOTH_TABLES ("SELECT substr(data, 1, 8) FROM ", " WHERE key = ?"),
    FOR_BOTH_TABLES ("INSERT INTO ", " VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET data = ?2"),
    FOR_BOTH_TABLES ("DELETE FROM ", " WHERE key = ?"),
    SELECT_KEYS("entries") " UNION " SELECT_KEYS("spares") " ORDER BY key",
    "PRAGMA page_count",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

struct connection {
    connection_desc desc;
    checksum_vfs vfs;
    uint8_t header[HEADER_BYTES]; // of a snapshot, as it was on opening
    bool has_lost_snapshot;
    sqlite3 *handle;
    sqlite3_stmt *statements[STATEMENT_COUNT];
};

const connection_desc *connection_get_desc(const connection *connection) {
    return &connection->desc;
}
const checksum_vfs *connection_get_vfs(const connection *connection) { return &connection->vfs; }
sqlite3 *connection_get_handle(const connection *connection) { return connection->handle; }

// Describes the connection's last failure, and returns false.
static bool fail_sqlite(const connection *connection, karst_error *error) {
    sqlite3 *handle = connection->handle;
    const char *name = connection->desc.name, *message = sqlite3_errmsg(handle);
    switch (sqlite3_errcode(handle)) {
    case SQLITE_NOMEM:
        return fail_memory(error);
    case SQLITE_INTERRUPT:
        return fail(error, KARST_ERROR_CANCELLED, "%s: cancelled", name);
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
    case SQLITE_CONSTRAINT:
    case SQLITE_TOOBIG:
    case SQLITE_ERROR:
        return fail_damaged(name, message, error);
    case SQLITE_BUSY:
        message = "another program is using this world";
        break;
    case SQLITE_FULL:
        message = "the disk is full";
        break;
    case SQLITE_READONLY:
        message = "the file or its directory is read-only";
        break;
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        if (sqlite3_system_errno(handle))
            return fail_system(name, sqlite3_system_errno(handle), error);
        if (sqlite3_extended_errcode(handle) == SQLITE_IOERR_WRITE)
            message = "the disk refused a write; it may be full";
        break;
    default:
        break;
    }
    return fail(error, KARST_ERROR_FILE, "%s: %s", name, message);
}

static bool execute_sql(const connection *connection, const char *sql, karst_error *error) {
    return sqlite3_exec(connection->handle, sql, nullptr, nullptr, nullptr) == SQLITE_OK ||
           fail_sqlite(connection, error);
}

// Reports `damage` unless the query's first value is `expected`.
static bool expect_result(const connection *connection, const char *sql, const char *expected,
                          const char *damage, karst_error *error) {
    sqlite3_stmt *query = nullptr;
    bool has_row = sqlite3_prepare_v2(connection->handle, sql, -1, &query, nullptr) == SQLITE_OK &&
                   sqlite3_step(query) == SQLITE_ROW;
    const char *actual = has_row ? (const char *)sqlite3_column_text(query, 0) : nullptr;
    bool ok =
        actual ? strcmp(actual, expected) == 0 || fail_damaged(connection->desc.name, damage, error)
               : fail_sqlite(connection, error);
    sqlite3_finalize(query);
    return ok;
}

// Returns nullptr on failure.
static sqlite3_stmt *prepare_statement(connection *connection, unsigned id, karst_error *error) {
    sqlite3_stmt **statement = &connection->statements[id];
    if (!*statement && sqlite3_prepare_v2(connection->handle, statement_texts[id], -1, statement,
                                          nullptr) != SQLITE_OK)
        fail_sqlite(connection, error);
    return *statement;
}

// ---- Opening ----

// The schema is untrusted, so it must match exactly. Checkpoints happen only on request.
static bool configure_existing(connection *connection, karst_error *error) {
    sqlite3_busy_timeout(connection->handle, BUSY_MILLISECONDS);
    sqlite3_wal_autocheckpoint(connection->handle, 0);
    sqlite3_db_config(connection->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, false, nullptr);
    sqlite3_db_config(connection->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, nullptr);
    return (connection->desc.mode != CONNECTION_EXCLUSIVE ||
            execute_sql(connection, "PRAGMA locking_mode = EXCLUSIVE", error)) &&
           execute_sql(connection,
                       "PRAGMA cell_size_check = ON; PRAGMA synchronous = FULL;"
                       "PRAGMA fullfsync = ON; PRAGMA secure_delete = OFF",
                       error) &&
           expect_result(connection, "SELECT ifnull(group_concat(sql, ';'), '') FROM sqlite_master",
                         SCHEMA, "its tables are not those of a world", error);
}

// With auto_vacuum there are no free pages, so every page is checked and none holds deleted rows.
static bool create_tables(connection *connection, karst_error *error) {
    char sql[sizeof SCHEMA + 128];
    sqlite3_snprintf(sizeof sql, sql,
                     "PRAGMA page_size = %d; PRAGMA auto_vacuum = FULL;"
                     "PRAGMA application_id = %d;" SCHEMA,
                     PAGE_BYTES, WORLD_APPLICATION_ID);
    sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_RESERVE_BYTES,
                         &(int){PAGE_CHECKSUM_BYTES});
    return execute_sql(connection, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", error) &&
           execute_sql(connection, sql, error);
}

static int read_header(const connection *connection, uint8_t header[HEADER_BYTES]) {
    sqlite3_file *file = world_file_get_handle(connection->handle);
    return file->pMethods->xRead(file, header, HEADER_BYTES, 0);
}

static bool connect(connection *connection, karst_error *error) {
    const connection_desc *desc = &connection->desc;
    int flags = desc->snapshot ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    if (world_file_connect(desc->path, &connection->handle, flags | SQLITE_OPEN_NOMUTEX,
                           connection->vfs.name) != SQLITE_OK)
        return fail_sqlite(connection, error);
    if (desc->snapshot && read_header(connection, connection->header) == SQLITE_NOMEM)
        return fail_memory(error);
    return (desc->mode == CONNECTION_NEW ? create_tables : configure_existing)(connection, error);
}

bool connection_open(connection **opened, connection_desc desc, karst_error *error) {
    connection *connection = heap_allocate(desc.heap, sizeof *connection);
    if (!connection)
        return fail_memory(error);
    *connection = (struct connection){.desc = desc, .vfs.snapshot = desc.snapshot};
    if ((checksum_vfs_register(&connection->vfs) || fail_memory(error)) &&
        connect(connection, error)) {
        *opened = connection;
        return true;
    }
    connection_close(connection);
    return false;
}

void connection_close(connection *connection) {
    if (!connection)
        return;
    for (int id = 0; id < STATEMENT_COUNT; id++)
        sqlite3_finalize(connection->statements[id]);
    sqlite3_close(connection->handle);
    checksum_vfs_unregister(&connection->vfs);
    heap_free(connection);
}

// ---- Reading ----

// Passes on the result `ok` of a read, unless the snapshot is no longer valid. Every commit changes
// the header's change counter.
static bool check_snapshot(connection *connection, bool ok, karst_error *error) {
    snapshot *snapshot = connection->desc.snapshot;
    const snapshot_state state = snapshot ? snapshot_log_check(&snapshot->log) : SNAPSHOT_VALID;
    uint8_t header[HEADER_BYTES] = {};
    if (state == SNAPSHOT_VALID_IF_SAME_HEADER && read_header(connection, header) == SQLITE_NOMEM)
        return fail_memory(error);
    connection->has_lost_snapshot |=
        state == SNAPSHOT_LOST ||
        (state != SNAPSHOT_VALID && memcmp(header, connection->header, sizeof header) != 0);
    return connection->has_lost_snapshot
               ? fail(error, KARST_ERROR_FILE,
                      "%s: another program changed it while it was being read",
                      connection->desc.name)
               : ok;
}

// `value` is valid until `query` is reset, and has no bytes if `key` is absent.
static bool query_blob(const connection *connection, sqlite3_stmt *query, const char *key,
                       blob *value, karst_error *error) {
    sqlite3_bind_text(query, 1, key, -1, SQLITE_STATIC);
    int status = sqlite3_step(query);
    value->bytes = status == SQLITE_ROW ? (uint8_t *)sqlite3_column_blob(query, 0) : nullptr;
    value->size = value->bytes ? (size_t)sqlite3_column_bytes(query, 0) : 0;
    return value->bytes || status == SQLITE_DONE ||
           (status == SQLITE_ROW && sqlite3_errcode(connection->handle) != SQLITE_NOMEM) ||
           fail_sqlite(connection, error);
}

bool connection_get(connection *connection, table table, const char *key, buffer *row,
                    karst_error *error) {
    sqlite3_stmt *query = prepare_statement(connection, GET + table, error);
    blob value;
    bool ok = query && query_blob(connection, query, key, &value, error);
    buffer_clear(row);
    if (ok && value.size)
        buffer_append(row, value.bytes, value.size);
    sqlite3_reset(query);
    return check_snapshot(connection, ok, error) && (!row->failed || fail_memory(error));
}

bool connection_list(connection *connection, const char *prefix, buffer *keys, karst_error *error) {
    sqlite3_stmt *query = prepare_statement(connection, LIST, error);
    if (!query)
        return false;
    store_key last_key;
    memset(last_key.text, UINT8_MAX, sizeof last_key.text);
    const size_t length = strlen(prefix);
    memcpy(last_key.text, prefix, length < sizeof last_key.text ? length : sizeof last_key.text);
    sqlite3_bind_text(query, 1, prefix, -1, SQLITE_STATIC);
    sqlite3_bind_text(query, 2, last_key.text, sizeof last_key.text, SQLITE_STATIC);
    int status;
    const char *key;
    while ((status = sqlite3_step(query)) == SQLITE_ROW &&
           (key = (const char *)sqlite3_column_text(query, 0)))
        key_list_append(keys, key_format("%s", key).text);
    bool ok = status == SQLITE_DONE ||
              (status == SQLITE_ROW && sqlite3_errcode(connection->handle) != SQLITE_NOMEM
                   ? fail_damaged(connection->desc.name, "a row has no key", error)
                   : fail_sqlite(connection, error));
    sqlite3_reset(query);
    return check_snapshot(connection, ok, error) && (!keys->failed || fail_memory(error));
}

bool connection_count_pages(connection *connection, uint32_t *page_count, karst_error *error) {
    sqlite3_stmt *query = prepare_statement(connection, COUNT_PAGES, error);
    bool ok = query && (sqlite3_step(query) == SQLITE_ROW || fail_sqlite(connection, error));
    *page_count = ok ? (uint32_t)sqlite3_column_int64(query, 0) : 0;
    sqlite3_reset(query);
    return ok;
}

// ---- Writing ----

// SQLite ends the transaction itself after some failures, so it may be over already.
void connection_roll_back(connection *connection) {
    if (!sqlite3_get_autocommit(connection->handle))
        execute_sql(connection, "ROLLBACK", nullptr);
}

// Each transaction holds one of the read locks of the WAL's index.
bool connection_has_other_readers(connection *connection) {
    enum { FIRST_READ_LOCK = 3, READ_LOCK_COUNT = SQLITE_SHM_NLOCK - FIRST_READ_LOCK };
    sqlite3_file *file = world_file_get_handle(connection->handle);
    const int status = file->pMethods->xShmLock(file, FIRST_READ_LOCK, READ_LOCK_COUNT,
                                                SQLITE_SHM_LOCK | SQLITE_SHM_EXCLUSIVE);
    if (status == SQLITE_OK)
        file->pMethods->xShmLock(file, FIRST_READ_LOCK, READ_LOCK_COUNT,
                                 SQLITE_SHM_UNLOCK | SQLITE_SHM_EXCLUSIVE);
    return status == SQLITE_BUSY;
}

bool connection_begin(connection *connection, karst_error *error) {
    int has_moved = false;
    sqlite3_file_control(connection->handle, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (has_moved)
        return fail(error, KARST_ERROR_FILE, "%s: the file has been moved or deleted",
                    connection->desc.name);
    // The last rollback may have run out of memory.
    return (sqlite3_get_autocommit(connection->handle) ||
            execute_sql(connection, "ROLLBACK", error)) &&
           execute_sql(connection, "BEGIN IMMEDIATE", error);
}

// Keeps a write from committing by itself after SQLite has ended the transaction.
static bool check_transaction(const connection *connection, karst_error *error) {
    return !sqlite3_get_autocommit(connection->handle) ||
           fail(error, KARST_ERROR_FILE, "%s: the transaction has been rolled back",
                connection->desc.name);
}

bool connection_put(connection *connection, table table, const char *key, blob row,
                    uint64_t *old_checksum, karst_error *error) {
    sqlite3_stmt *query = prepare_statement(connection, GET_CHECKSUM + table, error);
    sqlite3_stmt *change = prepare_statement(connection, (row.bytes ? PUT : DELETE) + table, error);
    blob old_row;
    bool ok = query && change && check_transaction(connection, error) &&
              query_blob(connection, query, key, &old_row, error);
    *old_checksum = 0;
    if (ok && old_row.size == sizeof *old_checksum)
        memcpy(old_checksum, old_row.bytes, old_row.size);
    sqlite3_reset(query);
    if (!ok)
        return false;
    sqlite3_bind_text(change, 1, key, -1, SQLITE_STATIC);
    ok = ((!row.bytes ||
           sqlite3_bind_blob64(change, 2, row.bytes, row.size, SQLITE_STATIC) == SQLITE_OK) &&
          sqlite3_step(change) == SQLITE_DONE) ||
         fail_sqlite(connection, error);
    sqlite3_reset(change);
    return ok;
}

bool connection_set_version(connection *connection, uint32_t format_version, karst_error *error) {
    return check_transaction(connection, error) &&
           execute_sql(connection, key_with_number("PRAGMA user_version = ", format_version).text,
                       error);
}

bool connection_commit(connection *connection, karst_error *error) {
    return execute_sql(connection, "COMMIT", error);
}

bool connection_checkpoint(connection *connection, karst_error *error) {
    return sqlite3_wal_checkpoint_v2(connection->handle, "main", SQLITE_CHECKPOINT_TRUNCATE,
                                     nullptr, nullptr) == SQLITE_OK ||
           fail_sqlite(connection, error);
}

bool connection_enable_wal(connection *connection, karst_error *error) {
    return expect_result(connection, "PRAGMA journal_mode = WAL", "wal", "it cannot have a WAL",
                         error);
}

// ---- Whole databases ----

bool connection_copy(connection *destination, connection *source, karst_progress progress,
                     karst_error *error) {
    sqlite3_backup *backup =
        sqlite3_backup_init(destination->handle, "main", source->handle, "main");
    if (!backup)
        return fail_sqlite(destination, error);
    int status;
    bool ok = true;
    while (ok && (status = sqlite3_backup_step(backup, PAGES_PER_COPY_STEP)) == SQLITE_OK)
        ok = store_report_progress(
            destination->desc.name, progress,
            1 - (double)sqlite3_backup_remaining(backup) / sqlite3_backup_pagecount(backup), error);
    sqlite3_backup_finish(backup);
    // The copy has new page checksums, which would hide corruption.
    ok = ok && (status == SQLITE_DONE || fail_sqlite(destination, error)) &&
         (!source->vfs.has_read_corrupt_page ||
          fail_damaged(source->desc.name, "a page fails its checksum", error));
    return check_snapshot(source, ok, error);
}

static int is_cancelled(void *progress) {
    return !store_report_progress("", *(const karst_progress *)progress, 1, nullptr);
}

bool connection_check_integrity(connection *connection, karst_progress progress,
                                karst_error *error) {
    sqlite3_progress_handler(connection->handle, OPCODES_PER_PROGRESS_REPORT, is_cancelled,
                             &progress);
    bool ok = expect_result(connection, "PRAGMA integrity_check", "ok",
                            "its pages are inconsistent", error);
    sqlite3_progress_handler(connection->handle, 0, nullptr, nullptr);
    return check_snapshot(connection, ok, error);
}

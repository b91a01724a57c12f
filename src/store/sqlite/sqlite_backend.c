// Opening an existing file, and the operations on it.
#include "store/sqlite/sqlite_backend.h"

#include "platform/file.h"
#include "platform/system_error.h"
#include "platform/thread.h"
#include "store/errors.h"
#include "store/sqlite/checkpoint.h"
#include "store/sqlite/crash_recovery.h"
#include "store/sqlite/integrity.h"
#include "store/sqlite/sqlite_state.h"

#include <errno.h>
#include <stdio.h>

// ---- Connecting ----

static bool open_connection(sqlite_backend *backend, connection **connection, connection_mode mode,
                            karst_error *error) {
    return connection_open(
        connection,
        (connection_desc){backend->heap, backend->path.text, backend->base.name, mode,
                          mode == CONNECTION_SNAPSHOT ? &backend->snapshot : nullptr},
        error);
}

static bool recover_from_crash(sqlite_backend *backend, snapshot_log *snapshots,
                               wal_overlay *fallback, karst_error *error) {
    return crash_recovery_run(&(recovery_desc){backend->heap, backend->path.text,
                                               backend->base.name, snapshots, fallback,
                                               .accepts_loss = false},
                              error);
}

static bool register_snapshot(sqlite_backend *backend, marker_state *marker, karst_error *error) {
    snapshot_log *log = &backend->snapshot.log;
    do {
        if (!snapshot_log_register(log, error) ||
            !checkpoint_find_marker(backend->path.text, marker, &log->page_count, error))
            return false;
    } while (!snapshot_log_is_unchanged(log));
    return true;
}

// A marker outside the lock is left by a crash, whoever has the world open now.
static bool recover_for_snapshot(sqlite_backend *backend, karst_error *error) {
    snapshot *snapshot = &backend->snapshot;
    const char *path = backend->path.text;
    marker_state marker;
    snapshot_log_close(&snapshot->log);
    const bool ok =
        snapshot_log_lock(&snapshot->log, error) &&
        checkpoint_find_marker(path, &marker, &(uint32_t){}, error) &&
        ((marker == MARKER_ABSENT && !backend->lock.held && world_file_has_writer(path)) ||
         recover_from_crash(backend, &snapshot->log, &snapshot->wal, error)) &&
        register_snapshot(backend, &marker, error);
    snapshot_log_unlock(&snapshot->log);
    return ok;
}

// Only after a crash does a reader take a lock that a writer would wait for.
static bool connect_snapshot(sqlite_backend *backend, karst_error *error) {
    const char *path = backend->path.text;
    marker_state marker;
    return register_snapshot(backend, &marker, error) &&
           ((marker == MARKER_ABSENT &&
             (!world_file_has_side_file(path, "-wal") || world_file_is_reserved(path))) ||
            recover_for_snapshot(backend, error)) &&
           open_connection(backend, &backend->reader, CONNECTION_SNAPSHOT, error) &&
           superblock_read(backend->reader, &backend->committed, error);
}

// Removes the WAL unless the file depends on it.
static void disconnect_writer(sqlite_backend *backend) {
    const bool was_connected = backend->writer;
    connection_close(backend->writer);
    backend->writer = nullptr;
    const char *path = backend->path.text;
    if (backend->lock.held && was_connected && !backend->is_torn &&
        !world_file_remove_unused_wal(path) && !file_exists(path))
        world_file_remove_wal(path);
    snapshot_log_close(&backend->readers);
}

static bool check_access(const sqlite_backend *backend, karst_error *error) {
    return file_is_writable(backend->path.text) ||
           (errno == get_error_number(SYSTEM_ERROR_ACCESS_DENIED)
                ? fail(error, KARST_ERROR_FILE, "%s: the file is read-only", backend->base.name)
                : fail_system(backend->base.name, errno, error));
}

// Under the lock of `backend->readers`.
static bool open_writer(sqlite_backend *backend, karst_error *error) {
    const char *name = backend->base.name;
    if (!editor_lock_acquire(&backend->lock, name, error) || !check_access(backend, error))
        return false;
    if (!backend->readers.is_writable)
        return fail(error, KARST_ERROR_FILE, "%s: cannot create its -snap file", name);
    if (!recover_from_crash(backend, &backend->readers, nullptr, error))
        return false;
    if (!open_connection(backend, &backend->writer, CONNECTION_SHARED, error)) {
        world_file_remove_unused_wal(backend->path.text);
        return false;
    }
    backend->lock.contested = !world_file_reserve(connection_get_handle(backend->writer));
    return (!backend->lock.contested || fail_contested(name, error)) &&
           connection_enable_wal(backend->writer, error) &&
           connection_count_pages(backend->writer, &backend->page_count, error);
}

// If the back end has been reading a snapshot, the file must still equal it.
static bool connect_writer(sqlite_backend *backend, karst_error *error) {
    connection *reader = nullptr;
    superblock found;
    bool ok = snapshot_log_lock(&backend->readers, error) && open_writer(backend, error) &&
              open_connection(backend, &reader, CONNECTION_SHARED, error) &&
              superblock_read(reader, &found, error) &&
              (!backend->reader || memcmp(&found, &backend->committed, sizeof found) == 0 ||
               fail(error, KARST_ERROR_FILE, "%s: another program has changed it since it opened",
                    backend->base.name));
    if (!ok) {
        connection_close(reader);
        disconnect_writer(backend);
        return false;
    }
    snapshot_log_unlock(&backend->readers);
    backend->committed = found;
    mutex_lock(&backend->read_lock);
    connection_close(backend->reader);
    snapshot_close(&backend->snapshot);
    backend->reader = reader;
    mutex_unlock(&backend->read_lock);
    return true;
}

bool sqlite_backend_connect(sqlite_backend *backend, karst_error *error) {
    const char *name = backend->base.name;
    if (!world_file_identify(name, &(uint32_t){}, error))
        return false;
    if (world_file_has_writer_elsewhere(name))
        return fail(error, KARST_ERROR_FILE,
                    "%s: another program is already editing this world, under another name", name);
    karst_error cause;
    if (!backend->base.read_only && !connect_writer(backend, &cause) &&
        (backend->lock.contested || cause.status != KARST_ERROR_FILE))
        return fail_with(error, &cause);
    if (!backend->reader && !connect_snapshot(backend, error))
        return false;
    backend->base.format_version = (uint32_t)backend->committed.format_version;
    return true;
}

// ---- Reading ----

static bool get_values(store_backend *base, store_view view, const store_key *keys,
                       size_t key_count, value_visitor *visit, void *context, karst_error *error) {
    sqlite_backend *backend = (sqlite_backend *)base;
    mutex_lock(&backend->read_lock);
    connection *connection = view == VIEW_TRANSACTION ? backend->writer : backend->reader;
    bool ok = true;
    for (size_t index = 0; ok && index < key_count; index++) {
        blob value;
        ok = rows_read(connection, keys[index].text, &backend->read_row, &value, error) &&
             visit(context, index, value, error);
    }
    buffer_clear(&backend->read_row);
    mutex_unlock(&backend->read_lock);
    return ok;
}

static bool list_keys(store_backend *base, const char *prefix, buffer *keys, karst_error *error) {
    sqlite_backend *backend = (sqlite_backend *)base;
    mutex_lock(&backend->read_lock);
    bool ok = connection_list(backend->reader, prefix, keys, error);
    mutex_unlock(&backend->read_lock);
    return ok;
}

static bool verify_file(store_backend *base, const verify_desc *desc, karst_error *error) {
    sqlite_backend *backend = (sqlite_backend *)base;
    mutex_lock(&backend->read_lock);
    bool ok = integrity_verify(backend->reader, desc, error);
    mutex_unlock(&backend->read_lock);
    return ok;
}

// ---- Writing ----

static bool uses_wal(const sqlite_backend *backend) {
    return connection_get_desc(backend->writer)->mode != CONNECTION_NEW;
}

// While the file is torn the lock stays held, which keeps new readers out.
static bool sync_commit(store_backend *base, karst_error *error) {
    sqlite_backend *backend = (sqlite_backend *)base;
    if (!backend->needs_checkpoint)
        return true;
    bool ok = snapshot_log_lock(&backend->readers, error) &&
              checkpoint_run(backend->writer, &backend->readers, backend->page_count,
                             &backend->is_torn, error);
    backend->needs_checkpoint = !ok;
    if (!backend->is_torn)
        snapshot_log_unlock(&backend->readers);
    return ok;
}

// Releases what a failed or interrupted save allocated past the end of the database.
static bool trim_file(sqlite_backend *backend, karst_error *error) {
    bool ok = snapshot_log_lock(&backend->readers, error) &&
              checkpoint_trim(backend->writer, &backend->readers, backend->page_count, error);
    snapshot_log_unlock(&backend->readers);
    return ok;
}

// Another SQLite program's transaction would block the checkpoint, and leave a commit in the WAL.
static bool wait_for_other_programs(sqlite_backend *backend, karst_error *error) {
    enum { ATTEMPTS = 300, RETRY_MILLISECONDS = 10 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        mutex_lock(&backend->read_lock);
        const bool is_busy = connection_has_other_readers(backend->writer);
        mutex_unlock(&backend->read_lock);
        if (!is_busy)
            return true;
        sqlite3_sleep(RETRY_MILLISECONDS);
    }
    return fail(error, KARST_ERROR_FILE, "%s: another program has a transaction open on this world",
                backend->base.name);
}

// The WAL holds one transaction at a time, so that recovery applies all of it or none.
static bool begin_transaction(store_backend *base, karst_error *error) {
    sqlite_backend *backend = (sqlite_backend *)base;
    if (base->read_only)
        return fail_read_only(base->name, error);
    if (!backend->writer && !connect_writer(backend, error))
        return false;
    backend->pending = backend->committed;
    if (uses_wal(backend)) {
        connection_roll_back(backend->writer);
        if (!sync_commit(base, error) ||
            !connection_count_pages(backend->writer, &backend->page_count, error) ||
            !trim_file(backend, error) || !wait_for_other_programs(backend, error))
            return false;
    }
    return connection_begin(backend->writer, error);
}

static bool put_value(store_backend *base, const char *key, blob value, karst_error *error) {
    sqlite_backend *backend = (sqlite_backend *)base;
    return rows_write(backend->writer, key, value, &backend->written_row, &backend->pending, error);
}

static bool remove_value(store_backend *base, const char *key, karst_error *error) {
    return put_value(base, key, (blob){}, error);
}

static bool commit_transaction(store_backend *base, uint32_t format_version, karst_error *error) {
    sqlite_backend *backend = (sqlite_backend *)base;
    backend->pending.format_version = format_version;
    bool ok =
        superblock_write(backend->writer, backend->pending, error) &&
        (!uses_wal(backend) || (snapshot_log_lock(&backend->readers, error) &&
                                checkpoint_reserve(backend->writer, &backend->readers, error)));
    snapshot_log_unlock(&backend->readers);
    if (!ok || !connection_commit(backend->writer, error))
        return false;
    backend->committed = backend->pending;
    backend->needs_checkpoint = uses_wal(backend);
    base->format_version = format_version;
    return true;
}

static void roll_back_transaction(store_backend *base) {
    sqlite_backend *backend = (sqlite_backend *)base;
    if (!backend->writer)
        return;
    connection_roll_back(backend->writer);
    // With no commit in it, the checkpoint only truncates the WAL.
    if (uses_wal(backend) && !backend->needs_checkpoint &&
        connection_checkpoint(backend->writer, nullptr) &&
        connection_count_pages(backend->writer, &backend->page_count, nullptr))
        trim_file(backend, nullptr);
}

static void close_backend(store_backend *base) {
    sqlite_backend *backend = (sqlite_backend *)base;
    if (backend->reader != backend->writer)
        connection_close(backend->reader);
    snapshot_close(&backend->snapshot);
    if (backend->needs_checkpoint && !backend->is_torn)
        trim_file(backend, nullptr);
    disconnect_writer(backend);
    editor_lock_release(&backend->lock);
    buffer_free(&backend->read_row);
    buffer_free(&backend->written_row);
    mutex_destroy(&backend->read_lock);
    heap_free(backend);
}

static const backend_operations operations = {
    .get = get_values,
    .list = list_keys,
    .begin = begin_transaction,
    .put = put_value,
    .remove = remove_value,
    .commit = commit_transaction,
    .rollback = roll_back_transaction,
    .sync = sync_commit,
    .verify = verify_file,
    .close = close_backend,
};

sqlite_backend *sqlite_backend_cast(store_backend *backend) {
    return backend->operations == &operations ? (sqlite_backend *)backend : nullptr;
}

sqlite_backend *sqlite_backend_allocate(heap *heap, const char *path, karst_error *error) {
    sqlite_backend *backend = heap_allocate_zeroed(heap, 1, sizeof *backend);
    if (!backend) {
        (void)fail_memory(error);
        return nullptr;
    }
    backend->base.operations = &operations;
    backend->base.name = backend->name.text;
    backend->heap = backend->read_row.heap = backend->written_row.heap = heap;
    snprintf(backend->name.text, sizeof backend->name.text, "%s", path);
    backend->path = world_file_resolve(path, "");
    snapshot_log_init(&backend->snapshot.log, heap, backend->path.text, backend->base.name);
    snapshot_log_init(&backend->readers, heap, backend->path.text, backend->base.name);
    mutex_init(&backend->read_lock);
    return backend;
}

bool sqlite_backend_open(store_backend **opened, heap *heap, const char *path, bool read_only,
                         karst_error *error) {
    sqlite_backend *backend = sqlite_backend_allocate(heap, path, error);
    if (!backend)
        return false;
    backend->base.read_only = read_only;
    if (!sqlite_backend_connect(backend, error)) {
        close_backend(&backend->base);
        return false;
    }
    *opened = &backend->base;
    return true;
}

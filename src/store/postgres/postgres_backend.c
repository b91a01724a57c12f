#include "store/postgres/postgres_backend.h"

#include "platform/clock.h"
#include "platform/sleep.h"
#include "platform/thread.h"
#include "shared/world_location.h"
#include "store/errors.h"
#include "store/postgres/connection.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_QUEUED_WRITES = 256 };

// If the connection is lost during a commit, its outcome is awaited for this long.
constexpr double OUTCOME_TIMEOUT_SECONDS = 60;
constexpr double POLL_SECONDS = 0.2;

// An idle writer checks its session at this interval, and reconnects if it was lost.
constexpr double HEARTBEAT_SECONDS = 0.5;

// The time in which a writer that has lost its session can reconnect before another takes over.
constexpr double GRACE_SECONDS = 5;

// Only the session that holds the lock writes, so two writers cannot overlap. Each commit stores
// its transaction's id, from which a writer that reconnects knows whether another has written.
// The lock ends with its session, so `writer_id` names the writer until that closes the world.
typedef struct postgres_backend {
    store_backend base;
    heap *heap;
    location_text name;
    mutex read_lock;
    pg_connection *reader, *writer; // the second is nullptr if read-only
    uint64_t writer_id;             // 0 until the world is claimed
    uint64_t last_commit_id;
    bool is_new;      // the first transaction creates the tables
    bool is_replaced; // another writer has committed, so this one never can

    thread_handle heartbeat;
    bool has_heartbeat;
    mutex heartbeat_lock; // over these flags, and over `writer` outside a transaction
    condition_variable closing;
    bool is_in_transaction, is_closing;
    char url[];
} postgres_backend;

static postgres_backend *get_backend(store_backend *base) { return (postgres_backend *)base; }

static blob make_key_blob(const char *key) { return (blob){(uint8_t *)key, strlen(key)}; }

static bool find_world(pg_connection *connection, bool *exists, karst_error *error) {
    uint64_t answer = 0;
    const bool ok =
        pg_execute(connection, "SELECT to_regclass('karst_world') IS NOT NULL", &answer, error);
    *exists = answer;
    return ok;
}

// ---- The writer's session ----

// The database must notice a dead writer to release its lock, and must acknowledge only durable
// commits.
static bool connect_writer(postgres_backend *backend, karst_error *error) {
    static const char settings[] =
        "SELECT set_config(name, value, false) FROM (VALUES ('tcp_keepalives_idle', '5'),"
        " ('tcp_keepalives_interval', '2'), ('tcp_user_timeout', '15000'),"
        " ('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on')))"
        " AS settings (name, value)";
    return pg_connect(backend->writer, error) &&
           pg_execute(backend->writer, settings, nullptr, error);
}

static bool try_lock(postgres_backend *backend, uint64_t *is_locked, karst_error *error) {
    return pg_execute(
        backend->writer,
        "SELECT pg_try_advisory_lock(hashtext('karst'), hashtext(coalesce(current_schema(), '')))",
        is_locked, error);
}

static bool fail_locked(const postgres_backend *backend, karst_error *error) {
    return fail(error, KARST_ERROR_CONTESTED, "%s: another program is already editing this world",
                backend->name.text);
}

static bool acquire_lock(postgres_backend *backend, karst_error *error) {
    uint64_t is_locked;
    return try_lock(backend, &is_locked, error) && (is_locked || fail_locked(backend, error));
}

static bool release_lock(postgres_backend *backend, karst_error *error) {
    return pg_execute(backend->writer, "SELECT pg_advisory_unlock_all()", nullptr, error);
}

static bool read_writer_id(postgres_backend *backend, uint64_t *id, karst_error *error) {
    return pg_execute(backend->writer, "SELECT writer_id FROM karst_world", id, error);
}

static bool write_writer_id(postgres_backend *backend, uint64_t id, karst_error *error) {
    char sql[64];
    snprintf(sql, sizeof sql, "UPDATE karst_world SET writer_id = %" PRIu64, id);
    return pg_execute(backend->writer, sql, nullptr, error);
}

// A writer that did not close the world may be reconnecting with unsaved changes. The session stays
// open while it gets that time, so this fails if the database restarts meanwhile.
static bool await_previous_writer(postgres_backend *backend, karst_error *error) {
    uint64_t id;
    if (!read_writer_id(backend, &id, error))
        return false;
    if (id == 0)
        return true;
    if (!release_lock(backend, error))
        return false;
    const double deadline = get_monotonic_seconds() + GRACE_SECONDS;
    while (get_monotonic_seconds() < deadline) // a signal ends a sleep
        sleep_seconds(POLL_SECONDS);
    return acquire_lock(backend, error);
}

static bool claim_world(postgres_backend *backend, karst_error *error) {
    return pg_execute(backend->writer,
                      "UPDATE karst_world SET writer_id = txid_current() RETURNING writer_id",
                      &backend->writer_id, error);
}

// Only a session that holds the lock is connected. Disconnecting alone would release the lock only
// later, when the database notices.
static void release_world(postgres_backend *backend) {
    if (backend->writer_id)
        (void)write_writer_id(backend, 0, nullptr);
    (void)release_lock(backend, nullptr);
}

static bool read_commit_id(postgres_backend *backend, uint64_t *id, karst_error *error) {
    return pg_execute(backend->writer, "SELECT commit_id FROM karst_world", id, error);
}

static bool fail_replaced(const postgres_backend *backend, karst_error *error) {
    return fail(error, KARST_ERROR_CONTESTED,
                "%s: the world was changed while the database was unreachable, so reopen it",
                backend->name.text);
}

// Until another writer has claimed the world, the lock's holder is either this writer's lost
// session or one that will release it at once. Neither is permanent.
static bool renew_claim(postgres_backend *backend, bool is_locked, karst_error *error) {
    uint64_t id;
    if (!read_writer_id(backend, &id, error))
        return false;
    if (is_locked)
        return id == backend->writer_id || write_writer_id(backend, backend->writer_id, error);
    return id == backend->writer_id
               ? fail(error, KARST_ERROR_FILE, "%s: a lost session still holds the world's lock",
                      backend->name.text)
               : fail_locked(backend, error);
}

// Reconnects, and checks that the last commit is this writer's. `pending_id` is that of a commit
// whose outcome is unknown, or else `last_commit_id`.
static bool resume_writing(postgres_backend *backend, uint64_t pending_id, karst_error *error) {
    uint64_t is_locked, id;
    if (connect_writer(backend, error) && try_lock(backend, &is_locked, error) &&
        read_commit_id(backend, &id, error)) {
        backend->is_replaced = id != backend->last_commit_id && id != pending_id;
        if (backend->is_replaced ? fail_replaced(backend, error)
                                 : renew_claim(backend, is_locked, error)) {
            backend->last_commit_id = id;
            return true;
        }
    }
    pg_disconnect(backend->writer);
    return false;
}

static void run_heartbeat(void *argument) {
    postgres_backend *backend = argument;
    mutex_lock(&backend->heartbeat_lock);
    while (!backend->is_closing) {
        if (!condition_wait_until(&backend->closing, &backend->heartbeat_lock,
                                  get_monotonic_seconds() + HEARTBEAT_SECONDS) &&
            !backend->is_in_transaction && !backend->is_new && !backend->is_replaced &&
            !pg_execute(backend->writer, "SELECT 1", nullptr, nullptr))
            (void)resume_writing(backend, backend->last_commit_id, nullptr);
    }
    mutex_unlock(&backend->heartbeat_lock);
}

static bool start_heartbeat(postgres_backend *backend, karst_error *error) {
    backend->has_heartbeat = thread_start(&backend->heartbeat, run_heartbeat, backend);
    return backend->has_heartbeat || fail_memory(error);
}

static void set_heartbeat_flag(postgres_backend *backend, bool *flag, bool value) {
    mutex_lock(&backend->heartbeat_lock);
    *flag = value;
    mutex_unlock(&backend->heartbeat_lock);
}

// ---- Transactions ----

static bool create_tables(pg_connection *writer, karst_error *error) {
    static const char world_table[] = "CREATE TABLE karst_world (format_version integer NOT NULL,"
                                      " commit_id bigint NOT NULL, writer_id bigint NOT NULL)";
    static const char *const statements[] = {
        world_table,
        "INSERT INTO karst_world VALUES (0, 0, 0)",
        "CREATE TABLE karst_values (key bytea PRIMARY KEY, value bytea NOT NULL)",
        "ALTER TABLE karst_values ALTER value SET STORAGE EXTERNAL", // already compressed
    };
    bool ok = true;
    for (size_t index = 0; ok && index < COUNT_OF(statements); index++)
        ok = pg_execute(writer, statements[index], nullptr, error);
    return ok;
}

static bool begin_transaction(store_backend *base, karst_error *error) {
    postgres_backend *backend = get_backend(base);
    if (base->read_only)
        return fail_read_only(base->name, error);
    set_heartbeat_flag(backend, &backend->is_in_transaction, true);
    if (backend->is_replaced)
        return fail_replaced(backend, error);
    if (backend->is_new)
        return pg_execute(backend->writer, "BEGIN", nullptr, error) &&
               create_tables(backend->writer, error) && claim_world(backend, error);
    return pg_execute(backend->writer, "BEGIN", nullptr, nullptr) ||
           (resume_writing(backend, backend->last_commit_id, error) &&
            pg_execute(backend->writer, "BEGIN", nullptr, error));
}

static bool queue_write(store_backend *base, const char *sql, const char *key, blob value,
                        karst_error *error) {
    pg_connection *writer = get_backend(base)->writer;
    return pg_send(writer, sql, make_key_blob(key), value, error) &&
           (pg_count_queued(writer) < MAX_QUEUED_WRITES ||
            pg_flush(writer, nullptr, nullptr, error));
}

static bool put_value(store_backend *base, const char *key, blob value, karst_error *error) {
    return queue_write(base,
                       "INSERT INTO karst_values VALUES ($1, $2)"
                       " ON CONFLICT (key) DO UPDATE SET value = excluded.value",
                       key, value, error);
}

static bool remove_value(store_backend *base, const char *key, karst_error *error) {
    return queue_write(base, "DELETE FROM karst_values WHERE key = $1", key, (blob){}, error);
}

// If the outcome stays unknown and the commit did happen, resume_writing refuses to continue.
static bool await_outcome(postgres_backend *backend, uint64_t pending_id) {
    const double deadline = get_monotonic_seconds() + OUTCOME_TIMEOUT_SECONDS;
    while (!resume_writing(backend, pending_id, nullptr) && !backend->is_replaced &&
           get_monotonic_seconds() < deadline)
        sleep_seconds(POLL_SECONDS);
    return backend->last_commit_id == pending_id;
}

static bool commit_transaction(store_backend *base, uint32_t format_version, karst_error *error) {
    postgres_backend *backend = get_backend(base);
    char sql[128];
    snprintf(sql, sizeof sql,
             "UPDATE karst_world SET format_version = %" PRIu32 ", commit_id = txid_current()"
             " RETURNING commit_id",
             format_version);
    uint64_t id;
    if (!pg_execute(backend->writer, sql, &id, error) ||
        !(pg_execute(backend->writer, "COMMIT", nullptr, error) ||
          (!pg_is_connected(backend->writer) && !backend->is_new && await_outcome(backend, id))))
        return false;
    backend->last_commit_id = id;
    backend->is_new = false;
    base->format_version = format_version;
    set_heartbeat_flag(backend, &backend->is_in_transaction, false);
    return true;
}

static void roll_back_transaction(store_backend *base) {
    postgres_backend *backend = get_backend(base);
    pg_connection *writer = backend->writer;
    if (!backend->is_in_transaction)
        return;
    (void)pg_flush(writer, nullptr, nullptr, nullptr);
    if (!pg_execute(writer, "ROLLBACK", nullptr, nullptr))
        pg_disconnect(writer);
    set_heartbeat_flag(backend, &backend->is_in_transaction, false);
}

// A commit is already durable.
static bool sync_nothing(store_backend *, karst_error *) { return true; }

// ---- Reading ----

// An idle connection may have been lost unnoticed. A snapshot cannot be resumed.
static bool can_retry_read(postgres_backend *backend, karst_error *error) {
    return !backend->base.read_only && !pg_is_connected(backend->reader) &&
           pg_connect(backend->reader, error);
}

typedef struct read_request {
    const store_key *keys;
    size_t key_count, visited_count;
    value_visitor *visit;
    void *context;
} read_request;

static bool visit_value(void *context, size_t, blob value, karst_error *error) {
    read_request *request = context;
    return request->visit(request->context, request->visited_count++, value, error);
}

static bool read_remaining(pg_connection *connection, read_request *request, karst_error *error) {
    for (size_t index = request->visited_count; index < request->key_count; index++)
        if (!pg_send(connection, "SELECT value FROM karst_values WHERE key = $1",
                     make_key_blob(request->keys[index].text), (blob){}, error))
            return false;
    return pg_flush(connection, visit_value, request, error);
}

static bool get_values(store_backend *base, store_view view, const store_key *keys,
                       size_t key_count, value_visitor *visit, void *context, karst_error *error) {
    postgres_backend *backend = get_backend(base);
    read_request request = {keys, key_count, .visit = visit, .context = context};
    if (view == VIEW_TRANSACTION && !base->read_only)
        return pg_flush(backend->writer, nullptr, nullptr, error) &&
               read_remaining(backend->writer, &request, error);
    mutex_lock(&backend->read_lock);
    const bool ok =
        read_remaining(backend->reader, &request, error) ||
        (can_retry_read(backend, error) && read_remaining(backend->reader, &request, error));
    mutex_unlock(&backend->read_lock);
    return ok;
}

// A key that this program could not have written is skipped.
static bool append_key(void *keys, size_t, blob key, karst_error *) {
    if (key.size > 0 && key.size < STORE_KEY_SIZE && !memchr(key.bytes, 0, key.size)) {
        buffer_append(keys, key.bytes, key.size);
        buffer_append(keys, "", 1);
    }
    return true;
}

// Every key with `prefix` sorts before `prefix` followed by as many bytes 255 as a key can hold.
static bool read_keys(pg_connection *reader, const char *prefix, buffer *keys, karst_error *error) {
    uint8_t end[STORE_KEY_SIZE];
    memset(end, UINT8_MAX, sizeof end);
    const blob begin = make_key_blob(prefix);
    memcpy(end, begin.bytes, begin.size);
    const size_t initial_size = keys->size;
    if (pg_send(reader, "SELECT key FROM karst_values WHERE key >= $1 AND key < $2 ORDER BY key",
                begin, (blob){end, sizeof end}, error) &&
        pg_flush(reader, append_key, keys, error))
        return true;
    buffer_truncate(keys, initial_size);
    return false;
}

static bool list_keys(store_backend *base, const char *prefix, buffer *keys, karst_error *error) {
    postgres_backend *backend = get_backend(base);
    mutex_lock(&backend->read_lock);
    const bool ok =
        read_keys(backend->reader, prefix, keys, error) ||
        (can_retry_read(backend, error) && read_keys(backend->reader, prefix, keys, error));
    mutex_unlock(&backend->read_lock);
    return ok && (!keys->failed || fail_memory(error));
}

static bool examine_value(void *context, const char *key, blob value, karst_error *error) {
    const verify_desc *desc = context;
    const karst_status status = desc->examine ? desc->examine(desc->context, key, value) : KARST_OK;
    if (status == KARST_ERROR_DATA) {
        char fault[sizeof(key_description) + sizeof ": damaged"];
        snprintf(fault, sizeof fault, "%s: damaged", key_describe(key).text);
        desc->report_fault(desc->context, fault);
    }
    return status != KARST_ERROR_MEMORY || fail_memory(error);
}

// The database checks its own pages.
static bool verify_values(store_backend *base, const verify_desc *desc, karst_error *error) {
    return backend_visit_all(base, get_backend(base)->heap, examine_value, (void *)desc,
                             desc->progress, error);
}

// ---- Lifetime ----

static void close_backend(store_backend *base) {
    postgres_backend *backend = get_backend(base);
    set_heartbeat_flag(backend, &backend->is_closing, true);
    condition_signal(&backend->closing);
    if (backend->has_heartbeat)
        thread_join(&backend->heartbeat);
    if (backend->writer)
        release_world(backend);
    pg_close(backend->writer);
    pg_close(backend->reader);
    condition_destroy(&backend->closing);
    mutex_destroy(&backend->heartbeat_lock);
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
    .sync = sync_nothing,
    .verify = verify_values,
    .close = close_backend,
};

// Sets `connected`, which the caller must close even on failure.
static bool connect_backend(store_backend **connected, heap *heap, const char *url, bool read_only,
                            bool *has_world, karst_error *error) {
    postgres_backend *backend = heap_allocate_zeroed(heap, 1, sizeof *backend + strlen(url) + 1);
    if (!(*connected = (store_backend *)backend))
        return fail_memory(error);
    memcpy(backend->url, url, strlen(url) + 1);
    backend->name = location_describe(url);
    backend->base = (store_backend){&operations, backend->name.text, .read_only = read_only};
    backend->heap = heap;
    mutex_init(&backend->read_lock);
    mutex_init(&backend->heartbeat_lock);
    condition_init(&backend->closing);
    return pg_open(&backend->reader, heap, backend->url, backend->name.text, error) &&
           (read_only ||
            (pg_open(&backend->writer, heap, backend->url, backend->name.text, error) &&
             connect_writer(backend, error) && acquire_lock(backend, error))) &&
           pg_connect(backend->reader, error) &&
           (!read_only ||
            pg_execute(backend->reader, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", nullptr,
                       error)) &&
           find_world(backend->reader, has_world, error);
}

// Hands `backend` to the caller if `ok` is set and `opened` is not nullptr. Returns `ok`.
static bool finish_opening(bool ok, store_backend *backend, store_backend **opened) {
    if (ok && opened)
        *opened = backend;
    else
        backend_close(backend);
    return ok;
}

static bool read_world_row(postgres_backend *backend, karst_error *error) {
    uint64_t version;
    if (!pg_execute(backend->reader, "SELECT format_version FROM karst_world", &version, error))
        return false;
    backend->base.format_version = (uint32_t)version;
    if (version == 0)
        return fail_damaged(backend->name.text, "it has no format version", error);
    return (version <= WORLD_FORMAT_VERSION ||
            fail_newer(backend->name.text, (uint32_t)version, error)) &&
           (!backend->writer || (read_commit_id(backend, &backend->last_commit_id, error) &&
                                 claim_world(backend, error) && start_heartbeat(backend, error)));
}

bool postgres_backend_open(store_backend **opened, heap *heap, const char *url, bool read_only,
                           karst_error *error) {
    store_backend *backend;
    bool has_world;
    const bool ok = connect_backend(&backend, heap, url, read_only, &has_world, error) &&
                    (has_world || fail(error, KARST_ERROR_FILE, "%s: the database has no world",
                                       backend->name)) &&
                    (read_only || await_previous_writer(get_backend(backend), error)) &&
                    read_world_row(get_backend(backend), error);
    return finish_opening(ok, backend, opened);
}

bool postgres_backend_create(store_backend **opened, heap *heap, const char *url,
                             backend_filler *fill, void *context, karst_error *error) {
    store_backend *backend;
    bool has_world;
    bool ok = connect_backend(&backend, heap, url, false, &has_world, error) &&
              (!has_world || fail(error, KARST_ERROR_FILE, "%s: already exists", backend->name));
    if (ok) {
        get_backend(backend)->is_new = true;
        ok = fill(backend, context, error) && start_heartbeat(get_backend(backend), error);
    }
    return finish_opening(ok, backend, opened);
}

bool postgres_may_have_world(heap *heap, const char *url) {
    store_backend *backend;
    bool has_world;
    const bool is_answered = connect_backend(&backend, heap, url, true, &has_world, nullptr);
    backend_close(backend);
    return !is_answered || has_world;
}

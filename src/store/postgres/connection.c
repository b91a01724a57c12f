#include "store/postgres/connection.h"

#include "base/result.h"
#include "platform/library.h"
#include "shared/byte_reader.h"

#include <libpq-fe.h>

// clang-format off
#define LIBPQ_FUNCTIONS(X)                                                                         \
    X(PQclear) X(PQconnectdbParams) X(PQconninfoFree) X(PQconninfoParse) X(PQenterPipelineMode)    \
    X(PQerrorMessage) X(PQfinish) X(PQgetResult) X(PQgetlength) X(PQgetvalue) X(PQntuples)         \
    X(PQpipelineSync) X(PQresultErrorMessage) X(PQresultStatus) X(PQsendQueryParams)               \
    X(PQsetNoticeProcessor) X(PQstatus)
// clang-format on

struct pg_connection {
    const char *url, *name;
    PGconn *session;
    size_t queued_count;
    LIBPQ_FUNCTIONS(LIBRARY_DECLARE_FUNCTION)
};

static bool load_functions(pg_connection *functions) {
    void *library = library_load("pq", 5);
    return library LIBPQ_FUNCTIONS(LIBRARY_FIND_FUNCTION);
}

// libpq's own message would quote the URL, with its password.
static bool check_url(const pg_connection *connection, karst_error *error) {
    PQconninfoOption *options = connection->PQconninfoParse(connection->url, nullptr);
    if (!options)
        return fail(error, KARST_ERROR_ARGUMENT, "%s: not a valid PostgreSQL URL",
                    connection->name);
    bool has_stray_at = false;
    for (const PQconninfoOption *option = options; option->keyword; option++)
        has_stray_at |= strcmp(option->keyword, "host") == 0 && option->val && *option->val &&
                        strchr(option->val + 1, '@');
    connection->PQconninfoFree(options);
    return !has_stray_at || fail(error, KARST_ERROR_ARGUMENT,
                                 "%s: write each @ of the password as %%40", connection->name);
}

bool pg_open(pg_connection **opened, heap *heap, const char *url, const char *name,
             karst_error *error) {
    pg_connection *connection = *opened = heap_allocate(heap, sizeof *connection);
    if (!connection)
        return fail_memory(error);
    *connection = (pg_connection){url, .name = name};
    if (!load_functions(connection))
        return fail(error, KARST_ERROR_FILE,
                    "%s: PostgreSQL's client library, libpq 14 or later, is not installed", name);
    return check_url(connection, error);
}

void pg_disconnect(pg_connection *connection) {
    if (connection->session)
        connection->PQfinish(connection->session);
    connection->session = nullptr;
    connection->queued_count = 0;
}

void pg_close(pg_connection *connection) {
    if (connection)
        pg_disconnect(connection);
    heap_free(connection);
}

bool pg_is_connected(const pg_connection *connection) {
    return connection->session && connection->PQstatus(connection->session) == CONNECTION_OK;
}

static bool fail_with_message(const pg_connection *connection, const char *message,
                              karst_error *error) {
    return fail(error, KARST_ERROR_FILE, "%s: %.*s", connection->name, (int)strcspn(message, "\n"),
                *message ? message : "?");
}

static bool fail_and_disconnect(pg_connection *connection, karst_error *error) {
    (void)fail_with_message(connection,
                            connection->session ? connection->PQerrorMessage(connection->session)
                                                : "the connection was lost",
                            error);
    pg_disconnect(connection);
    return false;
}

static void ignore_notice(void *, const char *) {}

// The URL overrides the settings before it. They detect a dead network within about 15 seconds.
bool pg_connect(pg_connection *connection, karst_error *error) {
    static const char *const keywords[] = {"connect_timeout",
                                           "keepalives_idle",
                                           "keepalives_interval",
                                           "tcp_user_timeout",
                                           "fallback_application_name",
                                           "dbname",
                                           nullptr};
    const char *const values[] = {"5", "5", "2", "15000", "karst", connection->url, nullptr};
    pg_disconnect(connection);
    connection->session = connection->PQconnectdbParams(keywords, values, true);
    if (!pg_is_connected(connection) || !connection->PQenterPipelineMode(connection->session))
        return fail_and_disconnect(connection, error);
    connection->PQsetNoticeProcessor(connection->session, ignore_notice, nullptr);
    return true;
}

bool pg_send(pg_connection *connection, const char *sql, blob first, blob second,
             karst_error *error) {
    enum { BINARY = 1 };
    const char *const values[] = {(const char *)first.bytes, (const char *)second.bytes};
    const int lengths[] = {(int)first.size, (int)second.size}, formats[] = {BINARY, BINARY};
    const int count = (first.bytes != nullptr) + (second.bytes != nullptr);
    connection->queued_count++;
    return (connection->session &&
            connection->PQsendQueryParams(connection->session, sql, count, nullptr, values, lengths,
                                          formats, BINARY)) ||
           fail_and_disconnect(connection, error);
}

size_t pg_count_queued(const pg_connection *connection) { return connection->queued_count; }

static bool visit_rows(const pg_connection *connection, const PGresult *result, size_t index,
                       pg_row_visitor *visit, void *context, karst_error *error) {
    const ExecStatusType status = connection->PQresultStatus(result);
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK)
        return fail_with_message(connection, connection->PQresultErrorMessage(result), error);
    const int row_count = connection->PQntuples(result);
    bool ok = !visit || row_count > 0 || visit(context, index, (blob){}, error);
    for (int row = 0; ok && visit && row < row_count; row++)
        ok = visit(context, index,
                   (blob){(uint8_t *)connection->PQgetvalue(result, row, 0),
                          (size_t)connection->PQgetlength(result, row, 0)},
                   error);
    return ok;
}

// Each statement gives one result and then nullptr. The synchronization point gives the last.
bool pg_flush(pg_connection *connection, pg_row_visitor *visit, void *context, karst_error *error) {
    PGconn *session = connection->session;
    if (!session || !connection->PQpipelineSync(session))
        return fail_and_disconnect(connection, error);
    bool ok = true;
    for (size_t index = 0; index < connection->queued_count; index++)
        for (PGresult *result;
             pg_is_connected(connection) && (result = connection->PQgetResult(session));) {
            ok = ok && visit_rows(connection, result, index, visit, context, error);
            connection->PQclear(result);
        }
    connection->queued_count = 0;
    PGresult *last = pg_is_connected(connection) ? connection->PQgetResult(session) : nullptr;
    const bool is_synchronized = connection->PQresultStatus(last) == PGRES_PIPELINE_SYNC;
    connection->PQclear(last);
    return (is_synchronized || fail_and_disconnect(connection, ok ? error : nullptr)) && ok;
}

static bool read_number(void *number, size_t, blob value, karst_error *) {
    *(uint64_t *)number = load_big_endian(value.bytes, value.size);
    return true;
}

bool pg_execute(pg_connection *connection, const char *sql, uint64_t *number, karst_error *error) {
    return pg_send(connection, sql, (blob){}, (blob){}, error) &&
           pg_flush(connection, number ? read_number : nullptr, number, error);
}

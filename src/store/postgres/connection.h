// A connection to PostgreSQL. Statements are pipelined, so a batch costs one round trip. libpq is
// loaded on first use, since it would slow the start of every program that has no database.
#pragma once

#include "base/blob.h"
#include "karst.h"

typedef struct pg_connection pg_connection;

// It connects on first use. `url` and `name`, which is for messages, must outlive it.
[[nodiscard]] bool pg_open(pg_connection **opened, heap *heap, const char *url, const char *name,
                           karst_error *error);
void pg_close(pg_connection *connection); // nullptr is allowed

// Drops any current session, and starts a new one.
[[nodiscard]] bool pg_connect(pg_connection *connection, karst_error *error);
void pg_disconnect(pg_connection *connection);
bool pg_is_connected(const pg_connection *connection); // as far as the last call could tell

// Queues `sql` with up to two binary parameters. One with no bytes is omitted.
[[nodiscard]] bool pg_send(pg_connection *connection, const char *sql, blob first, blob second,
                           karst_error *error);
size_t pg_count_queued(const pg_connection *connection);

// Receives the first column of a row of the queued statement `index`, in binary form.
typedef bool pg_row_visitor(void *context, size_t index, blob value, karst_error *error);

// Executes the queued statements. `visit` may be nullptr. It is also called once, with no bytes,
// for each statement that gives no rows.
[[nodiscard]] bool pg_flush(pg_connection *connection, pg_row_visitor *visit, void *context,
                            karst_error *error);

// Executes the queued statements and then `sql`. If `number` is not nullptr, `sql` selects an
// integer or a boolean, and that is set to it.
[[nodiscard]] bool pg_execute(pg_connection *connection, const char *sql, uint64_t *number,
                              karst_error *error);

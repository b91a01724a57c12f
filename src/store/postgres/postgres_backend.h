// The PostgreSQL back end: a world as two tables in a schema. An advisory lock elects one writer.
#pragma once

#include "store/backend.h"

// Fails with KARST_ERROR_CONTESTED if another writer has the world.
[[nodiscard]] bool postgres_backend_open(store_backend **opened, heap *heap, const char *url,
                                         bool read_only, karst_error *error);

// As sqlite_backend_create. `fill` must make one transaction, and read nothing.
[[nodiscard]] bool postgres_backend_create(store_backend **opened, heap *heap, const char *url,
                                           backend_filler *fill, void *context, karst_error *error);

// Returns false only if the database answers that it has no world.
bool postgres_may_have_world(heap *heap, const char *url);

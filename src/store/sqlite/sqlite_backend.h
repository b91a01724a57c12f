// The default back end: a world as one SQLite file, with checksums and replicas.
#pragma once

#include "store/backend.h"

// A world that cannot be written just now opens all the same, and each transaction tries again.
[[nodiscard]] bool sqlite_backend_open(store_backend **opened, heap *heap, const char *path,
                                       bool read_only, karst_error *error);

// Creates a world that appears at `path` complete or not at all, and never overwrites. If `opened`
// is not nullptr, it then opens the world for writing.
[[nodiscard]] bool sqlite_backend_create(store_backend **opened, heap *heap, const char *path,
                                         backend_filler *fill, void *context, karst_error *error);

// Creates a file with the committed values of `source`, which must not be written meanwhile.
[[nodiscard]] bool sqlite_backend_copy(store_backend *source, heap *heap, const char *path,
                                       karst_progress progress, karst_error *error);

// Replacing a damaged file with a new one of the rows that are still intact.
#pragma once

#include "store/backend.h"

typedef struct salvage_result {
    uint32_t format_version;
    int64_t missing_key_count; // by the superblock; negative if there are too many
    bool has_wrong_totals;     // a row is missing, stray or stale, or the superblock is lost
    bool has_lost_wal;         // a damaged WAL may have held saves
} salvage_result;

typedef struct salvage_desc {
    heap *heap;
    const char *path;
    karst_progress progress;
    // Makes a whole world of the rows that have been committed to `backend`.
    bool (*complete)(void *context, store_backend *backend, const salvage_result *result,
                     karst_error *error);
    // Checks the new file before it replaces the original.
    bool (*verify)(void *context, const char *new_path, karst_error *error);
    void (*report_original)(void *context, const char *kept_path);
    void *context;
} salvage_desc;

// The original is kept, with ".damaged" appended to its name. On failure it stays in place.
[[nodiscard]] bool sqlite_salvage(const salvage_desc *desc, karst_error *error);

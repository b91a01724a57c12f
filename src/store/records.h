// Small named values that are saved with the world. Each is read from the store when it is first
// used, and then stays in memory.
#pragma once

#include "base/sorted_map.h"
#include "store/writer.h"

// It lives in the pool, like its value.
typedef struct record {
    sorted_node node;
    dirty_entry dirty;
    blob value;     // followed by a zero; no bytes if the record does not exist
    bool is_loaded; // false while reading it fails
    char key[];
} record;

typedef struct records {
    store *store;
    writer *writer;
    pool *pool;
    sorted_map loaded;
} records;

// Gives the record of `key`, whether or not that exists.
[[nodiscard]] bool records_load(records *records, const char *key, record **loaded,
                                karst_error *error);

// Appends the keys of the existing records that start with `prefix` to a key list, in strcmp order.
[[nodiscard]] bool records_list(records *records, const char *prefix, buffer *keys,
                                karst_error *error);

// Under the writer's lock: resizes a record that is about to change, keeping its contents, and
// returns its bytes. Returns nullptr if memory runs out.
void *record_resize(records *records, record *record, size_t size);

// Deletes the record if `bytes` is nullptr.
[[nodiscard]] bool record_assign(records *records, record *record, const void *bytes, size_t size,
                                 karst_error *error);

// As record_assign, but without loading the old value, and saved only with the next other change.
[[nodiscard]] bool records_defer(records *records, const char *key, blob value, karst_error *error);

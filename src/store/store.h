// A world's values, compressed with zstd, on any back end. Any thread may read; one at a time
// writes. See store/backend.h for the transaction calls.
#pragma once

#include "store/backend.h"
#include "store/errors.h"

// SQLite takes a row of 10^9 bytes, and compression may add a little.
enum { STORE_MAX_VALUE_BYTES = 900 << 20 };

typedef struct store store;

// Closing the store leaves `backend` open.
[[nodiscard]] bool store_open(store **opened, heap *heap, store_backend *backend,
                              karst_error *error);
void store_close(store *store); // nullptr is allowed

store_backend *store_get_backend(const store *store);
heap *store_get_heap(const store *store);

static inline const char *store_path(const store *store) { return store_get_backend(store)->name; }
static inline bool store_is_read_only(const store *store) {
    return store_get_backend(store)->read_only;
}
static inline uint32_t store_get_version(const store *store) {
    return store_get_backend(store)->format_version;
}

// Reports that the value of `key` is damaged or missing, and returns false.
static inline bool store_fail_unreadable(const store *store, const char *key, karst_error *error) {
    return fail_unreadable(store_path(store), key, error);
}

// Replaces the contents of `value`, which a zero then follows. If `found` is nullptr the value is
// required, and its absence is KARST_ERROR_DATA like any corruption.
[[nodiscard]] bool store_read_view(store *store, store_view view, const char *key, buffer *value,
                                   bool *found, karst_error *error);

[[nodiscard]] static inline bool store_read(store *store, const char *key, buffer *value,
                                            bool *found, karst_error *error) {
    return store_read_view(store, VIEW_COMMITTED, key, value, found, error);
}

// Reads a value of exactly `size` bytes. Leaves `bytes` unchanged if an optional value is absent.
[[nodiscard]] bool store_read_fixed(store *store, const char *key, void *bytes, size_t size,
                                    bool *found, karst_error *error);

// Passes each decompressed value to `visit`, which must not call the store.
[[nodiscard]] bool store_read_batch(store *store, const store_key *keys, size_t key_count,
                                    value_visitor *visit, void *context, karst_error *error);

// Copies a required value without decompressing it.
[[nodiscard]] bool store_read_compressed(store *store, const char *key, buffer *frame,
                                         karst_error *error);

// Appends the committed keys that start with `prefix` to a key list, in strcmp order.
[[nodiscard]] bool store_list(store *store, const char *prefix, buffer *keys, karst_error *error);

[[nodiscard]] bool store_begin(store *store, karst_error *error);
[[nodiscard]] bool store_write(store *store, const char *key, const void *bytes, size_t size,
                               karst_error *error);
[[nodiscard]] bool store_remove(store *store, const char *key, karst_error *error);
[[nodiscard]] bool store_remove_prefix(store *store, const char *prefix,
                                       karst_error *error); // committed keys

// Commits in the current format version if `commit` is true, and otherwise rolls back, as it does
// if committing fails. Returns whether it committed.
[[nodiscard]] bool store_end(store *store, bool commit, karst_error *error);
[[nodiscard]] bool store_end_as_version(store *store, bool commit, uint32_t format_version,
                                        karst_error *error);
[[nodiscard]] bool store_sync(store *store, karst_error *error);

// `desc->examine` receives decompressed values, and may overwrite them.
[[nodiscard]] bool store_verify(store *store, const verify_desc *desc, karst_error *error);

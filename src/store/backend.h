// What a store needs from a database: opaque values under string keys, with atomic transactions.
// One thread may read committed values while another runs a transaction.
#pragma once

#include "base/blob.h"
#include "store/keys.h"

#include <stdatomic.h>

typedef struct store_backend store_backend;

typedef enum store_view {
    VIEW_COMMITTED,   // for a read-only back end, a snapshot from when it opened
    VIEW_TRANSACTION, // includes the open transaction's writes; only for the thread that writes
} store_view;

// Receives the value of keys[index], valid during the call. An absent value has no bytes.
typedef bool value_visitor(void *context, size_t index, blob value, karst_error *error);

typedef struct verify_desc {
    void (*report_fault)(void *context, const char *fault);
    // Optional. Receives each key, with no bytes if its value is unreadable. Returns
    // KARST_ERROR_DATA if an intact value is malformed.
    karst_status (*examine)(void *context, const char *key, blob value);
    void *context;
    karst_progress progress;
} verify_desc;

typedef struct backend_operations {
    // Fails with KARST_ERROR_DATA at the first value that is corrupt.
    bool (*get)(store_backend *backend, store_view view, const store_key *keys, size_t key_count,
                value_visitor *visit, void *context, karst_error *error);
    // Appends the committed keys that start with `prefix` to a key list, in strcmp order.
    bool (*list)(store_backend *backend, const char *prefix, buffer *keys, karst_error *error);

    bool (*begin)(store_backend *backend, karst_error *error);
    bool (*put)(store_backend *backend, const char *key, blob value, karst_error *error);
    bool (*remove)(store_backend *backend, const char *key, karst_error *error); // may be absent
    // Makes all of the writes visible. If it fails, or `begin` did, call `rollback`.
    bool (*commit)(store_backend *backend, uint32_t format_version, karst_error *error);
    void (*rollback)(store_backend *backend);
    // Makes the last commit durable. If it fails, the commit stays visible; call it again later.
    bool (*sync)(store_backend *backend, karst_error *error);

    // Optional. Faults are reported and are no failure: false means that it could not finish.
    bool (*verify)(store_backend *backend, const verify_desc *desc, karst_error *error);
    void (*close)(store_backend *backend);
} backend_operations;

// The first member of each implementation's own struct.
struct store_backend {
    const backend_operations *operations;
    const char *name; // for messages
    bool read_only;
    _Atomic uint32_t format_version; // of the last commit
};

// nullptr is allowed.
static inline void backend_close(store_backend *backend) {
    if (backend)
        backend->operations->close(backend);
}

// Writes a new world's values. It must not close `backend`.
typedef bool backend_filler(store_backend *backend, void *context, karst_error *error);

typedef bool keyed_value_visitor(void *context, const char *key, blob value, karst_error *error);

// Calls `visit` for every committed value. `backend` must not be written meanwhile.
[[nodiscard]] bool backend_visit_all(store_backend *backend, heap *heap, keyed_value_visitor *visit,
                                     void *context, karst_progress progress, karst_error *error);

typedef struct backend_copy {
    store_backend *source;
    heap *heap;
    karst_progress progress;
} backend_copy;

// A backend_filler whose context is a backend_copy.
[[nodiscard]] bool backend_copy_values(store_backend *destination, void *context,
                                       karst_error *error);

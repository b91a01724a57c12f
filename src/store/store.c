#include "store/store.h"

#include "base/compression.h"
#include "platform/thread.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "worlds are stored as little-endian memory");

struct store {
    heap *heap;
    store_backend *backend;

    mutex read_lock; // over the next two
    ZSTD_DCtx *decompressor;
    buffer decompressed;

    ZSTD_CCtx *compressor;
    buffer compressed;
};

store_backend *store_get_backend(const store *store) { return store->backend; }
heap *store_get_heap(const store *store) { return store->heap; }

bool store_open(store **opened, heap *heap, store_backend *backend, karst_error *error) {
    store *store = heap_allocate_zeroed(heap, 1, sizeof *store);
    if (!store)
        return fail_memory(error);
    store->heap = store->decompressed.heap = store->compressed.heap = heap;
    store->backend = backend;
    mutex_init(&store->read_lock);
    store->decompressor = zstd_create_decompressor(heap);
    store->compressor = zstd_create_compressor(heap);
    if (!store->decompressor || !store->compressor) {
        store_close(store);
        return fail_memory(error);
    }
    *opened = store;
    return true;
}

void store_close(store *store) {
    if (!store)
        return;
    ZSTD_freeDCtx(store->decompressor);
    ZSTD_freeCCtx(store->compressor);
    buffer_free(&store->decompressed);
    buffer_free(&store->compressed);
    mutex_destroy(&store->read_lock);
    heap_free(store);
}

// ---- Reading ----

// Requires the read lock.
static bool decompress_value(store *store, const char *key, blob frame, buffer *value,
                             karst_error *error) {
    const karst_status status = zstd_read_frame(&store->decompressor, frame.bytes, frame.size,
                                                STORE_MAX_VALUE_BYTES, value);
    return status == KARST_OK ||
           (status == KARST_ERROR_MEMORY ? fail_memory(error)
                                         : store_fail_unreadable(store, key, error));
}

static bool get_frames(store *store, store_view view, const store_key *keys, size_t key_count,
                       value_visitor *visit, void *context, karst_error *error) {
    mutex_lock(&store->read_lock);
    bool ok = store->backend->operations->get(store->backend, view, keys, key_count, visit, context,
                                              error);
    mutex_unlock(&store->read_lock);
    return ok;
}

typedef struct read_request {
    store *store;
    store_key key;
    buffer *value;
    bool *found;
} read_request;

static bool receive_value(void *context, size_t, blob frame, karst_error *error) {
    const read_request *request = context;
    if (request->found)
        *request->found = frame.bytes;
    if (frame.bytes)
        return decompress_value(request->store, request->key.text, frame, request->value, error);
    buffer_clear(request->value);
    return request->found || store_fail_unreadable(request->store, request->key.text, error);
}

// NOLINTNEXTLINE(readability-non-const-parameter): `found` is written through the request
bool store_read_view(store *store, store_view view, const char *key, buffer *value, bool *found,
                     karst_error *error) {
    read_request request = {store, key_format("%s", key), value, found};
    return get_frames(store, view, &request.key, 1, receive_value, &request, error);
}

bool store_read_fixed(store *store, const char *key, void *bytes, size_t size, bool *found,
                      karst_error *error) {
    buffer value = {.heap = store->heap};
    bool ok = store_read(store, key, &value, found, error);
    if (ok && value.size == size)
        memcpy(bytes, value.bytes, size);
    else if (ok && (!found || *found))
        ok = store_fail_unreadable(store, key, error);
    buffer_free(&value);
    return ok;
}

static bool receive_frame(void *context, size_t, blob frame, karst_error *error) {
    const read_request *request = context;
    if (!frame.bytes)
        return store_fail_unreadable(request->store, request->key.text, error);
    buffer_clear(request->value);
    buffer_append(request->value, frame.bytes, frame.size);
    return !request->value->failed || fail_memory(error);
}

bool store_read_compressed(store *store, const char *key, buffer *frame, karst_error *error) {
    read_request request = {store, key_format("%s", key), .value = frame};
    return get_frames(store, VIEW_COMMITTED, &request.key, 1, receive_frame, &request, error);
}

typedef struct batch_request {
    store *store;
    const store_key *keys;
    value_visitor *visit;
    void *context;
} batch_request;

static bool receive_batch_value(void *context, size_t index, blob frame, karst_error *error) {
    const batch_request *request = context;
    buffer *value = &request->store->decompressed;
    if (!frame.bytes)
        return request->visit(request->context, index, frame, error);
    return decompress_value(request->store, request->keys[index].text, frame, value, error) &&
           request->visit(request->context, index, (blob){value->bytes, value->size}, error);
}

bool store_read_batch(store *store, const store_key *keys, size_t key_count, value_visitor *visit,
                      void *context, karst_error *error) {
    return get_frames(store, VIEW_COMMITTED, keys, key_count, receive_batch_value,
                      &(batch_request){store, keys, visit, context}, error);
}

bool store_list(store *store, const char *prefix, buffer *keys, karst_error *error) {
    mutex_lock(&store->read_lock);
    bool ok = store->backend->operations->list(store->backend, prefix, keys, error);
    mutex_unlock(&store->read_lock);
    return ok;
}

// ---- Writing ----

bool store_begin(store *store, karst_error *error) {
    return store->backend->operations->begin(store->backend, error);
}

bool store_write(store *store, const char *key, const void *bytes, size_t size,
                 karst_error *error) {
    if (size > STORE_MAX_VALUE_BYTES)
        return fail(error, KARST_ERROR_LIMIT, "%s: %s is larger than %d MiB", store_path(store),
                    key_describe(key).text, STORE_MAX_VALUE_BYTES >> 20);
    buffer *frame = &store->compressed;
    buffer_clear(frame);
    return (zstd_append_frame(&store->compressor, bytes, size, frame) || fail_memory(error)) &&
           store->backend->operations->put(store->backend, key, (blob){frame->bytes, frame->size},
                                           error);
}

bool store_remove(store *store, const char *key, karst_error *error) {
    return store->backend->operations->remove(store->backend, key, error);
}

bool store_remove_prefix(store *store, const char *prefix, karst_error *error) {
    buffer keys = {.heap = store->heap};
    bool ok = store_list(store, prefix, &keys, error);
    FOR_KEYS (key, keys)
        ok = ok && store_remove(store, key, error);
    buffer_free(&keys);
    return ok;
}

bool store_end_as_version(store *store, bool commit, uint32_t format_version, karst_error *error) {
    store_backend *backend = store->backend;
    if (commit && backend->operations->commit(backend, format_version, error))
        return true;
    backend->operations->rollback(backend);
    return false;
}

bool store_end(store *store, bool commit, karst_error *error) {
    return store_end_as_version(store, commit, WORLD_FORMAT_VERSION, error);
}

bool store_sync(store *store, karst_error *error) {
    return store->backend->operations->sync(store->backend, error);
}

// ---- Verifying ----

typedef struct verification {
    store *store;
    const verify_desc *desc;
} verification;

static void forward_fault(void *context, const char *fault) {
    const verify_desc *desc = ((verification *)context)->desc;
    desc->report_fault(desc->context, fault);
}

static karst_status examine_frame(void *context, const char *key, blob frame) {
    const verification *check = context;
    buffer *value = &check->store->decompressed;
    karst_error cause;
    // A step of version 1 may not fit in memory, so it has only its checksum verified.
    if (!frame.bytes || key_has_prefix(key, V1_STEP_PREFIX))
        return check->desc->examine(check->desc->context, key, (blob){});
    return decompress_value(check->store, key, frame, value, &cause)
               ? check->desc->examine(check->desc->context, key, (blob){value->bytes, value->size})
               : cause.status;
}

bool store_verify(store *store, const verify_desc *desc, karst_error *error) {
    store_backend *backend = store->backend;
    verify_desc of_frames = {forward_fault, examine_frame, &(verification){store, desc},
                             desc->progress};
    mutex_lock(&store->read_lock);
    bool ok =
        !backend->operations->verify || backend->operations->verify(backend, &of_frames, error);
    mutex_unlock(&store->read_lock);
    return ok;
}

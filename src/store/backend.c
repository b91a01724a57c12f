#include "store/backend.h"

#include "store/errors.h"

enum { BATCH_KEY_COUNT = 64 };

typedef struct batch {
    store_key keys[BATCH_KEY_COUNT];
    keyed_value_visitor *visit;
    void *context;
} batch;

static bool forward_value(void *context, size_t index, blob value, karst_error *error) {
    const batch *batch = context;
    return batch->visit(batch->context, batch->keys[index].text, value, error);
}

bool backend_visit_all(store_backend *backend, heap *heap, keyed_value_visitor *visit,
                       void *context, karst_progress progress, karst_error *error) {
    buffer keys = {.heap = heap};
    batch batch = {.visit = visit, .context = context};
    bool ok = backend->operations->list(backend, "", &keys, error);
    for (size_t offset = 0; ok && offset < keys.size;) {
        size_t count = 0;
        for (; count < BATCH_KEY_COUNT && offset < keys.size; count++) {
            const char *key = (const char *)keys.bytes + offset;
            batch.keys[count] = key_format("%s", key);
            offset += strlen(key) + 1;
        }
        ok = backend->operations->get(backend, VIEW_COMMITTED, batch.keys, count, forward_value,
                                      &batch, error) &&
             store_report_progress(backend->name, progress, (double)offset / (double)keys.size,
                                   error);
    }
    buffer_free(&keys);
    return ok;
}

static bool put_copied_value(void *context, const char *key, blob value, karst_error *error) {
    store_backend *destination = context;
    return value.bytes ? destination->operations->put(destination, key, value, error)
                       : fail_unreadable(destination->name, key, error);
}

bool backend_copy_values(store_backend *destination, void *context, karst_error *error) {
    const backend_copy *copy = context;
    return destination->operations->begin(destination, error) &&
           backend_visit_all(copy->source, copy->heap, put_copied_value, destination,
                             copy->progress, error) &&
           destination->operations->commit(destination, copy->source->format_version, error);
}

#include "store/memory_backend.h"

#include "base/result.h"
#include "base/sorted_map.h"
#include "platform/thread.h"

// A value with no bytes is absent.
typedef struct memory_row {
    sorted_node node;
    blob committed, staged;
    bool is_staged;
    struct memory_row *next_staged;
    char key[];
} memory_row;

typedef struct memory_backend {
    store_backend base;
    heap *heap;
    mutex lock;
    sorted_map rows;
    memory_row *staged_rows;
} memory_backend;

static memory_backend *lock_backend(store_backend *base) {
    mutex_lock(&((memory_backend *)base)->lock);
    return (memory_backend *)base;
}

static bool unlock_backend(memory_backend *backend, bool result) {
    mutex_unlock(&backend->lock);
    return result;
}

static bool get_values(store_backend *base, store_view view, const store_key *keys,
                       size_t key_count, value_visitor *visit, void *context, karst_error *error) {
    memory_backend *backend = lock_backend(base);
    bool ok = true;
    for (size_t index = 0; ok && index < key_count; index++) {
        const memory_row *row = (memory_row *)sorted_map_find(&backend->rows, keys[index].text);
        blob value = {};
        if (row)
            value = view == VIEW_TRANSACTION && row->is_staged ? row->staged : row->committed;
        ok = visit(context, index, value, error);
    }
    return unlock_backend(backend, ok);
}

static bool list_keys(store_backend *base, const char *prefix, buffer *keys, karst_error *error) {
    memory_backend *backend = lock_backend(base);
    for (sorted_node *node = sorted_map_find_at_least(&backend->rows, prefix);
         node && key_has_prefix(node->key, prefix);
         node = sorted_map_find_next(&backend->rows, node))
        if (((memory_row *)node)->committed.bytes)
            key_list_append(keys, node->key);
    return unlock_backend(backend, !keys->failed || fail_memory(error));
}

static memory_row *obtain_row(memory_backend *backend, const char *key) {
    memory_row *row = (memory_row *)sorted_map_find(&backend->rows, key);
    if (!row && (row = heap_allocate_zeroed(backend->heap, 1, sizeof *row + strlen(key) + 1))) {
        row->node.key = memcpy(row->key, key, strlen(key));
        sorted_map_insert(&backend->rows, &row->node);
    }
    return row;
}

// Takes ownership of `value`.
static bool stage_value(store_backend *base, const char *key, blob value, karst_error *error) {
    memory_backend *backend = lock_backend(base);
    memory_row *row = obtain_row(backend, key);
    if (!row) {
        heap_free(value.bytes);
        return unlock_backend(backend, fail_memory(error));
    }
    if (!row->is_staged) {
        row->is_staged = true;
        row->next_staged = backend->staged_rows;
        backend->staged_rows = row;
    }
    heap_free(row->staged.bytes);
    row->staged = value;
    return unlock_backend(backend, true);
}

static bool put_value(store_backend *base, const char *key, blob value, karst_error *error) {
    uint8_t *copy = heap_allocate(((memory_backend *)base)->heap, value.size);
    if (!copy)
        return fail_memory(error);
    return stage_value(base, key, (blob){memcpy(copy, value.bytes, value.size), value.size}, error);
}

static bool remove_value(store_backend *base, const char *key, karst_error *error) {
    return stage_value(base, key, (blob){}, error);
}

static void free_row(memory_backend *backend, memory_row *row) {
    sorted_map_remove(&backend->rows, &row->node);
    heap_free(row->committed.bytes);
    heap_free(row);
}

static void end_transaction(store_backend *base, bool commit) {
    memory_backend *backend = lock_backend(base);
    while (backend->staged_rows) {
        memory_row *row = backend->staged_rows;
        backend->staged_rows = row->next_staged;
        heap_free(commit ? row->committed.bytes : row->staged.bytes);
        row->committed = commit ? row->staged : row->committed;
        row->staged = (blob){};
        row->is_staged = false;
        if (!row->committed.bytes)
            free_row(backend, row);
    }
    unlock_backend(backend, true);
}

static bool commit_transaction(store_backend *base, uint32_t format_version, karst_error *) {
    end_transaction(base, true);
    base->format_version = format_version;
    return true;
}

static void roll_back_transaction(store_backend *base) { end_transaction(base, false); }

static bool do_nothing(store_backend *, karst_error *) { return true; }

static void close_backend(store_backend *base) {
    memory_backend *backend = (memory_backend *)base;
    end_transaction(base, false);
    while (backend->rows.root)
        free_row(backend, (memory_row *)backend->rows.root);
    mutex_destroy(&backend->lock);
    heap_free(backend);
}

static const backend_operations operations = {
    .get = get_values,
    .list = list_keys,
    .begin = do_nothing,
    .put = put_value,
    .remove = remove_value,
    .commit = commit_transaction,
    .rollback = roll_back_transaction,
    .sync = do_nothing,
    .close = close_backend,
};

bool memory_backend_create(store_backend **created, heap *heap, karst_error *error) {
    memory_backend *backend = heap_allocate_zeroed(heap, 1, sizeof *backend);
    if (!backend)
        return fail_memory(error);
    backend->base.operations = &operations;
    backend->base.name = "the world in memory";
    backend->base.format_version = WORLD_FORMAT_VERSION;
    backend->heap = heap;
    mutex_init(&backend->lock);
    *created = &backend->base;
    return true;
}

#include "store/records.h"

// What saving a record costs, as if it were this many bytes longer.
enum { RECORD_OVERHEAD_BYTES = 4096 };

static record *get_record(const entry_snapshot *snapshot) {
    return CONTAINER_OF(snapshot->entry, record, dirty);
}

static bool capture_record(entry_snapshot *snapshot) {
    snapshot->value = get_record(snapshot)->value;
    pool_retain(snapshot->value.bytes);
    return true;
}

static bool write_record(entry_snapshot *snapshot, transaction *transaction, karst_error *error) {
    const char *key = get_record(snapshot)->key;
    const blob value = snapshot->value;
    return value.bytes ? store_write(transaction->store, key, value.bytes, value.size, error)
                       : store_remove(transaction->store, key, error);
}

static void release_record(entry_snapshot *snapshot, bool) { pool_release(snapshot->value.bytes); }

static const entry_type record_type = {capture_record, write_record, release_record};

// Returns nullptr if memory runs out.
static record *obtain_record(records *records, const char *key) {
    record *record = (struct record *)sorted_map_find(&records->loaded, key);
    const size_t key_size = strlen(key) + 1;
    if (!record && (record = pool_allocate(records->pool, sizeof *record + key_size))) {
        *record = (struct record){.node.key = record->key, .dirty.type = &record_type};
        memcpy(record->key, key, key_size);
        sorted_map_insert(&records->loaded, &record->node);
    }
    return record;
}

static void *resize_value(pool *pool, blob *value, size_t size) {
    uint8_t *bytes = pool_resize(pool, value->bytes, value->size, size + 1);
    if (bytes) {
        bytes[size] = 0;
        *value = (blob){bytes, size};
    }
    return bytes;
}

static bool copy_value(pool *pool, record *record, const void *bytes, size_t size,
                       karst_error *error) {
    // `bytes` may point into the old value, which resizing could free.
    const blob old_value = record->value;
    const bool is_aliased =
        old_value.bytes && (uintptr_t)bytes - (uintptr_t)old_value.bytes <= old_value.size;
    if (is_aliased)
        pool_retain(old_value.bytes);
    void *copy = resize_value(pool, &record->value, size);
    if (copy)
        memcpy(copy, bytes, size);
    if (is_aliased)
        pool_release(old_value.bytes);
    return copy || fail_memory(error);
}

bool records_load(records *records, const char *key, record **loaded, karst_error *error) {
    record *record = *loaded = obtain_record(records, key);
    if (!record || record->is_loaded)
        return record || fail_memory(error);
    buffer stored = {.heap = pool_get_heap(records->pool)};
    bool found;
    record->is_loaded =
        store_read(records->store, key, &stored, &found, error) &&
        (!found || copy_value(records->pool, record, stored.bytes, stored.size, error));
    buffer_free(&stored);
    return record->is_loaded;
}

static const record *skip_unless_prefixed(const sorted_node *node, const char *prefix) {
    return node && key_has_prefix(node->key, prefix) ? (const record *)node : nullptr;
}

// Merges the stored keys with the loaded records, which take precedence.
bool records_list(records *records, const char *prefix, buffer *keys, karst_error *error) {
    buffer stored = {.heap = keys->heap};
    const bool ok = store_list(records->store, prefix, &stored, error);
    const record *loaded =
        skip_unless_prefixed(sorted_map_find_at_least(&records->loaded, prefix), prefix);
    for (size_t offset = 0; ok && (loaded || offset < stored.size);) {
        const char *key = offset < stored.size ? (const char *)stored.bytes + offset : nullptr;
        const int order = !loaded ? -1 : !key ? 1 : strcmp(key, loaded->key);
        if (order < 0 || (order == 0 && !loaded->is_loaded))
            key_list_append(keys, key);
        else if (loaded->value.bytes)
            key_list_append(keys, loaded->key);
        if (order <= 0)
            offset += strlen(key) + 1;
        if (order >= 0)
            loaded =
                skip_unless_prefixed(sorted_map_find_next(&records->loaded, &loaded->node), prefix);
    }
    buffer_free(&stored);
    return ok && (!keys->failed || fail_memory(error));
}

static void mark_record_dirty(records *records, record *record) {
    writer_mark_dirty(records->writer, &record->dirty,
                      record->dirty.is_changed ? 0 : record->value.size + RECORD_OVERHEAD_BYTES);
}

void *record_resize(records *records, record *record, size_t size) {
    void *bytes = resize_value(records->pool, &record->value, size);
    if (bytes)
        mark_record_dirty(records, record);
    return bytes;
}

bool record_assign(records *records, record *record, const void *bytes, size_t size,
                   karst_error *error) {
    const blob old_value = record->value;
    if (bytes
            ? old_value.bytes && old_value.size == size && memcmp(old_value.bytes, bytes, size) == 0
            : record->is_loaded && !old_value.bytes)
        return true;
    writer_lock(records->writer);
    const bool ok = !bytes || copy_value(records->pool, record, bytes, size, error);
    if (!bytes) {
        pool_release(old_value.bytes);
        record->value = (blob){};
    }
    if (ok) {
        record->is_loaded = true;
        mark_record_dirty(records, record);
    }
    writer_unlock(records->writer);
    return ok;
}

bool records_defer(records *records, const char *key, blob value, karst_error *error) {
    record *record = obtain_record(records, key);
    if (!record)
        return fail_memory(error);
    writer_lock(records->writer);
    record->is_loaded = copy_value(records->pool, record, value.bytes, value.size, error);
    if (record->is_loaded)
        writer_defer(records->writer, &record->dirty);
    writer_unlock(records->writer);
    return record->is_loaded;
}

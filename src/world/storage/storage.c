#include "world/storage/storage.h"

#include "platform/file.h"
#include "shared/world_location.h"
#include "store/memory_backend.h"
#include "store/postgres/postgres_backend.h"
#include "store/sqlite/sqlite_backend.h"

#define TIME_KEY STATE_PREFIX "time"

typedef struct creation {
    heap *heap;
    world_metadata metadata;
} creation;

static bool write_metadata(store_backend *backend, void *context, karst_error *error) {
    const creation *creation = context;
    const world_metadata *values = &creation->metadata;
    store *store;
    if (!store_open(&store, creation->heap, backend, error))
        return false;
    bool ok = store_begin(store, error) &&
              store_write(store, SEED_KEY, &values->seed, sizeof values->seed, error) &&
              palette_write_empty(store, error) &&
              store_write(store, FEATURES_KEY, &(uint64_t){FEATURE_BLOCK_SHAPES}, sizeof(uint64_t),
                          error) &&
              store_write(store, RECIPE_KEY, values->recipe.bytes, values->recipe.size, error) &&
              store_write(store, PACK_KEY, values->pack.bytes, values->pack.size, error);
    ok = store_end(store, ok, error);
    store_close(store);
    return ok;
}

bool storage_create(world_storage *storage, const world_memory *memory,
                    const karst_world_desc *desc, world_metadata metadata, karst_error *error) {
    creation creation = {memory->heap, metadata};
    return (desc->mode == KARST_OPEN_IN_MEMORY
                ? memory_backend_create(&storage->backend, memory->heap, error) &&
                      write_metadata(storage->backend, &creation, error)
                : (is_database_url(desc->path) ? postgres_backend_create : sqlite_backend_create)(
                      &storage->backend, memory->heap, desc->path, write_metadata, &creation,
                      error)) &&
           store_open(&storage->store, memory->heap, storage->backend, error);
}

// A bit is set for each later addition to the format that this version cannot maintain.
static bool check_features(store *store, karst_error *error) {
    uint64_t features = 0;
    return store_read_fixed(store, FEATURES_KEY, &features, sizeof features, &(bool){}, error) &&
           ((features &= ~(uint64_t)SUPPORTED_FEATURES) == 0 ||
            fail(error, KARST_ERROR_FILE,
                 "%s: made by a newer Karst: it uses features 0x%llx, which this one lacks",
                 store_path(store), (unsigned long long)features));
}

bool storage_open(world_storage *storage, const world_memory *memory, const karst_world_desc *desc,
                  karst_error *error) {
    return (is_database_url(desc->path) ? postgres_backend_open : sqlite_backend_open)(
               &storage->backend, memory->heap, desc->path, desc->mode == KARST_OPEN_READ_ONLY,
               error) &&
           store_open(&storage->store, memory->heap, storage->backend, error) &&
           check_features(storage->store, error);
}

bool storage_may_exist(const world_memory *memory, const char *location) {
    return is_database_url(location) ? postgres_may_have_world(memory->heap, location)
                                     : file_exists(location);
}

bool storage_copy(const world_storage *storage, const char *location, karst_progress progress,
                  karst_error *error) {
    heap *heap = store_get_heap(storage->store);
    return is_database_url(location)
               ? postgres_backend_create(nullptr, heap, location, backend_copy_values,
                                         &(backend_copy){storage->backend, heap, progress}, error)
               : sqlite_backend_copy(storage->backend, heap, location, progress, error);
}

bool storage_start(world_storage *storage, const world_memory *memory, block_table *blocks,
                   karst_error *error) {
    storage->writer =
        writer_create(storage->store, &storage->palette, memory->pool, memory->max_pending_bytes);
    if (!storage->writer)
        return fail(error, KARST_ERROR_MEMORY, "cannot start the writer thread");
    storage->records = (records){storage->store, storage->writer, memory->pool, .loaded = {}};
    block_table_update_flags(blocks, ID_PINNED, 0); // the blocks of the packs and the recipe
    if (!palette_load(&storage->palette, storage->store, blocks, error))
        return false;
    block_table_update_flags(blocks, 0, ID_EXPOSED);
    return chunk_index_open(&storage->stored_chunks, storage->store, error) &&
           audit_open(&storage->audit, storage->store, storage->writer, &storage->palette,
                      memory->pool, error) &&
           records_load(&storage->records, TIME_KEY, &storage->time_of_day, error);
}

bool storage_require_feature(world_storage *storage, uint64_t feature, karst_error *error) {
    record *record;
    if (!records_load(&storage->records, FEATURES_KEY, &record, error))
        return false;
    uint64_t features = 0;
    if (record->value.size == sizeof features)
        memcpy(&features, record->value.bytes, sizeof features);
    if (features & feature)
        return true;
    features |= feature;
    return records_defer(&storage->records, FEATURES_KEY,
                         (blob){(uint8_t *)&features, sizeof features}, error);
}

void storage_close(world_storage *storage) {
    writer_destroy(storage->writer);
    audit_close(&storage->audit);
    chunk_index_close(&storage->stored_chunks);
    store_close(storage->store);
    backend_close(storage->backend);
}

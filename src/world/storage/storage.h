// A world's persistence: its store, the writer thread, and the indices of what is stored.
#pragma once

#include "replication/definition_codec.h"
#include "store/audit_log.h"
#include "store/chunk_index.h"
#include "store/records.h"
#include "world/memory/memory.h"

typedef struct world_storage {
    store_backend *backend;
    store *store;

    // Set by storage_start.
    writer *writer;
    palette palette;
    chunk_index stored_chunks; // including unsaved ones
    records records;
    audit_log audit;
    record *time_of_day;
} world_storage;

// Create or open the store that `desc` names.
[[nodiscard]] bool storage_create(world_storage *storage, const world_memory *memory,
                                  const karst_world_desc *desc, world_metadata metadata,
                                  karst_error *error);
[[nodiscard]] bool storage_open(world_storage *storage, const world_memory *memory,
                                const karst_world_desc *desc, karst_error *error);

// Returns false if `location`, a path or a database URL, certainly holds no world.
bool storage_may_exist(const world_memory *memory, const char *location);

// Creates a world at `location` from the saved values of `storage`.
[[nodiscard]] bool storage_copy(const world_storage *storage, const char *location,
                                karst_progress progress, karst_error *error);

// Starts the writer thread, and loads the palette into `blocks`, the chunk index and the clock.
[[nodiscard]] bool storage_start(world_storage *storage, const world_memory *memory,
                                 block_table *blocks, karst_error *error);

// The bits of FEATURES_KEY: the optional parts of the format that this version maintains.
enum {
    FEATURE_CELL_METADATA = 1 << 0,
    FEATURE_ENTITIES = 1 << 1,
    FEATURE_AUDIT_LOG = 1 << 2,
    FEATURE_STEP_NAMES = 1 << 3,
    FEATURE_BLOCK_SHAPES = 1 << 4,
    SUPPORTED_FEATURES = FEATURE_CELL_METADATA | FEATURE_ENTITIES | FEATURE_AUDIT_LOG |
                         FEATURE_STEP_NAMES | FEATURE_BLOCK_SHAPES,
};

// Sets the bit `feature`, which is saved with the next change. Call it before writing that part.
[[nodiscard]] bool storage_require_feature(world_storage *storage, uint64_t feature,
                                           karst_error *error);

// Stops the writer thread without saving.
void storage_close(world_storage *storage);

// Fails if the store is read-only.
[[nodiscard]] static inline bool storage_check_writable(const world_storage *storage,
                                                        karst_error *error) {
    return !store_is_read_only(storage->store) || fail_read_only(store_path(storage->store), error);
}

// A world's entities: which chunks' entities are loaded, and how they are saved. Unless it says
// otherwise, a call that changes an entity must be made under the writer's lock.
#pragma once

#include "entity/codec.h"
#include "entity/entity_set.h"
#include "world/cache/chunk_cache.h"

// The entities whose feet are in one chunk.
typedef struct entity_chunk {
    int3 position;
    heap *heap;
    dirty_entry dirty;
    entity *first;
    size_t count;
    int64_t clock;          // counts the steps in which it was active, from 1
    int64_t next_deadline;  // no timer or lifetime ends earlier; INT64_MAX if none is set
    int64_t retained_until; // the `step_count` before which it is not unloaded
    bool is_active;
    bool is_stale;   // it has changes for which no save has been requested
    bool is_corrupt; // it reads as empty, and is never written
} entity_chunk;

typedef struct entity_store {
    karst_world *world; // for its entity types
    chunk_cache *cache;
    writer *writer;
    heap *heap;
    entity_set set;
    bool is_indexed;
    chunk_set known_chunks; // those that are stored or have been loaded, once `is_indexed`
    hash_table chunks;      // from a position to its loaded entity_chunk *
    karst_entity next_id;
    int64_t step_count;
} entity_store;

#define FOR_ENTITY_CHUNKS(chunk, store)                                                            \
    for (uint32_t chunk##_index = 0; chunk##_index < (store)->chunks.count; chunk##_index++)       \
        for (entity_chunk *chunk =                                                                 \
                 BUFFER_ITEMS(entity_chunk *, (store)->chunks.values)[chunk##_index];              \
             chunk; chunk = nullptr)

void entity_store_open(entity_store *store, karst_world *world, chunk_cache *cache);

// The writer thread must have stopped.
void entity_store_close(entity_store *store);

// Loads the entities whose bodies may touch `box`. It needs no lock.
[[nodiscard]] bool entity_store_load_box(entity_store *store, entity_bounds box,
                                         karst_error *error);

// Loads and activates the chunks near a body of `desc` or a resident region, deactivates the
// others, and unloads the distant ones that are saved.
[[nodiscard]] bool entity_store_follow_regions(entity_store *store, const karst_step_desc *desc,
                                               karst_error *error);

// Requests a save of the stale chunks. It takes the lock itself.
void entity_store_flush(entity_store *store);

// Adds an entity with the unused `*id`, or if that is 0 sets it to a new one. `state` must be
// valid, and its strings not null.
[[nodiscard]] bool entity_store_spawn(entity_store *store, const char *name,
                                      const karst_entity_state *state, karst_entity *id,
                                      karst_error *error);
void entity_store_remove(entity_store *store, entity *entity);

// `state` must be valid, and its strings not null.
[[nodiscard]] bool entity_store_set_state(entity_store *store, entity *entity,
                                          const karst_entity_state *state, karst_error *error);
[[nodiscard]] bool entity_store_set_slot(entity_store *store, entity *entity,
                                         karst_entity_slot slot, karst_bytes value,
                                         karst_error *error);

// Moves `entity`. Its old and its new chunk are saved together. On failure it has not moved.
[[nodiscard]] bool entity_store_move(entity_store *store, entity *entity, karst_point feet,
                                     karst_error *error);

// Includes `chunk` in the next save. Only if `is_urgent` does it also cause one.
void entity_store_mark_changed(entity_store *store, entity_chunk *chunk, bool is_urgent);

// Returns the state with its countdowns, and with no null string. It needs no lock.
karst_entity_state entity_get_state(const entity *entity);

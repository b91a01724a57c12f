// The resident chunks: lookup, synchronous loading, and loading on workers. It belongs to the owner
// thread; jobs read only the pointers to other parts.
#pragma once

#include "karst.h"
#include "world/cache/chunk.h"
#include "world/workers/workers.h"

typedef struct chunk_cache {
    const world_memory *memory;
    const world_definition *definition;
    world_storage *storage;
    worker_pool *workers;
    karst_error *async_error; // receives the failures of load jobs
    karst_read_guard read_guard;

    size_t chunk_count;
    int loads_in_flight;
    uint64_t clock;      // counts created columns; the time base of `last_used`
    uint64_t trimmed_at; // the next trim evicts the columns not used since then
    uint64_t invalidation_count;
    size_t trim_threshold; // bytes
    struct resident_region *regions;
    bool is_pinned;
    column_map column_map;
} chunk_cache;

// `cache` must be zeroed. It needs no closing: its chunks are freed with the pool.
void chunk_cache_open(chunk_cache *cache, const world_memory *memory,
                      const world_definition *definition, world_storage *storage,
                      worker_pool *workers, karst_error *async_error);

// Fails if the host's read guard rejects the cells of `box`. Loads call it for their own chunk.
[[nodiscard]] bool chunk_cache_check_read(const chunk_cache *cache, karst_box box,
                                          karst_error *error);

// The lookups return nullptr for data that is not resident.
static inline column *chunk_cache_find_column(chunk_cache *cache, int x, int z) {
    return (column *)column_map_find(&cache->column_map, x, z);
}
const chunk_cells *chunk_cache_find_cells(chunk_cache *cache, int3 position);

// Returns whether every cell of `box` that is inside the world is resident.
bool chunk_cache_is_loaded(chunk_cache *cache, karst_box box);

// Each loads missing data on the calling thread, and returns nullptr on failure. The result is
// valid until the next eviction. Above and below the world there are no chunks, and the cells are
// air.
[[nodiscard]] column *chunk_cache_obtain_column(chunk_cache *cache, int x, int z,
                                                karst_error *error);
[[nodiscard]] chunk *chunk_cache_load_chunk(chunk_cache *cache, int3 position, karst_error *error);
[[nodiscard]] const chunk_cells *chunk_cache_load_cells(chunk_cache *cache, int3 position,
                                                        karst_error *error);
[[nodiscard]] const sky_heightmap *chunk_cache_load_sky(chunk_cache *cache, int x, int z,
                                                        karst_error *error);

// As chunk_cache_load_cells, but a corrupt chunk reads as air. For the neighbours of a chunk.
[[nodiscard]] const chunk_cells *chunk_cache_load_or_air(chunk_cache *cache, int3 position,
                                                         karst_error *error);

// Marks the column of the chunk at `position` as edited. If `changed`, the bounds of the edit, is
// not nullptr, updates the sky heightmap and extends `changed` over the cells whose sunlight
// differs.
void chunk_cache_record_edit(chunk_cache *cache, int3 position, karst_box *changed);

// Starts a job that loads the missing chunks of column `x`, `z` in `y_range`, and its heightmap if
// `needs_sky` is set, unless one is in flight or the read guard rejects it. Failures go to
// `async_error`.
void chunk_cache_request(chunk_cache *cache, int x, int z, chunk_y_range y_range, bool needs_sky);

// Returns false if enough loads are in flight: they occupy a worker during a slow frame, and are
// few enough to follow camera rotation.
static inline bool chunk_cache_can_request(const chunk_cache *cache) {
    enum { LOADS_PER_WORKER = 48 };
    return cache->loads_in_flight < LOADS_PER_WORKER * max_int(cache->workers->count, 1);
}

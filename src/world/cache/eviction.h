// Evicts chunks from the cache, except those that are unsaved or inside a resident region.
#pragma once

#include "world/cache/chunk_cache.h"

// Keeps resident the chunks within one chunk of a sphere. Its owner may move or resize it.
typedef struct resident_region {
    struct resident_region *next;
    karst_point centre;
    int radius;
} resident_region;

void chunk_cache_add_region(chunk_cache *cache, resident_region *region);
void chunk_cache_remove_region(chunk_cache *cache, const resident_region *region);

// While `is_pinned`, a commit holds pointers to chunks, and chunk_cache_trim evicts nothing.
static inline void chunk_cache_set_pinned(chunk_cache *cache, bool is_pinned) {
    cache->is_pinned = is_pinned;
}

// Returns the chunks of column `x`, `z` that, grown by `margin`, are within `radius` of `centre`.
chunk_y_range get_y_range_in_sphere(karst_point centre, int x, int z, int radius, int margin);

// Evict every evictable chunk: of the whole cache, of the columns last used before the time
// `used_before`, or of column `x`, `z`.
void chunk_cache_evict_all(chunk_cache *cache);
void chunk_cache_evict_older(chunk_cache *cache, uint64_t used_before);
void chunk_cache_evict_column(chunk_cache *cache, int x, int z);

// Evicts the chunk at `position`, even inside a resident region, and its column's heightmap, after
// it has changed in the store. It must not be dirty, and no job may be loading its column.
void chunk_cache_invalidate(chunk_cache *cache, int3 position);

// Evicts the least recently used columns if the pool is above its threshold. Calls that load on
// demand start with this.
void chunk_cache_trim(chunk_cache *cache);

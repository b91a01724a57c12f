#include "world/cache/eviction.h"

#include "world/cache/chunk_cache.h"
#include "world/cache/loader.h"

// The pool usage below which chunk_cache_trim evicts nothing.
enum { TRIM_THRESHOLD_BYTES = 384 << 20 };

typedef struct eviction {
    chunk_cache *cache;
    uint64_t used_before; // columns used at or after this time are kept
} eviction;

void chunk_cache_add_region(chunk_cache *cache, resident_region *region) {
    region->next = cache->regions;
    cache->regions = region;
}

void chunk_cache_remove_region(chunk_cache *cache, const resident_region *region) {
    resident_region **link = &cache->regions;
    while (*link != region)
        link = &(*link)->next;
    *link = region->next;
}

static double get_axis_distance(double position, int chunk, int margin) {
    double low = (double)chunk * CHUNK_SIZE - margin, high = low + CHUNK_SIZE + 2 * margin;
    return position < low ? low - position : position > high ? position - high : 0;
}

chunk_y_range get_y_range_in_sphere(karst_point centre, int x, int z, int radius, int margin) {
    double dx = get_axis_distance(centre.x, x, margin), dz = get_axis_distance(centre.z, z, margin);
    double height_squared = (double)radius * radius - dx * dx - dz * dz;
    if (height_squared < 0)
        return (chunk_y_range){1, 0};
    double height = sqrt(height_squared) + margin;
    return (chunk_y_range){max_int((int)floor((centre.y - height) / CHUNK_SIZE), MIN_CHUNK_Y),
                           min_int((int)floor((centre.y + height) / CHUNK_SIZE), MAX_CHUNK_Y)};
}

static chunk_y_range get_resident_y_range(const chunk_cache *cache, int x, int z) {
    chunk_y_range resident = {MAX_CHUNK_Y, MIN_CHUNK_Y};
    for (const resident_region *region = cache->regions; region; region = region->next) {
        chunk_y_range y_range =
            get_y_range_in_sphere(region->centre, x, z, region->radius, CHUNK_SIZE);
        if (y_range.low <= y_range.high)
            resident = (chunk_y_range){min_int(resident.low, y_range.low),
                                       max_int(resident.high, y_range.high)};
    }
    return resident;
}

static void evict_chunk(chunk_cache *cache, column *column, chunk **slot) {
    column->lit_count -= (*slot)->is_lit;
    chunk_free(*slot);
    *slot = nullptr;
    cache->chunk_count--;
}

void chunk_cache_invalidate(chunk_cache *cache, int3 position) {
    column *column = chunk_cache_find_column(cache, position.x, position.z);
    if (!column)
        return;
    cache->invalidation_count++;
    pool_release(column->sky);
    column->sky = nullptr;
    if (*column_get_slot(column, position.y))
        evict_chunk(cache, column, column_get_slot(column, position.y));
}

static bool evict_column(void *context, column_node *node) {
    eviction *eviction = context;
    column *column = (struct column *)node;
    // A load job may have read an older version of a chunk than the resident one.
    if (column->is_loading || column->last_used >= eviction->used_before)
        return false;
    chunk_y_range resident = get_resident_y_range(eviction->cache, node->x, node->z);
    bool keeps_any = resident.low <= resident.high;
    for (int chunk_y = MIN_CHUNK_Y; chunk_y <= MAX_CHUNK_Y; chunk_y++) {
        chunk **slot = column_get_slot(column, chunk_y);
        if (!*slot || (chunk_y >= resident.low && chunk_y <= resident.high))
            continue;
        if ((*slot)->dirty.is_dirty) {
            keeps_any = true;
            continue;
        }
        evict_chunk(eviction->cache, column, slot);
    }
    if (keeps_any)
        return false;
    pool_release(column->sky);
    pool_release(column);
    return true;
}

void chunk_cache_evict_older(chunk_cache *cache, uint64_t used_before) {
    writer_lock(cache->storage->writer);
    column_map_sweep(&cache->column_map, evict_column,
                     &(eviction){.cache = cache, .used_before = used_before});
    writer_unlock(cache->storage->writer);
}

void chunk_cache_evict_all(chunk_cache *cache) { chunk_cache_evict_older(cache, UINT64_MAX); }

void chunk_cache_evict_column(chunk_cache *cache, int x, int z) {
    column *column = chunk_cache_find_column(cache, x, z);
    if (!column)
        return;
    column->last_used = 0; // older than any other column
    writer_lock(cache->storage->writer);
    column_map_sweep_slot(column_map_get_slot(&cache->column_map, x, z), evict_column,
                          &(eviction){.cache = cache, .used_before = 1});
    writer_unlock(cache->storage->writer);
}

void chunk_cache_trim(chunk_cache *cache) {
    const size_t used = pool_get_used_bytes(cache->memory->pool);
    if (used <= cache->trim_threshold || cache->is_pinned)
        return;
    const size_t limit =
        cache->memory->budget < TRIM_THRESHOLD_BYTES ? cache->memory->budget : TRIM_THRESHOLD_BYTES;
    if (used <= limit) {
        cache->trim_threshold = limit;
        return;
    }
    chunk_cache_evict_older(cache, cache->trimmed_at + 1);
    cache->trimmed_at = cache->clock++;
    cache->trim_threshold = pool_get_used_bytes(cache->memory->pool) + limit / 4;
}

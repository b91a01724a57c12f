#include "world/cache/chunk_cache.h"

#include "world/cache/loader.h"

void chunk_cache_open(chunk_cache *cache, const world_memory *memory,
                      const world_definition *definition, world_storage *storage,
                      worker_pool *workers, karst_error *async_error) {
    cache->memory = memory;
    cache->definition = definition;
    cache->storage = storage;
    cache->workers = workers;
    cache->async_error = async_error;
}

bool chunk_cache_check_read(const chunk_cache *cache, karst_box box, karst_error *error) {
    if (!cache->read_guard.check)
        return true;
    karst_error cause;
    cause.status = KARST_OK; // clearing the message would slow every read
    if (cache->read_guard.check(cache->read_guard.context, box, &cause))
        return true;
    return cause.status ? fail_with(error, &cause)
                        : fail(error, KARST_ERROR_ARGUMENT, "the read guard rejected the cells");
}

const chunk_cells *chunk_cache_find_cells(chunk_cache *cache, int3 position) {
    if (!is_valid_chunk_y(position.y))
        return get_air_cells();
    column *column = chunk_cache_find_column(cache, position.x, position.z);
    const chunk *chunk = column ? *column_get_slot(column, position.y) : nullptr;
    return chunk ? &chunk->cells : nullptr;
}

column *chunk_cache_obtain_column(chunk_cache *cache, int x, int z, karst_error *error) {
    column *column = chunk_cache_find_column(cache, x, z);
    if (!column) {
        column = pool_allocate(cache->memory->pool, sizeof *column);
        if (!column) {
            (void)fail_memory(error);
            return nullptr;
        }
        *column = (struct column){.node = {.x = x, .z = z}};
        column_map_insert(&cache->column_map, &column->node);
        cache->clock++;
    }
    column->last_used = cache->clock;
    return column;
}

static bool begin_owner_loader(chunk_cache *cache, const column *column, loader *loader,
                               karst_error *error) {
    int x = column->node.x, z = column->node.z;
    column_mask stored;
    if (!chunk_index_get_column(&cache->storage->stored_chunks, x, z, &stored, error))
        return false;
    *loader = loader_begin(cache, 0, x, z, stored, error);
    return true;
}

static chunk *load_chunk_unchecked(chunk_cache *cache, int3 position, karst_error *error) {
    if (cache->read_guard.check &&
        !chunk_cache_check_read(cache, get_chunk_bounds(position), error))
        return nullptr;
    column *column = chunk_cache_obtain_column(cache, position.x, position.z, error);
    if (!column)
        return nullptr;
    chunk **slot = column_get_slot(column, position.y);
    loader loader;
    if (!*slot && begin_owner_loader(cache, column, &loader, error)) {
        *slot = loader_load_chunk(&loader, position.y);
        cache->chunk_count += *slot != nullptr;
    }
    return *slot;
}

chunk *chunk_cache_load_chunk(chunk_cache *cache, int3 position, karst_error *error) {
    chunk *chunk = load_chunk_unchecked(cache, position, error);
    if (!chunk || !chunk->is_corrupt)
        return chunk;
    chunk_report_corruption(cache, chunk, error);
    return nullptr;
}

const chunk_cells *chunk_cache_load_cells(chunk_cache *cache, int3 position, karst_error *error) {
    if (!is_valid_chunk_y(position.y))
        return get_air_cells();
    const chunk *chunk = chunk_cache_load_chunk(cache, position, error);
    return chunk ? &chunk->cells : nullptr;
}

const chunk_cells *chunk_cache_load_or_air(chunk_cache *cache, int3 position, karst_error *error) {
    if (!is_valid_chunk_y(position.y))
        return get_air_cells();
    const chunk *chunk = load_chunk_unchecked(cache, position, error);
    return chunk ? &chunk->cells : nullptr;
}

// Reads a column on the owner thread, which sees unsaved edits.
typedef struct owner_reader {
    chunk_cache *cache;
    column *column;
    karst_error *error;
    loader loader; // initialized only if a chunk is missing
} owner_reader;

static const chunk_cells *read_chunk(void *context, int chunk_y) {
    owner_reader *reader = context;
    column *column = reader->column;
    if (*column_get_slot(column, chunk_y))
        return &(*column_get_slot(column, chunk_y))->cells;
    if (!reader->loader.cache &&
        !begin_owner_loader(reader->cache, column, &reader->loader, reader->error))
        return nullptr;
    if (loader_is_air(&reader->loader, chunk_y))
        return get_air_cells();
    return chunk_cache_load_or_air(reader->cache, (int3){column->node.x, chunk_y, column->node.z},
                                   reader->error);
}

const sky_heightmap *chunk_cache_load_sky(chunk_cache *cache, int x, int z, karst_error *error) {
    column *column = chunk_cache_obtain_column(cache, x, z, error);
    if (!column || column->sky)
        return column ? column->sky : nullptr;
    sky_heightmap *sky = pool_allocate(cache->memory->pool, sizeof *sky);
    owner_reader reader = {.cache = cache, .column = column, .error = error};
    if ((sky || fail_memory(error)) &&
        sky_heightmap_compute(sky, (column_reader){read_chunk, &reader, cache->definition->blocks},
                              cache->definition->simd))
        column->sky = sky;
    else
        pool_release(sky);
    return column->sky;
}

static void update_sky(chunk_cache *cache, column *column, karst_box *changed) {
    sky_heightmap *sky =
        column->sky ? pool_resize(cache->memory->pool, column->sky, sizeof *sky, sizeof *sky)
                    : nullptr;
    if (sky)
        column->sky = sky;
    owner_reader reader = {.cache = cache, .column = column};
    if (sky && sky_heightmap_update(sky, changed,
                                    (column_reader){read_chunk, &reader, cache->definition->blocks},
                                    cache->definition->simd))
        return;
    // The heightmap is recomputed on demand, and may then differ at any depth.
    pool_release(column->sky);
    column->sky = nullptr;
    changed->low.y = KARST_MIN_Y;
}

void chunk_cache_record_edit(chunk_cache *cache, int3 position, karst_box *changed) {
    column *column = chunk_cache_find_column(cache, position.x, position.z);
    if (column)
        column->is_edited = true;
    if (changed && column)
        update_sky(cache, column, changed);
    else if (changed)
        changed->low.y = KARST_MIN_Y;
}

bool chunk_cache_is_loaded(chunk_cache *cache, karst_box box) {
    box = box_intersect(box_normalize(box), get_world_bounds());
    if (box_is_empty(box))
        return true;
    FOR_BOX (position, box_to_chunks(box))
        if (!chunk_cache_find_cells(cache, position))
            return false;
    return true;
}

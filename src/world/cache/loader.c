#include "world/cache/loader.h"

static chunk_y_range get_host_y_range(const host_generator *host_generator, int x, int z) {
    karst_box bounds =
        box_to_chunks(host_generator_get_bounds(host_generator, get_column_bounds(x, z), 1));
    return (chunk_y_range){bounds.low.y, bounds.high.y};
}

loader loader_begin(const chunk_cache *cache, int thread, int x, int z, column_mask stored,
                    karst_error *error) {
    return (loader){cache, &cache->workers->contexts[thread], x, z, stored, .error = error};
}

bool loader_is_air(loader *loader, int chunk_y) {
    if (column_mask_contains(loader->stored, chunk_y))
        return false;
    const thread_context *scratch = loader->scratch;
    if (!loader->has_generated_range)
        loader->generated = scratch->host_generator
                                ? get_host_y_range(scratch->host_generator, loader->x, loader->z)
                                : generator_get_y_range(scratch->generator, loader->x, loader->z);
    loader->has_generated_range = true;
    return chunk_y < loader->generated.low || chunk_y > loader->generated.high;
}

static bool read_stored_chunk(const loader *loader, chunk *chunk) {
    const chunk_cache *cache = loader->cache;
    karst_error cause;
    if (codec_read_chunk(cache->storage->store, VIEW_COMMITTED,
                         key_with_position(CHUNK_PREFIX, chunk->position).text,
                         &cache->storage->palette, cache->memory->pool,
                         &loader->scratch->stored_chunk, &chunk->cells, &cause))
        return true;
    error_set(loader->error, cause.status, "%s", cause.message);
    chunk->is_corrupt = cause.status == KARST_ERROR_DATA;
    return chunk->is_corrupt;
}

static bool generate_chunk(const loader *loader, chunk *chunk) {
    const thread_context *scratch = loader->scratch;
    const int3 position = chunk->position;
    pool *pool = loader->cache->memory->pool;
    if (scratch->host_generator)
        return host_generator_run(scratch->host_generator, get_chunk_origin(position), 1, pool,
                                  &chunk->cells, loader->error);
    return generator_run(scratch->generator, position, pool, &chunk->cells) ||
           fail_memory(loader->error);
}

static chunk *get_chunk(const entry_snapshot *snapshot) {
    return CONTAINER_OF(snapshot->entry, chunk, dirty);
}

static bool capture_chunk(entry_snapshot *snapshot) {
    snapshot->cells = cells_retain(&get_chunk(snapshot)->cells);
    return true;
}

// Releases the channels at once, so that a later edit need not copy them.
static bool write_chunk(entry_snapshot *snapshot, transaction *transaction, karst_error *error) {
    const bool ok = transaction_write_chunk(transaction, get_chunk(snapshot)->position,
                                            &snapshot->cells, error);
    cells_release(&snapshot->cells);
    return ok;
}

static void release_chunk(entry_snapshot *snapshot, bool) { cells_release(&snapshot->cells); }

static const entry_type chunk_type = {capture_chunk, write_chunk, release_chunk};

chunk *loader_load_chunk(loader *loader, int chunk_y) {
    const chunk_cache *cache = loader->cache;
    chunk *chunk = pool_allocate(cache->memory->pool, sizeof *chunk);
    if (!chunk) {
        (void)fail_memory(loader->error);
        return nullptr;
    }
    int3 position = {loader->x, chunk_y, loader->z};
    *chunk =
        (struct chunk){.cells = cells_make_air(), .position = position, .dirty.type = &chunk_type};
    if (loader_is_air(loader, chunk_y))
        return chunk;
    bool loaded = column_mask_contains(loader->stored, chunk_y) ? read_stored_chunk(loader, chunk)
                                                                : generate_chunk(loader, chunk);
    if (loaded && (cells_derive(&chunk->cells, cache->memory->pool, cache->definition->simd) ||
                   fail_memory(loader->error)))
        return chunk;
    chunk_free(chunk);
    return nullptr;
}

void chunk_report_corruption(const chunk_cache *cache, const chunk *chunk, karst_error *error) {
    store_fail_unreadable(cache->storage->store,
                          key_with_position(CHUNK_PREFIX, chunk->position).text, error);
}

void chunk_free(chunk *chunk) {
    cells_release(&chunk->cells);
    pool_release(chunk->light.buffer);
    pool_release(chunk);
}

// Loading a column on a worker.
#include "world/cache/chunk_cache.h"
#include "world/cache/loader.h"

typedef struct load_job {
    job job;
    chunk_cache *cache;
    column *column; // resident while `is_loading`; only the owner thread may access it
    int x, z;
    column_mask stored, requested;
    bool needs_sky;

    loader loader;
    chunk *chunks[CHUNKS_PER_COLUMN];
    sky_heightmap *sky;
    karst_error error;
} load_job;

static const chunk_cells *obtain_cells(load_job *job, int chunk_y) {
    chunk **loaded = &job->chunks[chunk_y - MIN_CHUNK_Y];
    if (!*loaded)
        *loaded = loader_load_chunk(&job->loader, chunk_y);
    return *loaded ? &(*loaded)->cells : nullptr;
}

static const chunk_cells *read_chunk(void *context, int chunk_y) {
    load_job *job = context;
    return loader_is_air(&job->loader, chunk_y) ? get_air_cells() : obtain_cells(job, chunk_y);
}

static void run_load_job(job *base, int thread) {
    load_job *job = (load_job *)base;
    const chunk_cache *cache = job->cache;
    job->loader = loader_begin(cache, thread, job->x, job->z, job->stored, &job->error);
    if (job->needs_sky) {
        sky_heightmap *sky = pool_allocate(cache->memory->pool, sizeof *sky);
        if ((sky || fail_memory(&job->error)) &&
            sky_heightmap_compute(sky, (column_reader){read_chunk, job, cache->definition->blocks},
                                  cache->definition->simd))
            job->sky = sky;
        else
            pool_release(sky);
    }
    for (int chunk_y = MAX_CHUNK_Y; chunk_y >= MIN_CHUNK_Y; chunk_y--)
        if (column_mask_contains(job->requested, chunk_y) && !obtain_cells(job, chunk_y))
            break;
}

// A chunk that the owner thread has loaded meanwhile is at least as recent, and is kept.
static void finish_load_job(job *base) {
    load_job *job = (load_job *)base;
    chunk_cache *cache = job->cache;
    column *column = job->column;
    for (int index = 0; index < CHUNKS_PER_COLUMN; index++) {
        if (!job->chunks[index])
            continue;
        if (column->chunks[index]) {
            chunk_free(job->chunks[index]);
        } else {
            column->chunks[index] = job->chunks[index];
            cache->chunk_count++;
        }
    }
    if (column->sky || column->is_edited)
        pool_release(job->sky);
    else
        column->sky = job->sky;
    if (job->error.status)
        *cache->async_error = job->error;
    column->is_loading = false;
    cache->loads_in_flight--;
    pool_release(job);
}

void chunk_cache_request(chunk_cache *cache, int x, int z, chunk_y_range y_range, bool needs_sky) {
    if (!chunk_cache_check_read(cache, get_column_bounds(x, z), nullptr))
        return;
    column *column = chunk_cache_obtain_column(cache, x, z, cache->async_error);
    if (!column || column->is_loading ||
        (needs_sky && column->is_edited && !chunk_cache_load_sky(cache, x, z, cache->async_error)))
        return;
    column_mask requested = {0};
    bool lacks_chunks = false;
    for (int chunk_y = max_int(y_range.low, MIN_CHUNK_Y);
         chunk_y <= min_int(y_range.high, MAX_CHUNK_Y); chunk_y++)
        if (!*column_get_slot(column, chunk_y)) {
            column_mask_add(&requested, chunk_y);
            lacks_chunks = true;
        }
    needs_sky = needs_sky && !column->sky;
    if (!lacks_chunks && !needs_sky)
        return;
    column_mask stored;
    if (!chunk_index_get_column(&cache->storage->stored_chunks, x, z, &stored, cache->async_error))
        return;
    load_job *job = pool_allocate(cache->memory->pool, sizeof *job);
    if (!job) {
        (void)fail_memory(cache->async_error);
        return;
    }
    *job = (load_job){.job = {.run = run_load_job, .finish = finish_load_job},
                      .cache = cache,
                      .column = column,
                      .x = x,
                      .z = z,
                      .stored = stored,
                      .requested = requested,
                      .needs_sky = needs_sky};
    column->is_loading = true;
    cache->loads_in_flight++;
    jobs_submit(cache->workers->jobs, &job->job, JOB_BACKGROUND);
}

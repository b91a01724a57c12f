// A checksum traverses its box in strips, one row of columns at a time. While the workers light and
// sum one row they prefetch another, and the previous row is evicted.
#include "world/checksum/checksum.h"

#include "base/bits.h"
#include "base/progress.h"
#include "world/cache/chunk_cache.h"
#include "world/cache/eviction.h"
#include "world/cache/lighting.h"
#include "world/checksum/sum.h"

#include <stdatomic.h>
#include <xxhash.h>

enum {
    MAX_CHUNKS = 1 << 22,
    ROW_CHUNKS = 512, // at most, so that a tall box goes in narrow strips
    MAX_STRIP_COLUMNS = 30,
    ROWS_IN_MEMORY = 4,
    MAX_INLINE_COLUMNS = 4,     // up to this many are summed on the owner thread
    MAX_CACHED_COLUMNS = 8 * 8, // the columns of a larger box are evicted after use
};

typedef struct strip {
    chunk_cache *cache;
    const summed_box *summed;
    karst_box chunks, padded;        // the chunks to sum, and those that affect their light
    bool evicts;                     // the columns that it loaded
    uint32_t loaded[ROWS_IN_MEMORY]; // masks of those columns along x, indexed by z
    sums *total;
    progress_range progress;
    atomic_int running_count; // of sum jobs that have yet to finish reading the world
    int uncollected_count;    // of sum jobs
} strip;

// Reads resident chunks directly: the owner thread changes none until all sum jobs are done.
typedef struct sum_job {
    job job;
    strip *strip;
    int x, z;
    sums sums;
} sum_job;

static void sum_column(job *base, int thread) {
    sum_job *job = (sum_job *)base;
    strip *strip = job->strip;
    chunk_cache *cache = strip->cache;
    thread_context *scratch = &cache->workers->contexts[thread];
    for (int3 at = {job->x, strip->chunks.low.y, job->z}; at.y <= strip->chunks.high.y; at.y++) {
        light_input input;
        lighting_find_input_within(cache, at, strip->padded, &input);
        SIMD_CALL(cache->definition->simd, light_flood_sparse)
        (&scratch->flood, &input, cache->definition->blocks, &scratch->light);
        SIMD_CALL(cache->definition->simd, sum_chunk)
        (strip->summed, at, &input.around.chunks[NEIGHBOURHOOD_CENTRE], &scratch->light,
         &job->sums);
    }
    strip->running_count--;
}

static void add_to_total(job *base) {
    const sum_job *job = (sum_job *)base;
    sums *total = job->strip->total;
    total->names += job->sums.names;
    total->density += job->sums.density;
    total->water += job->sums.water;
    total->light += job->sums.light;
    job->strip->uncollected_count--;
}

static karst_box clip_to_rows(karst_box chunks, int first_z, int last_z) {
    chunks.low.z = max_int(chunks.low.z, first_z);
    chunks.high.z = min_int(chunks.high.z, last_z);
    return chunks;
}

static void request_row(strip *strip, int z) {
    const karst_box row = clip_to_rows(strip->padded, z, z);
    uint32_t *loaded = &strip->loaded[z & (ROWS_IN_MEMORY - 1)];
    *loaded = 0;
    for (int x = row.low.x; !box_is_empty(row) && x <= row.high.x; x++) {
        *loaded |= (uint32_t)!chunk_cache_find_column(strip->cache, x, z) << (x - row.low.x);
        chunk_cache_request(strip->cache, x, z, (chunk_y_range){row.low.y, row.high.y}, true);
    }
}

static void evict_row(const strip *strip, int z) {
    if (!strip->evicts)
        return;
    FOR_BITS (x, strip->loaded[z & (ROWS_IN_MEMORY - 1)])
        chunk_cache_evict_column(strip->cache, strip->padded.low.x + x, z);
}

// The rows are resident unless a job failed; reloading them then reports the cause.
static bool check_row(const strip *strip, int z, karst_error *error) {
    const karst_box padded = clip_to_rows(strip->padded, z - 1, z + 1);
    const karst_box summed = clip_to_rows(strip->chunks, z, z);
    if (!lighting_load(strip->cache, padded, error))
        return false;
    FOR_BOX (at, summed)
        if (!chunk_cache_load_chunk(strip->cache, at, error))
            return false;
    return true;
}

// Waits for all jobs. A costly recipe takes seconds to load a row, so this reports after each job,
// but only once the sums are done, since the callback may read the world. If it is cancelled, the
// remaining loads stay queued, as a viewer's would.
static bool wait_for_row(strip *strip, int z, karst_error *error) {
    job_queue *jobs = strip->cache->workers->jobs;
    const int row_count = strip->chunks.high.z - strip->chunks.low.z + 1;
    for (bool is_busy = true; is_busy;) {
        is_busy = jobs_step(jobs, strip->cache->workers->owner_runs_jobs);
        if (strip->running_count == 0)
            jobs_collect(jobs);
        if (strip->uncollected_count == 0 &&
            !progress_update(strip->progress, (size_t)(z - strip->chunks.low.z), (size_t)row_count,
                             error))
            return false;
    }
    return true;
}

static bool sum_strip(strip *strip, karst_error *error) {
    chunk_cache *cache = strip->cache;
    const karst_box chunks = strip->chunks;
    const int width = chunks.high.x - chunks.low.x + 1;
    for (int z = chunks.low.z - 1; z <= chunks.low.z + 1; z++)
        request_row(strip, z);
    if (!wait_for_row(strip, chunks.low.z, error))
        return false;
    for (int z = chunks.low.z; z <= chunks.high.z; z++) {
        chunk_cache_trim(cache);
        if (!check_row(strip, z, error))
            return false;
        request_row(strip, z + 2);
        sum_job jobs[MAX_STRIP_COLUMNS];
        strip->running_count = strip->uncollected_count = width;
        for (int index = 0; index < width; index++) {
            sum_job *job = &jobs[index];
            *job = (sum_job){
                {.run = sum_column, .finish = add_to_total}, strip, chunks.low.x + index, z, {0}};
            if (width * (chunks.high.z - chunks.low.z + 1) > MAX_INLINE_COLUMNS) {
                jobs_submit(cache->workers->jobs, &job->job, JOB_NORMAL); // ahead of the loads
            } else {
                sum_column(&job->job, 0);
                add_to_total(&job->job);
            }
        }
        if (!wait_for_row(strip, z, error))
            return false;
        evict_row(strip, z - 1);
    }
    evict_row(strip, chunks.high.z);
    evict_row(strip, chunks.high.z + 1);
    return true;
}

bool checksum_compute(chunk_cache *cache, karst_box box, karst_progress progress, uint64_t *sum,
                      karst_error *error) {
    if (!validate_box(&box, error) || !validate_chunk_count(box, MAX_CHUNKS, "a checksum", error) ||
        !chunk_cache_check_read(cache, box_expand(box, LIGHT_PADDING), error))
        return false;
    summed_box summed = {.box = box, .blocks = cache->definition->blocks};
    for (int index = 0; index < cache->definition->content.material_count; index++) {
        const char *name = cache->definition->materials[index].name;
        summed.material_hashes[index + 1] = XXH3_64bits_withSeed(name, strlen(name), 1);
    }
    const karst_box chunks = box_to_chunks(box),
                    padded = box_to_chunks(box_expand(box, LIGHT_PADDING));
    const int3 last = int3_subtract(chunks.high, chunks.low);
    const int width = min_int(ROW_CHUNKS / (last.y + 1), MAX_STRIP_COLUMNS);
    sums total = {0};
    for (int x = chunks.low.x; x <= chunks.high.x; x += width) {
        strip strip = {.cache = cache,
                       .summed = &summed,
                       .chunks = chunks,
                       .evicts = (last.x + 1) * (last.z + 1) > MAX_CACHED_COLUMNS,
                       .total = &total};
        strip.chunks.low.x = x;
        strip.chunks.high.x = min_int(x + width - 1, chunks.high.x);
        strip.padded = box_intersect(box_expand(strip.chunks, 1), padded);
        strip.progress =
            progress_slice(progress_make_range(progress), (x - chunks.low.x) / (last.x + 1.0),
                           (strip.chunks.high.x + 1 - chunks.low.x) / (last.x + 1.0));
        if (!sum_strip(&strip, error))
            return false;
    }
    const uint64_t words[] = {total.names, total.density, total.water, total.light};
    *sum = XXH3_64bits(words, sizeof words);
    return true;
}

#include "world/view/lod_job.h"

#include "lod/host_sample.h"
#include "world/cache/chunk_cache.h"
#include "world/cache/loader.h"

#include <xxhash.h>

enum { CHUNKS_PER_RUN = 32, MAX_FIRST_PASS_CHUNKS = 3 * CHUNKS_PER_RUN, COST_PER_CHUNK = 8 };

static bool overlay_summary(lod_job *job, const thread_context *scratch, const chunk *generated,
                            const chunk_summary *summary, karst_error *error) {
    chunk_cells cells = cells_retain(&generated->cells);
    const bool ok =
        summary_paint(summary, &cells, job->set->memory->pool, job->set->definition->simd);
    if (ok)
        lod_overlay_edits(scratch->lod_builder, job->terrain, generated->position,
                          &generated->cells, &cells);
    cells_release(&cells);
    return ok || fail_memory(error);
}

// A corrupt chunk is treated as unedited; loading it at full detail reports the error.
static bool overlay_cells(lod_job *job, loader *loader, const chunk *generated,
                          const edited_chunk *edited) {
    column_mask_add(&loader->stored, edited->position.y);
    chunk *stored = edited->is_shared ? nullptr : loader_load_chunk(loader, edited->position.y);
    if (!stored && !edited->is_shared)
        return false;
    if (!stored || !stored->is_corrupt)
        lod_overlay_edits(loader->scratch->lod_builder, job->terrain, edited->position,
                          &generated->cells, stored ? &stored->cells : &edited->cells);
    if (stored)
        chunk_free(stored);
    return true;
}

static bool overlay_chunk(lod_job *job, int thread, const edited_chunk *edited) {
    karst_error cause = {0};
    loader loader = loader_begin(job->set->cache, thread, edited->position.x, edited->position.z,
                                 (column_mask){0}, &cause);
    chunk *generated = loader_load_chunk(&loader, edited->position.y);
    const bool ok = generated && (edited->summary ? overlay_summary(job, loader.scratch, generated,
                                                                    edited->summary, &cause)
                                                  : overlay_cells(job, &loader, generated, edited));
    if (!ok)
        job->error = cause;
    if (generated)
        chunk_free(generated);
    return ok;
}

static bool generate_terrain(lod_job *job, const thread_context *scratch) {
    job->terrain = lod_terrain_create(job->set->memory->pool, job->stack);
    if (!job->terrain)
        return fail_memory(&job->error);
    job->terrain->is_surface_only = job->read_surface;
    if (scratch->host_generator)
        return lod_sample_host(scratch->host_generator, job->set->definition->blocks, job->terrain,
                               &job->error);
    lod_generate(scratch->lod_builder, job->terrain);
    return true;
}

static bool mesh_tiles(lod_job *job, int thread) {
    lod_builder *builder = job->set->workers->contexts[thread].lod_builder;
    lod_terrain_finalize(job->terrain);
    for (int row = job->stack.low; row <= job->stack.high; row++) {
        karst_mesh mesh;
        if (!lod_build_mesh(builder, job->terrain, row, &mesh))
            return fail_memory(&job->error);
        if (!mesh.far_index_count)
            continue;
        mesh_result *result =
            mesh_result_create(job->set->memory->pool, mesh, job->preparer, thread, 0);
        if (!result)
            return fail_memory(&job->error);
        result->event.origin = lod_get_tile_origin(job->stack, row);
        result->event.cell_size = job->terrain->cell_size;
        // Include the origin, since tiles of solid rock have identical meshes.
        result->hash = XXH3_64bits_withSeed(&result->event.origin, sizeof(int3), result->hash) | 1;
        mesh_results_append(&job->meshes, result);
    }
    return true;
}

static void run_lod_job(job *base, int thread) {
    lod_job *job = (lod_job *)base;
    const thread_context *scratch = &job->set->workers->contexts[thread];
    if (!job->terrain && !generate_terrain(job, scratch))
        return;
    for (int done = 0; job->overlaid_count < BUFFER_COUNT(edited_chunk, job->edited); done++)
        if (done == CHUNKS_PER_RUN ||
            !overlay_chunk(job, thread,
                           BUFFER_ITEMS(edited_chunk, job->edited) + job->overlaid_count++))
            return;
    if (job->read_surface)
        job->read_surface(job);
    job->is_done = job->read_surface || mesh_tiles(job, thread);
    lod_terrain_destroy(job->terrain);
    job->terrain = nullptr;
}

static void add_edited_chunk(void *context, int3 position) {
    lod_job *job = context;
    if (summary_table_find(&job->set->summaries, position))
        return;
    column *column = chunk_cache_find_column(job->set->cache, position.x, position.z);
    const chunk *chunk = column ? *column_get_slot(column, position.y) : nullptr;
    edited_chunk *edited = buffer_extend(&job->edited, sizeof *edited);
    if (edited)
        *edited = chunk && !chunk->is_corrupt
                      ? (edited_chunk){position, true, .cells = cells_retain(&chunk->cells)}
                      : (edited_chunk){position, .cells = cells_make_air()};
}

static void add_summarized_chunk(void *context, int3 position) {
    lod_job *job = context;
    const chunk_summary *summary = summary_table_find(&job->set->summaries, position);
    edited_chunk *edited =
        summary && summary->box_count ? buffer_extend(&job->edited, sizeof *edited) : nullptr;
    if (!edited)
        return;
    pool_retain(summary);
    *edited = (edited_chunk){position, false, cells_make_air(), summary};
}

static void release_edited_chunks(lod_job *job) {
    FOR_BUFFER (edited_chunk, edited, job->edited) {
        cells_release(&edited->cells);
        pool_release(edited->summary);
    }
    buffer_truncate(&job->edited, 0);
}

lod_job *lod_job_create(viewer_set *set, lod_stack stack, size_t *cost, karst_error *error) {
    const karst_box chunks = box_to_chunks(lod_stack_get_input_bounds(stack));
    karst_error cause;
    if (!chunk_index_load(&set->cache->storage->stored_chunks, chunks, &cause) &&
        !ignore_damage(&cause, error))
        return nullptr;
    lod_job *job = pool_allocate(set->memory->pool, sizeof *job);
    if (job) {
        *job = (lod_job){.job.run = run_lod_job,
                         .set = set,
                         .stack = stack,
                         .edited.heap = pool_get_allocator(set->memory->pool)};
        *cost += chunk_set_visit(&set->cache->storage->stored_chunks.chunks, chunks,
                                 add_edited_chunk, job);
        *cost += chunk_set_visit(&set->summaries.chunks, chunks, add_summarized_chunk, job);
        *cost += COST_PER_CHUNK * BUFFER_COUNT(edited_chunk, job->edited);
        if (!job->edited.failed)
            return job;
        lod_job_destroy(job);
    }
    (void)fail_memory(error);
    return nullptr;
}

bool lod_job_skip_edits(lod_job *job) {
    if (BUFFER_COUNT(edited_chunk, job->edited) <= MAX_FIRST_PASS_CHUNKS)
        return false;
    release_edited_chunks(job);
    return true;
}

void lod_job_destroy(lod_job *job) {
    release_edited_chunks(job);
    buffer_free(&job->edited);
    lod_terrain_destroy(job->terrain);
    mesh_results_release(&job->meshes);
    pool_release(job);
}

#include "world/workers/workers.h"
#include "platform/clock.h"
#include "platform/thread.h"

enum { MAX_DEFAULT_WORKERS = 15, BUDGET_PER_WORKER = 48 << 20 };

static int get_default_count(void) {
    const int budget_limit = (int)(memory_get_default_budget() / BUDGET_PER_WORKER);
    return clamp_int(min_int(get_core_count() - 1, budget_limit), 1, MAX_DEFAULT_WORKERS);
}

static bool open_thread_context(thread_context *context, const world_memory *memory,
                                const world_definition *definition) {
    const bool has_host_terrain = definition->host_terrain.name;
    context->stored_chunk.heap = memory->heap;
    context->generator = generator_create(definition->recipe, definition->simd);
    context->mesher = mesher_create(memory->heap, definition->simd);
    if (has_host_terrain)
        context->host_generator = host_generator_create(definition->host_terrain, definition->seed,
                                                        definition->blocks, definition->simd);
    return context->generator && context->mesher && (!has_host_terrain || context->host_generator);
}

bool workers_open(worker_pool *workers, const world_memory *memory,
                  const world_definition *definition, const karst_world_desc *desc,
                  karst_error *error) {
    workers->count = desc->workers ? max_int(desc->workers, 0) : get_default_count();
    workers->owner_runs_jobs = desc->workers <= 0 || desc->scheduler.submit;
    workers->contexts =
        heap_allocate_aligned(memory->heap, ((size_t)workers->count + 1) * sizeof(thread_context));
    if (!workers->contexts)
        return fail_memory(error);
    for (int thread = 0; thread <= workers->count; thread++)
        memset(&workers->contexts[thread], 0, offsetof(thread_context, flood.sources));
    for (int thread = 0; thread <= workers->count; thread++)
        if (!open_thread_context(&workers->contexts[thread], memory, definition))
            return fail_memory(error);
    workers->jobs = jobs_create(memory->heap, desc->scheduler, workers->count);
    return workers->jobs ||
           fail(error, KARST_ERROR_MEMORY, "cannot start %d worker threads", workers->count);
}

bool workers_enable_lod(worker_pool *workers, const world_memory *memory,
                        const world_definition *definition) {
    for (int thread = 0; thread <= workers->count; thread++) {
        lod_builder **builder = &workers->contexts[thread].lod_builder;
        if (!*builder)
            *builder = lod_builder_create(definition->recipe, memory->pool, definition->simd);
        if (!*builder)
            return false;
    }
    return true;
}

void workers_run_jobs_for(worker_pool *workers, job_priority lowest, double seconds) {
    const double deadline = get_monotonic_seconds() + seconds;
    while (jobs_run_one(workers->jobs, lowest) && get_monotonic_seconds() < deadline) {
    }
}

void workers_close(worker_pool *workers) {
    jobs_destroy(workers->jobs);
    for (int thread = 0; workers->contexts && thread <= workers->count; thread++) {
        thread_context *context = &workers->contexts[thread];
        buffer_free(&context->stored_chunk);
        generator_destroy(context->generator);
        host_generator_destroy(context->host_generator);
        mesher_destroy(context->mesher);
        lod_builder_destroy(context->lod_builder);
    }
    heap_free(workers->contexts);
}

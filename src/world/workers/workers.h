// A world's job queue, and the scratch memory of each thread that runs its jobs.
#pragma once

#include "base/jobs.h"
#include "host/generator.h"
#include "light/flood.h"
#include "lod/builder.h"
#include "mesh/mesher.h"
#include "world/definition/definition.h"

// Scratch memory for the jobs of one thread.
typedef struct thread_context {
    generator *generator;
    host_generator *host_generator; // if set, it replaces `generator`
    mesher *mesher;
    lod_builder *lod_builder; // nullptr until workers_enable_lod
    buffer stored_chunk;
    // Memory from `flood.sources` on is not zeroed, so its pages are not committed until used.
    alignas(POOL_ALIGNMENT) flood_scratch flood;
    ground_field field;
    alignas(POOL_ALIGNMENT) light_volume light;
} thread_context;

typedef struct worker_pool {
    int count;
    bool owner_runs_jobs; // while it waits; false if the host has fixed the number of threads
    job_queue *jobs;
    thread_context *contexts; // `count` + 1; the first is the owner thread's
} worker_pool;

[[nodiscard]] bool workers_open(worker_pool *workers, const world_memory *memory,
                                const world_definition *definition, const karst_world_desc *desc,
                                karst_error *error);

// Creates each thread's `lod_builder`. Returns false if memory runs out.
[[nodiscard]] bool workers_enable_lod(worker_pool *workers, const world_memory *memory,
                                      const world_definition *definition);

// Runs jobs of priority `lowest` or higher on the calling thread, for about `seconds` at most.
void workers_run_jobs_for(worker_pool *workers, job_priority lowest, double seconds);

// Stops the threads. Jobs that have not been collected are abandoned.
void workers_close(worker_pool *workers);

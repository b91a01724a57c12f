#include "world/brush/cpu_executor.h"

enum {
    MIN_RADIUS = 8,         // a smaller brush costs less to apply than to schedule
    MAX_CHUNKS = 343,       // bounds the memory of the snapshots and patches
    RETAINED_JOB_COUNT = 12 // these jobs keep their patch buffers for the next operation
};

typedef struct cpu_executor cpu_executor;

typedef struct chunk_job {
    job job;
    cpu_executor *cpu;
    patch_builder builder; // its `neighbours` point into `snapshot`
    neighbourhood snapshot;
} chunk_job;

struct cpu_executor {
    brush_executor base;
    chunk_cache *cache;
    const brush *brush; // of the pending operation
    size_t job_count, running_count, merged_count;
    chunk_job *jobs[MAX_CHUNKS]; // in the order of FOR_BOX
};

static bool accepts_brush(const brush_executor *executor, const brush *brush, bool is_background) {
    return is_background && ((const cpu_executor *)executor)->cache->workers->count > 0 &&
           !brush->on_blocks && brush->rule.radius >= MIN_RADIUS * BRUSH_UNIT &&
           brush_count_chunks(brush) <= MAX_CHUNKS;
}

static void run_chunk_job(job *base, int thread) {
    chunk_job *job = (chunk_job *)base;
    brush brush = *job->cpu->brush;
    brush.scratch = &job->cpu->cache->workers->contexts[thread].field;
    const edit edit = make_brush_edit(&brush);
    edit_write(&edit, &job->builder);
}

static void finish_chunk_job(job *job) { ((chunk_job *)job)->cpu->running_count--; }

static void release_snapshot(chunk_job *job) {
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        if (job->builder.neighbours[index])
            cells_release(&job->snapshot.chunks[index]);
}

static void reset_jobs(brush_executor *executor) {
    cpu_executor *cpu = (cpu_executor *)executor;
    for (size_t index = 0; index < cpu->job_count; index++) {
        chunk_job *job = cpu->jobs[index];
        release_snapshot(job);
        void (*reset)(buffer *) = index < RETAINED_JOB_COUNT ? buffer_clear : buffer_free;
        reset(&job->builder.forward);
        reset(&job->builder.inverse);
    }
    cpu->job_count = cpu->merged_count = 0;
}

static bool add_job(cpu_executor *cpu, const edit *edit, int3 position, karst_error *error) {
    heap *heap = cpu->cache->memory->heap;
    chunk_job **slot = &cpu->jobs[cpu->job_count];
    if (!*slot && !(*slot = heap_allocate_zeroed(heap, 1, sizeof **slot)))
        return fail_memory(error);
    chunk_job *job = *slot;
    job->job = (struct job){.run = run_chunk_job, .finish = finish_chunk_job};
    job->cpu = cpu;
    patch_builder *builder = &job->builder;
    builder->forward.heap = builder->inverse.heap = heap;
    const chunk_cells *cells = chunk_cache_load_cells(cpu->cache, position, error);
    if (!cells)
        return false;
    patch_builder_reset(builder, position);
    builder->neighbours[NEIGHBOURHOOD_CENTRE] = cells;
    if (!change_find_neighbours(cpu->cache, edit, builder, error))
        return false;
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        if (builder->neighbours[index]) {
            job->snapshot.chunks[index] = cells_retain(builder->neighbours[index]);
            builder->neighbours[index] = &job->snapshot.chunks[index];
        }
    cpu->job_count++;
    return true;
}

static start_status start_op(const brush_op *op, size_t, karst_error *error) {
    cpu_executor *cpu = (cpu_executor *)op->executor;
    cpu->brush = &op->brush;
    const edit edit = make_brush_edit(&op->brush);
    FOR_BOX (position, box_to_chunks(edit.box))
        if (edit_touches(&edit, position) && !add_job(cpu, &edit, position, error)) {
            reset_jobs(op->executor);
            return START_FAILED;
        }
    cpu->running_count = cpu->job_count;
    for (size_t index = 0; index < cpu->job_count; index++)
        jobs_submit(cpu->cache->workers->jobs, &cpu->jobs[index]->job, JOB_URGENT);
    return cpu->job_count ? START_RUNNING : START_INLINE;
}

static poll_status poll_op(const brush_op *op, bool wait, karst_error *) {
    const cpu_executor *cpu = (cpu_executor *)op->executor;
    while (wait && cpu->running_count > 0) {
        jobs_wait(cpu->cache->workers->jobs);
        jobs_collect(cpu->cache->workers->jobs);
    }
    return cpu->running_count > 0 ? POLL_RUNNING : POLL_DONE;
}

// Channels are copy-on-write, so identical buffers imply identical cells.
static bool has_same_input(const patch_builder *snapshot, const patch_builder *current) {
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        for (channel_id id = 0; current->neighbours[index] && id < SAVED_CHANNEL_COUNT; id++)
            if (!channels_are_identical(&snapshot->neighbours[index]->channels[id],
                                        &current->neighbours[index]->channels[id]))
                return false;
    return true;
}

// Recomputes a chunk whose input water flow has changed since the snapshot.
static bool write_chunk(void *context, patch_builder *builder, karst_error *) {
    const brush_op *op = context;
    cpu_executor *cpu = (cpu_executor *)op->executor;
    chunk_job *job = cpu->jobs[cpu->merged_count++];
    const edit edit = make_brush_edit(&op->brush);
    if (!has_same_input(&job->builder, builder) || !patch_builder_merge(builder, &job->builder))
        edit_write(&edit, builder);
    release_snapshot(job); // otherwise the commit would copy the shared channels
    return true;
}

static void destroy_executor(brush_executor *executor) {
    cpu_executor *cpu = (cpu_executor *)executor;
    for (size_t index = 0; index < MAX_CHUNKS && cpu->jobs[index]; index++) {
        buffer_free(&cpu->jobs[index]->builder.forward);
        buffer_free(&cpu->jobs[index]->builder.inverse);
        heap_free(cpu->jobs[index]);
    }
    heap_free(cpu);
}

bool cpu_executor_create(brush_executor **created, chunk_cache *cache, karst_error *error) {
    cpu_executor *cpu = heap_allocate_zeroed(cache->memory->heap, 1, sizeof *cpu);
    if (!cpu)
        return fail_memory(error);
    cpu->base = (brush_executor){.capacity = 1,
                                 .accepts = accepts_brush,
                                 .start = start_op,
                                 .poll = poll_op,
                                 .write_chunk = write_chunk,
                                 .finish_op = reset_jobs,
                                 .destroy = destroy_executor};
    cpu->cache = cache;
    *created = &cpu->base;
    return true;
}

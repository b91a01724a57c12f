// Opens, updates and closes a world.
#include "world/world.h"

#include "world/definition/host_terrain.h"
#include "world/editor/context.h"

// With no workers, an update runs jobs for these durations. Remeshing gets more, to hide latency.
static const double STREAMING_SECONDS = 0.006, URGENT_SECONDS = 0.04;

static bool open_definition(karst_world *world, const karst_world_desc *desc, karst_error *error) {
    if (desc->mode == KARST_OPEN_NEW || desc->mode == KARST_OPEN_IN_MEMORY ||
        (desc->mode == KARST_OPEN_OR_CREATE && !storage_may_exist(&world->memory, desc->path)))
        return definition_create(&world->definition, &world->memory, &world->storage, desc, error);
    return storage_open(&world->storage, &world->memory, desc, error) &&
           definition_open(&world->definition, &world->memory, &world->storage, desc, error);
}

static bool open_parts(karst_world *world, const karst_world_desc *desc, karst_error *error) {
    if (!memory_open(&world->memory, desc->allocator, desc->memory_budget, error) ||
        !open_definition(world, desc, error) ||
        !workers_open(&world->workers, &world->memory, &world->definition, desc, error) ||
        !storage_start(&world->storage, &world->memory, world->definition.blocks, error))
        return false;
    chunk_cache_open(&world->cache, &world->memory, &world->definition, &world->storage,
                     &world->workers, &world->async_error);
    world->erosion_values.heap = world->memory.heap;
    world->anchors.cache = &world->cache;
    world->frame_codec = frame_codec_make(world->definition.blocks);
    viewers_open(&world->viewers, &world->cache);
    if (!water_open(&world->water, &world->cache, error) ||
        !editor_open(&world->editor, &world->viewers, &world->water,
                     brush_queue_get_barrier(&world->brush_queue), error))
        return false;
    world->reclaimer.editor = &world->editor;
    water_flow_open(&world->flow, &world->editor);
    return brush_queue_open(&world->brush_queue, &world->editor, error) &&
           entity_system_open(&world->entities, world, &world->editor, error) &&
           definition_finalize(&world->definition, &world->storage,
                               desc->pack || world->definition.pack_count > 0, error);
}

// The threads stop first. A part that was never opened is zeroed, and closing it does nothing.
static void destroy_world(karst_world *world) {
    workers_close(&world->workers);
    storage_close(&world->storage);
    entity_system_close(&world->entities);
    brush_queue_close(&world->brush_queue);
    water_flow_close(&world->flow);
    editor_close(&world->editor);
    viewers_close(&world->viewers);
    anchors_close(&world->anchors);
    tree_library_close(&world->trees);
    buffer_free(&world->erosion_values);
    reclaimer_close(&world->reclaimer);
    frame_codec_free(&world->frame_codec);
    definition_close(&world->definition);
    memory_close(&world->memory);
    heap_free(world);
}

bool karst_world_open(karst_world **world, const karst_world_desc *desc, karst_error *error) {
    return karst_world_open_with_packs(world, desc, nullptr, 0, error);
}

bool karst_world_open_with_packs(karst_world **world, const karst_world_desc *desc,
                                 const karst_pack_source *packs, size_t pack_count,
                                 karst_error *error) {
    for (size_t index = 0; index < pack_count; index++)
        if (!packs[index].path)
            return fail(error, KARST_ERROR_ARGUMENT, "pack %zu needs a path", index);
    if (desc->mode != KARST_OPEN_IN_MEMORY && (!desc->path || !desc->path[0]))
        return fail(error, KARST_ERROR_ARGUMENT, "a world needs a file name");
    if ((unsigned)desc->mode > KARST_OPEN_IN_MEMORY)
        return fail(error, KARST_ERROR_ARGUMENT, "%d is not a valid open mode", desc->mode);
    if (desc->workers < KARST_NO_WORKERS || desc->workers > KARST_MAX_WORKERS)
        return fail(error, KARST_ERROR_ARGUMENT, "cannot have %d workers: the limit is %d",
                    desc->workers, KARST_MAX_WORKERS);
    if (!host_terrain_check(desc, error))
        return false;
    karst_world *opened = heap_allocate_zeroed(&desc->allocator, 1, sizeof *opened);
    if (!opened)
        return fail_memory(error);
    opened->definition.packs = packs;
    opened->definition.pack_count = pack_count;
    if (open_parts(opened, desc, error)) {
        *world = opened;
        return true;
    }
    destroy_world(opened);
    return false;
}

bool karst_world_save(karst_world *world, karst_error *error) {
    if (!editor_check_idle(&world->editor, error))
        return false;
    bool synchronized = editor_synchronize(&world->editor, error);
    entity_store_flush(&world->entities.store);
    return writer_flush(world->storage.writer, error) && synchronized;
}

bool karst_world_begin_save(karst_world *world, uint64_t *save_id, karst_error *error) {
    if (!editor_check_idle(&world->editor, error) || !editor_synchronize(&world->editor, error))
        return false;
    entity_store_flush(&world->entities.store);
    *save_id = writer_begin_flush(world->storage.writer);
    return true;
}

bool karst_world_poll_save(karst_world *world, uint64_t save_id, bool *is_done,
                           karst_error *error) {
    *is_done = writer_has_ended(world->storage.writer, save_id);
    return !*is_done || writer_check(world->storage.writer, error);
}

bool karst_world_close(karst_world *world, karst_error *error) {
    if (!world)
        return true;
    bool ended = editor_end_groups(&world->editor, error);
    bool saved = karst_world_save(world, error);
    destroy_world(world);
    return ended && saved;
}

bool karst_world_update(karst_world *world, karst_error *error) {
    if (!editor_check_idle(&world->editor, error))
        return false;
    jobs_collect(world->workers.jobs);
    (void)brush_queue_collect(&world->brush_queue, &world->async_error);
    contexts_finalize_closed(&world->editor);
    viewers_start_work(&world->viewers);
    anchors_start_work(&world->anchors);
    if (world->workers.count == 0) {
        workers_run_jobs_for(&world->workers, JOB_URGENT, URGENT_SECONDS);
        workers_run_jobs_for(&world->workers, JOB_BACKGROUND, STREAMING_SECONDS);
        jobs_collect(world->workers.jobs);
    }
    viewers_deliver(&world->viewers);

    karst_error async_error = world->async_error;
    world->async_error.status = KARST_OK;
    return async_error.status ? fail(error, async_error.status, "%s", async_error.message)
                              : writer_check(world->storage.writer, error);
}

bool karst_world_wait(karst_world *world, karst_error *error) {
    if (!editor_check_idle(&world->editor, error))
        return false;
    jobs_wait(world->workers.jobs);
    return karst_world_update(world, error);
}

bool karst_anchor_open(karst_anchor **anchor, karst_world *world, karst_point at, int radius,
                       karst_error *error) {
    return anchors_add(&world->anchors, anchor, at, radius, error);
}

karst_progress karst_world_set_progress(karst_world *world, karst_progress progress) {
    karst_progress previous = world->progress;
    world->progress = progress;
    return previous;
}

karst_world_info karst_world_describe(karst_world *world) {
    return (karst_world_info){.seed = world->definition.seed,
                              .terrain = recipe_get_name(world->definition.recipe),
                              .format_version = (int)store_get_version(world->storage.store),
                              .workers = world->workers.count,
                              .instruction_set =
                                  world->definition.simd == SIMD_AVX2 ? "avx2" : "baseline",
                              .chunks_loaded = world->cache.chunk_count,
                              .chunks_saved = world->storage.stored_chunks.count,
                              .dabs_ahead = brush_queue_count_pending(&world->brush_queue),
                              .cannot_save = !writer_check(world->storage.writer, nullptr),
                              .lacks_block_ids = world->definition.blocks->is_exhausted,
                              .memory_used = pool_get_used_bytes(world->memory.pool)};
}

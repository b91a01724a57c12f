// The public calls that export a box or a clip to a file.
#include "formats/export/export.h"
#include "formats/export/clip_source.h"
#include "world/api/clip_files.h"
#include "world/api/query.h"
#include "world/cache/eviction.h"
#include "world/world.h"

// An export reads each chunk once, so caching more has no benefit.
enum { EXPORT_CACHE_BYTES = 8 << 20 };

typedef struct export_source {
    world_source world; // first, as the context of both
    size_t baseline_bytes;
} export_source;

static void evict_chunks(void *context) {
    export_source *source = context;
    karst_world *world = source->world.world;
    // A callback may export during a commit, which holds pointers to chunks.
    if (pool_get_used_bytes(world->memory.pool) < source->baseline_bytes + EXPORT_CACHE_BYTES ||
        world->cache.is_pinned)
        return;
    chunk_cache_evict_all(&world->cache);
    source->baseline_bytes = pool_get_used_bytes(world->memory.pool);
}

static export_job make_export_job(karst_world *world, const cell_source *source,
                                  const karst_export_desc *desc) {
    export_job job = {.source = source,
                      .desc = *desc,
                      .guard.world = store_path(world->storage.store),
                      .pool = world->memory.pool,
                      .simd = world->definition.simd,
                      .backend = brush_queue_get_backend(&world->brush_queue)};
    if (!desc->progress.report)
        job.desc.progress = world->progress;
    return job;
}

static bool export_box_as_clip(karst_world *world, const karst_export_desc *desc,
                               karst_error *error) {
    karst_clip *clip = nullptr;
    const bool ok = karst_copy(world, desc->box, &clip, error) &&
                    world_export_clip_file(world, clip, desc, error);
    karst_clip_free(clip);
    return ok;
}

bool karst_export(karst_world *world, const karst_export_desc *desc, karst_error *error) {
    if (is_clip_file_path(desc->path))
        return export_box_as_clip(world, desc, error);
    if (!world_prepare_copy(world, error))
        return false;
    export_source source;
    export_job job = make_export_job(world, source_begin(&source.world, world, false), desc);
    source.world.cells.release_chunks = evict_chunks;
    source.baseline_bytes = pool_get_used_bytes(world->memory.pool);
    bool ok = validate_box(&job.desc.box, error) && export_box(&job, error);
    return source_end(&source.world, ok, error);
}

bool karst_clip_export(karst_world *world, const karst_clip *clip, const karst_export_desc *desc,
                       karst_error *error) {
    if (!clip_check(clip, world->definition.blocks, error))
        return false;
    if (is_clip_file_path(desc->path))
        return world_export_clip_file(world, clip, desc, error);
    clip_source source;
    export_job job = make_export_job(
        world, clip_source_open(&source, clip, world->memory.pool, world->definition.simd), desc);
    job.desc.box = (karst_box){{0}, int3_subtract(clip->box.high, clip->box.low)};
    job.guard.input = clip->path;
    job.sparse = true;
    export_set_source_clip(&job, clip);
    bool ok = export_box(&job, error);
    clip_source_close(&source);
    return source.out_of_memory ? fail_memory(error) : ok;
}

// The public calls for a replica that holds only part of a world: summaries and the read guard.
#include "karst.h"
#include "replication/summary_frame.h"
#include "world/cache/eviction.h"
#include "world/cache/loader.h"
#include "world/world.h"

enum { MAX_SUMMARY_COUNT = 1 << 22 };

static bool fit_boxes(karst_world *world, int3 position, int resolution, buffer *boxes,
                      karst_error *error) {
    chunk_cache_trim(&world->cache);
    const chunk_cells *edited = chunk_cache_load_cells(&world->cache, position, error);
    loader loader = loader_begin(&world->cache, 0, position.x, position.z, (column_mask){}, error);
    chunk *generated = edited ? loader_load_chunk(&loader, position.y) : nullptr;
    if (!generated)
        return false;
    summary_fit_boxes(&generated->cells, edited, world->definition.blocks, resolution, boxes);
    chunk_free(generated);
    return !boxes->failed || fail_memory(error);
}

bool karst_summary_encode(karst_world *world, karst_cell cell, int resolution, karst_bytes *summary,
                          karst_error *error) {
    if (resolution < 1 || resolution > CHUNK_SIZE)
        return fail(error, KARST_ERROR_ARGUMENT, "a summary's resolution is 1 to %d, not %d",
                    CHUNK_SIZE, resolution);
    const int3 position = cell_to_chunk(cell);
    buffer boxes = {.heap = world->memory.heap}, output = {.heap = world->memory.heap};
    const bool ok = validate_cell(cell, error) && world_prepare_copy(world, error) &&
                    fit_boxes(world, position, resolution, &boxes, error) &&
                    summary_frame_encode(&world->frame_codec, position, &boxes, &output, error);
    buffer_free(&boxes);
    return world_return_bytes(ok, &output, summary);
}

static bool apply_frame(karst_world *world, const patch_frame *frame, karst_error *error) {
    if (world->viewers.summaries.chunks.chunk_count >= MAX_SUMMARY_COUNT)
        return fail(error, KARST_ERROR_LIMIT, "a world holds summaries of at most %d chunks",
                    MAX_SUMMARY_COUNT);
    const chunk_summary *summary =
        summary_frame_decode(&world->frame_codec, frame, world->memory.pool, error);
    if (!summary)
        return false;
    viewers_invalidate_lod(&world->viewers, get_chunk_bounds(frame->chunk));
    return summary_table_put(&world->viewers.summaries, frame->chunk, summary) ||
           fail_memory(error);
}

bool karst_summary_apply(karst_world *world, karst_bytes summary, karst_error *error) {
    buffer frames = {.heap = world->memory.heap};
    bool ok = editor_check_idle(&world->editor, error) && frame_list(summary, &frames, error);
    FOR_BUFFER (const patch_frame, frame, frames)
        ok = ok && apply_frame(world, frame, error);
    buffer_free(&frames);
    return ok;
}

static void remove_summary(void *context, int3 chunk) {
    viewer_set *viewers = context;
    if (summary_table_remove(&viewers->summaries, chunk))
        viewers_invalidate_lod(viewers, get_chunk_bounds(chunk));
}

void karst_summary_remove(karst_world *world, karst_box box) {
    box = box_intersect(box_normalize(box), get_world_bounds());
    if (!box_is_empty(box))
        chunk_set_visit(&world->viewers.summaries.chunks, box_to_chunks(box), remove_summary,
                        &world->viewers);
}

void karst_world_set_read_guard(karst_world *world, karst_read_guard guard) {
    world->cache.read_guard = guard;
}

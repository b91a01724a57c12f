// A world is a list of parts. Only world.c and api/, which implement the public calls, include this
// header; each part refers to the parts before it that it needs.
#pragma once

#include "landscape/tree_library.h"
#include "replication/patch_frame.h"
#include "world/brush/brush_queue.h"
#include "world/cache/anchors.h"
#include "world/entities/entity_system.h"
#include "world/flow/water_flow.h"
#include "world/reclaim/reclaimer.h"

struct karst_world {
    world_memory memory;
    world_storage storage;
    world_definition definition;
    worker_pool workers;
    chunk_cache cache;
    anchor_set anchors;
    viewer_set viewers;
    active_water water;
    editor editor;
    water_flow flow;
    brush_queue brush_queue;
    entity_system entities;
    frame_codec frame_codec;
    block_reclaimer reclaimer;
    tree_library trees;
    buffer erosion_values; // of the latest erosion's map, which a pending operation may read

    karst_progress progress;
    karst_error async_error; // returned by the next update
};

[[nodiscard]] static inline bool world_check_block(const karst_world *world, karst_block block,
                                                   karst_error *error) {
    return block_table_contains(world->definition.blocks, block) ||
           fail(error, KARST_ERROR_ARGUMENT, "this world has no block %d", block);
}

// Evaluates `call`, which registers blocks, and again if it lacked ids and some could be freed.
#define RETRY_WITH_FREED_IDS(world, call)                                                          \
    ((call) || (reclaimer_free_unexposed(&(world)->reclaimer, (world)->progress) && (call)))

// Reports the completed `fraction` of a long call. Fails if the host's callback cancels it.
[[nodiscard]] static inline bool world_report_progress(const karst_world *world, double fraction,
                                                       karst_error *error) {
    return !world->progress.report || world->progress.report(world->progress.context, fraction) ||
           fail(error, KARST_ERROR_CANCELLED, "cancelled");
}

// For a call that copies cells out of `world`: applies pending brush operations, so that the copy
// includes them. A callback may only read, so there it does nothing.
[[nodiscard]] static inline bool world_prepare_copy(karst_world *world, karst_error *error) {
    return world->editor.is_changing || editor_synchronize(&world->editor, error);
}

// Transfers `output` to `bytes` if `ok` is set, and otherwise frees it. Returns `ok`.
static inline bool world_return_bytes(bool ok, buffer *output, karst_bytes *bytes) {
    if (ok)
        *bytes = (karst_bytes){output->bytes, output->size};
    else
        buffer_free(output);
    return ok;
}

// A world's viewers.
#pragma once

#include "world/cache/chunk_cache.h"
#include "world/view/summary_table.h"

typedef struct viewer_set {
    const world_memory *memory;
    const world_definition *definition;
    worker_pool *workers;
    chunk_cache *cache;
    karst_error *async_error; // receives the failures of mesh jobs

    karst_viewer *first;
    bool emits_fields;
    summary_table summaries;
} viewer_set;

void viewers_open(viewer_set *set, chunk_cache *cache);

// Frees the viewers that are still open. The workers must have stopped.
void viewers_close(viewer_set *set);

// Implements karst_viewer_open.
[[nodiscard]] bool viewers_add(viewer_set *set, karst_viewer **opened,
                               const karst_viewer_desc *desc, karst_error *error);

// If `emits_fields` is set, later meshes carry a field for the back end instead of ground
// triangles.
void viewers_set_field_output(viewer_set *set, bool emits_fields);

// The two phases of an update: submit jobs, and then turn finished meshes into events.
void viewers_start_work(viewer_set *set);
void viewers_deliver(viewer_set *set);

typedef enum staleness {
    NOT_STALE,
    STALE_LIGHT,
    STALE_CELLS,
    STALE_BLOCK, // a single block was set: the next update remeshes inline
} staleness;

// Schedules the remeshing of `chunks`.
void viewers_invalidate(viewer_set *set, karst_box chunks, staleness reason);

// Marks the LOD tiles that depend on `cells` as stale. They are remeshed once they are visible.
void viewers_invalidate_lod(viewer_set *set, karst_box cells);

// Sends the next mesh of `chunk` even if it is unchanged, and discards those in flight, because the
// host has drawn newer ground from its own field.
void viewers_resend(viewer_set *set, int3 chunk);

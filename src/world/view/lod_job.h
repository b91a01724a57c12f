// Meshes a column of LOD tiles on a worker. Edits are not stored per level: the job compares each
// edited chunk with the generated one.
#pragma once

#include "lod/terrain.h"
#include "world/view/mesh_job.h"

// A resident chunk may be newer than the stored one, so the job retains its cells.
typedef struct edited_chunk {
    int3 position;
    bool is_shared;
    chunk_cells cells;
    const chunk_summary *summary; // retained; if it is set, it replaces the chunk
} edited_chunk;

typedef struct lod_job {
    job job;
    viewer_set *set;
    karst_viewer *viewer;
    karst_preparer preparer;
    uint32_t generation;
    lod_stack stack;
    // If set, it receives the top surface of `terrain` on the worker, and no mesh is made.
    void (*read_surface)(struct lod_job *job);
    void *context; // for the job's creator

    buffer edited;         // the chunks to overlay on `terrain`
    size_t overlaid_count; // the number of them that are done
    lod_terrain *terrain;  // retained between runs

    // Each run does bounded work, so that other jobs are not starved. Resubmit the job until
    // `is_done` or `error` is set.
    bool is_done;
    karst_error error;
    mesh_result_list meshes; // of the non-empty tiles, in ascending y
    struct lod_job *next;
} lod_job;

// Returns nullptr on failure. Adds the work done, in lookups, to `cost`.
[[nodiscard]] lod_job *lod_job_create(viewer_set *set, lod_stack stack, size_t *cost,
                                      karst_error *error);

// Drops the edits of `job` if there are enough to delay its first mesh. Returns whether it did.
bool lod_job_skip_edits(lod_job *job);

void lod_job_destroy(lod_job *job);

// A viewer's state, shared by viewer.c (range), stream.c (first meshes), remesh.c (edits),
// clipmap.c (LOD levels) and draw_list.c (selection).
#pragma once

#include "world/cache/eviction.h"
#include "world/view/clipmap.h"
#include "world/view/viewer_set.h"

// The range is centred on an anchor that follows the viewer in steps, so most updates leave it
// unchanged. The margins add hysteresis: meshes are evicted beyond the radius at which they are
// requested, and chunks beyond that.
enum { ANCHOR_STEP = 8, KEEP_MARGIN = 24, CACHE_MARGIN = KEEP_MARGIN + ANCHOR_STEP };

typedef enum slot_state {
    SLOT_FREE,
    SLOT_PENDING, // waiting for its neighbours to load
    SLOT_MESHING, // a job with its generation is in flight
    SLOT_CURRENT,
} slot_state;

// One chunk in range, at its coordinates modulo the viewer's side.
typedef struct view_slot {
    int3 chunk;
    slot_state state;
    staleness stale; // by an edit since its last job began
    uint32_t generation;
    bool is_delivered;  // its mesh has been delivered, or is empty
    uint64_t mesh_hash; // the hash of the mesh that the host has, or 0 for none
} view_slot;

struct karst_viewer {
    viewer_set *set;
    karst_viewer *next;
    karst_preparer preparer;
    bool emits_instances;
    int view, requested_detail, detail;
    size_t update_bytes, budget; // the limit for any update, and for the current one
    karst_point position, forward, anchor, anchor_forward;
    bool needs_range_update;
    resident_region region;

    int side;
    view_slot *slots;
    int3 *offsets; // of every chunk that could be in range, nearest first
    size_t offset_count, in_range_count;
    uint32_t *pending; // slot indices, in reverse meshing order
    size_t pending_count;
    uint32_t *stale_slots;
    size_t stale_count;
    bool needs_inline_remesh;

    size_t stream_job_count, streamed_count, remesh_job_count;
    mesh_result_list streamed; // first meshes, delivered within a budget
    mesh_result_list remeshed; // withheld until the whole batch is done
    mesh_result_list events, consumed;

    clipmap clipmap;
    karst_point eye; // the position for which `draw_list` was built
    bool is_draw_list_stale;
    karst_shown *draw_list;
    size_t draw_count;
};

static inline uint32_t viewer_count_chunk_slots(const karst_viewer *viewer) {
    return (uint32_t)(viewer->side * viewer->side * viewer->side);
}

static inline uint32_t viewer_get_slot_index(const karst_viewer *viewer, int3 chunk) {
    int side = viewer->side;
    int3 at = {wrap_index(chunk.x, side), wrap_index(chunk.y, side), wrap_index(chunk.z, side)};
    return (uint32_t)((at.z * side + at.x) * side + at.y);
}

bool viewer_is_chunk_within(const karst_viewer *viewer, int3 chunk, int radius); // of its anchor

void stream_request_neighbours(karst_viewer *viewer, int3 chunk);
void stream_start_work(karst_viewer *viewer);
void stream_deliver(karst_viewer *viewer, size_t *bytes); // until `bytes` reaches the budget
void remesh_start_work(karst_viewer *viewer);
void remesh_deliver(karst_viewer *viewer);

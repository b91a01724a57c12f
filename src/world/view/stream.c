// Streaming: loads the neighbours of each pending chunk, and then meshes it.
#include "world/cache/chunk_cache.h"
#include "world/cache/eviction.h"
#include "world/cache/lighting.h"
#include "world/view/slots.h"

#include <string.h>

// Large enough to occupy a worker during a slow frame, and small enough to follow camera rotation.
enum { MAX_MESHES_IN_FLIGHT = 96, LOOK_AHEAD = 256 };

static void finish_first_mesh(job *job) {
    karst_viewer *viewer = ((mesh_job *)job)->viewer;
    viewer->stream_job_count--;
    viewer->streamed_count += viewer_collect_result((mesh_job *)job, &viewer->streamed);
}

void stream_request_neighbours(karst_viewer *viewer, int3 chunk) {
    for (int z = chunk.z - 1; z <= chunk.z + 1; z++)
        for (int x = chunk.x - 1; x <= chunk.x + 1; x++) {
            const column *column = chunk_cache_find_column(viewer->set->cache, x, z);
            if (!column || !column->is_loading)
                chunk_cache_request(viewer->set->cache, x, z,
                                    get_y_range_in_sphere(viewer->anchor, x, z,
                                                          viewer->detail + ANCHOR_STEP, CHUNK_SIZE),
                                    true);
        }
}

// Returns false if a neighbour of slot `index` is not resident.
static bool start_mesh(karst_viewer *viewer, uint32_t index) {
    view_slot *slot = &viewer->slots[index];
    light_input input;
    if (!lighting_find_input(viewer->set->cache, slot->chunk, &input))
        return false;
    slot->state = SLOT_CURRENT;
    mesh_job *job = mesh_job_can_skip(&input)
                        ? nullptr
                        : viewer_create_job(viewer, index, &input, finish_first_mesh);
    if (job) {
        viewer->stream_job_count++;
        jobs_submit(viewer->set->workers->jobs, &job->job, JOB_NORMAL);
    }
    slot->is_delivered = slot->state == SLOT_CURRENT;
    viewer->is_draw_list_stale = true;
    return true;
}

void stream_start_work(karst_viewer *viewer) {
    const viewer_set *set = viewer->set;
    uint32_t *pending = viewer->pending;
    size_t unvisited = viewer->pending_count, kept = 0;
    for (int lookahead_remaining = LOOK_AHEAD;
         unvisited > 0 && lookahead_remaining > 0 &&
         viewer->stream_job_count + viewer->streamed_count < MAX_MESHES_IN_FLIGHT;) {
        uint32_t index = pending[--unvisited];
        if (start_mesh(viewer, index))
            continue;
        pending[viewer->pending_count - ++kept] = index;
        if (chunk_cache_can_request(set->cache))
            stream_request_neighbours(viewer, viewer->slots[index].chunk);
        else
            lookahead_remaining--;
    }
    memmove(pending + unvisited, pending + viewer->pending_count - kept, kept * sizeof *pending);
    viewer->pending_count = unvisited + kept;
}

// Defers at most half of the results; otherwise full detail would lag at low frame rates.
void stream_deliver(karst_viewer *viewer, size_t *bytes) {
    size_t half = viewer->streamed_count / 2;
    while (viewer->streamed.first &&
           *bytes < (viewer->streamed_count > half ? viewer->update_bytes : viewer->budget)) {
        *bytes += viewer->streamed.first->bytes;
        viewer->streamed_count--;
        viewer_publish(viewer, mesh_results_pop(&viewer->streamed));
    }
}

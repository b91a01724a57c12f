// Remeshing after edits. A batch is meshed from one snapshot and published atomically, so no seam
// opens. Later edits join the next batch, so continuous sculpting cannot starve publication.
#include "world/cache/chunk_cache.h"
#include "world/cache/lighting.h"
#include "world/view/slots.h"
#include "world/view/viewer_set.h"

// The limit on chunks with only stale light that an update remeshes inline after a single block.
enum { MAX_INLINE_RELIT_CHUNKS = 24 };

void viewers_invalidate(viewer_set *set, karst_box chunks, staleness reason) {
    for (karst_viewer *viewer = set->first; viewer; viewer = viewer->next) {
        int3 centre = cell_to_chunk(point_to_cell(viewer->anchor));
        karst_box range = box_expand((karst_box){centre, centre}, viewer->side / 2);
        range = box_intersect(range, chunks);
        if (box_is_empty(range))
            continue;
        FOR_BOX (chunk, range) {
            uint32_t index = viewer_get_slot_index(viewer, chunk);
            view_slot *slot = &viewer->slots[index];
            if (slot->state < SLOT_MESHING || !int3_equal(slot->chunk, chunk))
                continue;
            if (slot->stale == NOT_STALE)
                viewer->stale_slots[viewer->stale_count++] = index;
            slot->stale = reason > slot->stale ? reason : slot->stale;
            viewer->needs_inline_remesh |= reason == STALE_BLOCK;
        }
    }
}

bool karst_viewer_claim(karst_viewer *viewer, karst_cell origin, uint32_t *slot) {
    *slot = viewer_get_slot_index(viewer, cell_to_chunk(origin));
    view_slot *claimed = &viewer->slots[*slot];
    if (claimed->state < SLOT_MESHING || !int3_equal(claimed->chunk, cell_to_chunk(origin)))
        return false;
    claimed->mesh_hash = 2; // no mesh has an even hash
    viewer->is_draw_list_stale = true;
    return true;
}

void viewers_resend(viewer_set *set, int3 chunk) {
    uint32_t index;
    for (karst_viewer *viewer = set->first; viewer; viewer = viewer->next)
        if (karst_viewer_claim(viewer, get_chunk_origin(chunk), &index))
            viewer->slots[index].generation++;
    viewers_invalidate(set, (karst_box){chunk, chunk}, STALE_CELLS);
}

static void finish_remesh(job *job) {
    karst_viewer *viewer = ((mesh_job *)job)->viewer;
    viewer->remesh_job_count--;
    viewer_collect_result((mesh_job *)job, &viewer->remeshed);
}

// Returns the job that remeshes slot `index`, or nullptr if none is needed. If the mesh has become
// empty, appends its removal to `results`.
static mesh_job *prepare_remesh(karst_viewer *viewer, uint32_t index, mesh_result_list *results) {
    view_slot *slot = &viewer->slots[index];
    light_input input;
    slot->stale = NOT_STALE;
    if (slot->state < SLOT_MESHING)
        return nullptr;
    slot->generation++;
    if (!chunk_cache_check_read(viewer->set->cache, box_expand(get_chunk_bounds(slot->chunk), 1),
                                nullptr) ||
        !lighting_load_input(viewer->set->cache, slot->chunk, &input, viewer->set->async_error)) {
        viewer_retry_slot(viewer, index);
        return nullptr;
    }
    if (!mesh_job_can_skip(&input))
        return viewer_create_job(viewer, index, &input, finish_remesh);
    mesh_result *empty = viewer_create_empty_result(viewer, index);
    if (empty)
        mesh_results_append(results, empty);
    return nullptr;
}

static void remesh_inline(karst_viewer *viewer) {
    mesh_result_list results = {0};
    size_t kept = 0;
    for (size_t next = 0, relit = 0; next < viewer->stale_count; next++) {
        uint32_t index = viewer->stale_slots[next];
        staleness stale = viewer->slots[index].stale;
        // Chunks with stale cells are never deferred, since that could open a seam.
        if (stale == STALE_LIGHT && relit >= MAX_INLINE_RELIT_CHUNKS) {
            viewer->stale_slots[kept++] = index;
            continue;
        }
        mesh_job *job = prepare_remesh(viewer, index, &results);
        if (job) {
            relit += stale == STALE_LIGHT;
            job->job.run(&job->job, 0);
            viewer_collect_result(job, &results);
        }
    }
    viewer->stale_count = kept;
    viewer->needs_inline_remesh = false;
    while (results.first)
        viewer_publish(viewer, mesh_results_pop(&results));
}

// A streamed edit evicts the chunks that it changes. Returns false while workers reload them, which
// would otherwise block the update.
static bool request_inputs(karst_viewer *viewer) {
    chunk_cache *cache = viewer->set->cache;
    bool is_resident = true;
    for (size_t next = 0; next < viewer->stale_count; next++) {
        const view_slot *slot = &viewer->slots[viewer->stale_slots[next]];
        light_input input;
        if (slot->state < SLOT_MESHING || lighting_find_input(cache, slot->chunk, &input) ||
            !viewer_is_chunk_within(viewer, slot->chunk, viewer->detail + ANCHOR_STEP))
            continue;
        is_resident = false;
        if (!chunk_cache_can_request(cache))
            break;
        stream_request_neighbours(viewer, slot->chunk);
    }
    return is_resident;
}

void remesh_start_work(karst_viewer *viewer) {
    if (viewer->needs_inline_remesh)
        remesh_inline(viewer);
    if (viewer->remesh_job_count > 0 || !request_inputs(viewer))
        return;
    for (size_t next = 0; next < viewer->stale_count; next++) {
        mesh_job *job = prepare_remesh(viewer, viewer->stale_slots[next], &viewer->remeshed);
        if (job) {
            viewer->remesh_job_count++;
            jobs_submit(viewer->set->workers->jobs, &job->job, JOB_URGENT);
        }
    }
    viewer->stale_count = 0;
}

void remesh_deliver(karst_viewer *viewer) {
    while (viewer->remesh_job_count == 0 && viewer->remeshed.first)
        viewer_publish(viewer, mesh_results_pop(&viewer->remeshed));
}

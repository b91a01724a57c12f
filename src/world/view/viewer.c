// Viewers, and which chunks are in their range.
#include "world/view/viewer_set.h"

#include "base/vector.h"
#include "world/cache/eviction.h"
#include "world/view/slots.h"

#include <stdlib.h>

enum {
    DEFAULT_VIEW = 4096,
    DEFAULT_DETAIL = 128,
    DEFAULT_UPDATE_BYTES = 4 << 20,
    PRIORITY_RADIUS = 2,             // chunks within this distance count as in view
    CHUNK_RESERVE_BYTES = 160 << 10, // of address space, reserved for each resident chunk
    LOD_RESERVE_BYTES = 48 << 20,    // of address space, reserved for undelivered LOD meshes
};

static const double IN_VIEW_COSINE = 0.4, REORDER_COSINE = 0.9;
static const double MIN_BUDGET_FRACTION = 1.0 / 8;

bool viewer_is_chunk_within(const karst_viewer *viewer, int3 chunk, int radius) {
    chunk_y_range y_range = get_y_range_in_sphere(viewer->anchor, chunk.x, chunk.z, radius, 0);
    return chunk.y >= y_range.low && chunk.y <= y_range.high &&
           box_contains(box_to_chunks(get_world_bounds()), chunk);
}

static void free_distant_slots(karst_viewer *viewer) {
    for (uint32_t index = 0; index < viewer_count_chunk_slots(viewer); index++) {
        view_slot *slot = &viewer->slots[index];
        // Pending slots are freed too, so that they are queued again in the new order.
        if (slot->state == SLOT_FREE ||
            (slot->state != SLOT_PENDING &&
             viewer_is_chunk_within(viewer, slot->chunk, viewer->detail + KEEP_MARGIN)))
            continue;
        slot->generation++;
        mesh_result *empty = slot->mesh_hash ? viewer_create_empty_result(viewer, index) : nullptr;
        if (empty)
            viewer_publish(viewer, empty);
        slot->is_delivered = false;
        if (!slot->mesh_hash)
            slot->state = SLOT_FREE;
    }
}

static bool is_in_view(const karst_viewer *viewer, int3 offset) {
    double distance = point_length(cell_to_point(offset));
    return distance <= PRIORITY_RADIUS ||
           point_dot(cell_to_point(offset), viewer->forward) >= IN_VIEW_COSINE * distance;
}

// The list is consumed from its end, so it is built in ascending priority.
static void list_pending_slots(karst_viewer *viewer) {
    int3 centre = cell_to_chunk(point_to_cell(viewer->anchor));
    viewer->pending_count = viewer->in_range_count = 0;
    for (int in_view = 0; in_view <= 1; in_view++)
        for (size_t index = viewer->offset_count; index-- > 0;) {
            int3 chunk = int3_add(centre, viewer->offsets[index]);
            if (is_in_view(viewer, viewer->offsets[index]) != in_view ||
                !viewer_is_chunk_within(viewer, chunk, viewer->detail + ANCHOR_STEP))
                continue;
            viewer->in_range_count++;
            uint32_t at = viewer_get_slot_index(viewer, chunk);
            if (viewer->slots[at].state != SLOT_FREE)
                continue;
            viewer->slots[at].state = SLOT_PENDING;
            viewer->slots[at].chunk = chunk;
            viewer->pending[viewer->pending_count++] = at;
        }
}

static void update_range(karst_viewer *viewer) {
    viewer->needs_range_update = false;
    viewer->anchor = viewer->position;
    viewer->anchor_forward = viewer->forward;
    viewer->region.centre = viewer->anchor;
    viewer->region.radius = viewer->detail + CACHE_MARGIN;
    free_distant_slots(viewer);
    list_pending_slots(viewer);
    clipmap_update_range(viewer);
    viewer->is_draw_list_stale = true;
}

static size_t count_unmeshed_chunks(const karst_viewer *viewer) {
    return viewer->pending_count + viewer->stream_job_count + viewer->streamed_count;
}

static size_t count_pending_work(const karst_viewer *viewer) {
    const clipmap *clipmap = &viewer->clipmap;
    return count_unmeshed_chunks(viewer) + viewer->stale_count + viewer->remesh_job_count +
           (viewer->remeshed.first != nullptr) + viewer->needs_range_update +
           clipmap->unstarted_count + clipmap->running_count + clipmap->needs_scan;
}

// Only full detail holds memory for long, so it shrinks; the LOD levels cover the difference.
static void fit_budget(karst_viewer *viewer) {
    const viewer_set *set = viewer->set;
    size_t used = pool_get_used_bytes(set->memory->pool);
    int detail = viewer->detail;
    if (used > set->memory->budget)
        detail = max_int(detail - detail / 8, KARST_MIN_VIEW);
    else if (used < set->memory->budget / 2 && count_pending_work(viewer) == 0)
        detail = min_int(detail + detail / 8, viewer->requested_detail);
    viewer->needs_range_update |= detail != viewer->detail;
    viewer->detail = detail;
}

void viewers_invalidate_lod(viewer_set *set, karst_box cells) {
    for (karst_viewer *viewer = set->first; viewer; viewer = viewer->next)
        clipmap_invalidate(viewer, cells);
}

void viewers_start_work(viewer_set *set) {
    if (pool_get_used_bytes(set->memory->pool) > set->memory->budget)
        chunk_cache_evict_all(set->cache);
    bool has_new_range = false;
    for (karst_viewer *viewer = set->first; viewer; viewer = viewer->next) {
        mesh_results_release(&viewer->consumed);
        fit_budget(viewer);
        // Resident chunks are not loaded again, so only this tells the guard that they are in use.
        const int3 centre = point_to_cell(viewer->anchor);
        (void)chunk_cache_check_read(
            set->cache, box_expand((karst_box){centre, centre}, viewer->detail), nullptr);
        has_new_range |= viewer->needs_range_update;
        if (viewer->needs_range_update)
            update_range(viewer);
    }
    if (has_new_range)
        chunk_cache_evict_all(set->cache);
    for (karst_viewer *viewer = set->first; viewer; viewer = viewer->next) {
        remesh_deliver(viewer);
        remesh_start_work(viewer);
        clipmap_start_work(viewer);
        stream_start_work(viewer);
    }
}

// Spreads bursts of meshes over several updates. The budget grows with the backlog, and reaches
// `update_bytes` when half of the range is pending.
static size_t compute_budget(const karst_viewer *viewer) {
    double lag = (double)count_pending_work(viewer) /
                 (double)(viewer->in_range_count + viewer->clipmap.in_range_count + 1);
    return lag >= 0.5
               ? viewer->update_bytes
               : 1 + (size_t)((double)viewer->update_bytes * fmax(2 * lag, MIN_BUDGET_FRACTION));
}

void viewers_deliver(viewer_set *set) {
    for (karst_viewer *viewer = set->first; viewer; viewer = viewer->next) {
        remesh_deliver(viewer);
        viewer->budget = compute_budget(viewer);
        size_t bytes = 0;
        clipmap_deliver(viewer, &bytes);
        stream_deliver(viewer, &bytes);
    }
}

static int compare_offsets(const void *a, const void *b) {
    const int3 *p = a, *q = b;
    return p->x * p->x + p->y * p->y + p->z * p->z - (q->x * q->x + q->y * q->y + q->z * q->z);
}

static void list_offsets(karst_viewer *viewer) {
    int radius = (viewer->detail + ANCHOR_STEP) / CHUNK_SIZE + 1;
    FOR_BOX (offset, box_expand((karst_box){0}, radius)) {
        // Measured from the nearest point of the viewer's chunk, each axis is one chunk shorter.
        karst_point separation = {max_int(abs(offset.x) - 1, 0), max_int(abs(offset.y) - 1, 0),
                                  max_int(abs(offset.z) - 1, 0)};
        if (point_length(separation) * CHUNK_SIZE <= viewer->detail + ANCHOR_STEP)
            viewer->offsets[viewer->offset_count++] = offset;
    }
    qsort(viewer->offsets, viewer->offset_count, sizeof(int3), compare_offsets);
}

// Streaming allocates its buffers from this reservation, and so never calls the heap.
static void reserve_memory(viewer_set *set) {
    size_t bytes = 0;
    for (const karst_viewer *viewer = set->first; viewer; viewer = viewer->next) {
        size_t side = (size_t)viewer->side + 2;
        bytes += side * side * side / 2 * CHUNK_RESERVE_BYTES +
                 (viewer->clipmap.top ? LOD_RESERVE_BYTES : 0);
    }
    // On failure, the pool grows on demand instead.
    (void)pool_reserve(set->memory->pool,
                       bytes < set->memory->budget ? bytes : set->memory->budget);
}

static void free_viewer(karst_viewer *viewer) {
    mesh_results_release(&viewer->streamed);
    mesh_results_release(&viewer->remeshed);
    mesh_results_release(&viewer->events);
    mesh_results_release(&viewer->consumed);
    clipmap_free(&viewer->clipmap);
    heap_free(viewer->draw_list);
    heap_free(viewer->slots);
    heap_free(viewer->offsets);
    heap_free(viewer->pending);
    heap_free(viewer->stale_slots);
    heap_free(viewer);
}

static bool open_lod_levels(karst_viewer *viewer) {
    viewer_set *set = viewer->set;
    if (!clipmap_open(viewer, viewer_count_chunk_slots(viewer)))
        return false;
    if (viewer->clipmap.top && !workers_enable_lod(set->workers, set->memory, set->definition))
        return false;
    viewer->draw_list =
        heap_allocate(set->memory->heap, viewer->clipmap.slot_end * sizeof *viewer->draw_list);
    return viewer->draw_list != nullptr;
}

bool viewers_add(viewer_set *set, karst_viewer **opened, const karst_viewer_desc *desc,
                 karst_error *error) {
    int view = desc->view ? desc->view : DEFAULT_VIEW;
    if (view < KARST_MIN_VIEW || view > KARST_MAX_VIEW)
        return fail(error, KARST_ERROR_ARGUMENT, "a view of %d cells is outside %d to %d", view,
                    KARST_MIN_VIEW, KARST_MAX_VIEW);
    int detail = desc->detail ? desc->detail : DEFAULT_DETAIL;
    if (detail < KARST_MIN_VIEW || detail > KARST_MAX_DETAIL)
        return fail(error, KARST_ERROR_ARGUMENT, "full detail to %d cells is outside %d to %d",
                    detail, KARST_MIN_VIEW, KARST_MAX_DETAIL);
    detail = min_int(detail, view);
    if (!validate_point(desc->at, "viewpoint", error))
        return false;
    karst_viewer *viewer = heap_allocate(set->memory->heap, sizeof *viewer);
    if (!viewer)
        return fail_memory(error);
    int side = 2 * ((detail + KEEP_MARGIN) / CHUNK_SIZE + 1) + 1;
    size_t slots = (size_t)side * (size_t)side * (size_t)side;
    *viewer = (karst_viewer){
        .set = set,
        .next = set->first,
        .preparer = desc->preparer,
        .emits_instances = desc->model_instances,
        .requested_detail = detail,
        .detail = detail,
        .view = view,
        .update_bytes = desc->update_bytes ? desc->update_bytes : DEFAULT_UPDATE_BYTES,
        .position = desc->at,
        .side = side,
        .slots = heap_allocate_zeroed(set->memory->heap, slots, sizeof(view_slot)),
        .offsets = heap_allocate_zeroed(set->memory->heap, slots, sizeof(int3)),
        .pending = heap_allocate_zeroed(set->memory->heap, slots, sizeof(uint32_t)),
        .stale_slots = heap_allocate_zeroed(set->memory->heap, slots, sizeof(uint32_t))};
    if (!viewer->slots || !viewer->offsets || !viewer->pending || !viewer->stale_slots ||
        !open_lod_levels(viewer)) {
        free_viewer(viewer);
        return fail_memory(error);
    }
    *opened = set->first = viewer;
    chunk_cache_add_region(set->cache, &viewer->region);
    reserve_memory(set);
    list_offsets(viewer);
    update_range(viewer);
    return true;
}

void karst_viewer_close(karst_viewer *viewer) {
    if (!viewer)
        return;
    viewer_set *set = viewer->set;
    viewer->clipmap.is_closing = true;
    viewer->budget = SIZE_MAX;
    while (viewer->stream_job_count + viewer->remesh_job_count + viewer->clipmap.running_count >
           0) {
        jobs_wait(set->workers->jobs);
        jobs_collect(set->workers->jobs);
        clipmap_deliver(viewer, &(size_t){0});
    }
    karst_viewer **link = &set->first;
    while (*link != viewer)
        link = &(*link)->next;
    *link = viewer->next;
    chunk_cache_remove_region(set->cache, &viewer->region);
    free_viewer(viewer);
}

void viewers_open(viewer_set *set, chunk_cache *cache) {
    *set = (viewer_set){cache->memory,
                        cache->definition,
                        cache->workers,
                        cache,
                        .async_error = cache->async_error,
                        .summaries = summary_table_make(cache->memory->heap)};
}

void viewers_set_field_output(viewer_set *set, bool emits_fields) {
    set->emits_fields = emits_fields;
}

void viewers_close(viewer_set *set) {
    for (karst_viewer *viewer = set->first, *next; viewer; viewer = next) {
        next = viewer->next;
        free_viewer(viewer);
    }
    summary_table_free(&set->summaries);
}

void karst_viewer_move(karst_viewer *viewer, karst_point at, karst_point forward) {
    if (validate_point(at, "viewpoint", nullptr))
        viewer->position = at;
    double length = point_length(forward);
    if (isnormal(length))
        viewer->forward = point_scale(forward, 1 / length);
    bool has_rotated =
        isnormal(length) && point_dot(viewer->forward, viewer->anchor_forward) < REORDER_COSINE;
    viewer->needs_range_update |=
        (has_rotated && viewer->pending_count > 0) ||
        point_length(point_subtract(viewer->position, viewer->anchor)) > ANCHOR_STEP;
}

karst_viewer_info karst_viewer_describe(const karst_viewer *viewer) {
    size_t waiting = count_pending_work(viewer),
           in_range_count = viewer->in_range_count + viewer->clipmap.in_range_count;
    bool has_lod = viewer->clipmap.top > 0;
    return (karst_viewer_info){.view = has_lod ? viewer->view : viewer->detail,
                               .detail = viewer->detail,
                               .chunks = waiting > in_range_count ? waiting : in_range_count,
                               .waiting = waiting,
                               .covered = has_lod ? clipmap_covers_view(viewer)
                                                  : count_unmeshed_chunks(viewer) == 0};
}

uint32_t karst_viewer_slot_count(const karst_viewer *viewer) { return viewer->clipmap.slot_end; }

bool karst_viewer_next_mesh(karst_viewer *viewer, karst_mesh_event *event) {
    mesh_result *result = mesh_results_pop(&viewer->events);
    if (!result)
        return false;
    *event = result->event;
    mesh_results_append(&viewer->consumed, result);
    return true;
}

#include "base/vector.h"
#include "world/view/view.h"

#include <stdlib.h>

enum {
    // Enough jobs to occupy a worker during a slow frame, and few enough lookups for a fast one.
    JOBS_PER_WORKER = 160,
    MAX_COST_PER_UPDATE = 30000,
    EVENT_OVERHEAD_BYTES = 4096, // the host's fixed cost per mesh, as an equivalent size
    MIN_RADIUS_STEP = 96,
    MAX_RADIUS_STEP = 192,
    MIN_VIEW_MARGIN = 64,
    PRIORITY_RADIUS = 2, // columns within this distance are meshed first, in every level
};

static double get_axis_distance(double at, int tile, int size) {
    double low = (double)tile * size;
    return at < low ? low - at : at > low + size ? at - low - size : 0;
}

chunk_y_range clipmap_get_rows_within(karst_point centre, int level, int x, int z, int radius) {
    int size = lod_get_tile_size(level);
    double dx = get_axis_distance(centre.x, x, size), dz = get_axis_distance(centre.z, z, size);
    double low = fmax(centre.y - radius, KARST_MIN_Y);
    double high = fmin(centre.y + radius, KARST_MAX_Y);
    if (dx * dx + dz * dz > (double)radius * radius || low > high)
        return NO_ROWS;
    return (chunk_y_range){(int)floor(low / size), (int)floor(high / size)};
}

// The top level extends beyond the view distance, so that movement never exposes its edge.
static int get_top_radius(const karst_viewer *viewer) {
    return viewer->view + max_int(lod_get_tile_size(viewer->clipmap.top) / 4, MIN_VIEW_MARGIN) +
           ANCHOR_STEP;
}

static chunk_y_range get_target_rows(const karst_viewer *viewer, const clipmap_level *lod, int x,
                                     int z, int margin) {
    if (lod->level == viewer->clipmap.top)
        return clipmap_get_rows_within(viewer->anchor, lod->level, x, z,
                                       get_top_radius(viewer) + margin);
    return span_get_children(clipmap_get_rows_within(viewer->anchor, lod->level + 1, x >> 1, z >> 1,
                                                     lod->radius + margin));
}

bool clipmap_open(karst_viewer *viewer, uint32_t first_slot) {
    clipmap *clipmap = &viewer->clipmap;
    int step = clamp_int(viewer->detail * 3 / 4, MIN_RADIUS_STEP, MAX_RADIUS_STEP);
    clipmap->levels[0].radius = viewer->detail;
    // Extend the top level by up to a third instead of adding a coarser one.
    for (int level = 1; viewer->view > viewer->detail && level <= MAX_LOD_LEVEL; level++) {
        clipmap->top = level;
        int radius = clipmap->levels[level].radius = viewer->detail + step * ((1 << level) - 1);
        if (4 * radius >= 3 * viewer->view)
            break;
    }
    clipmap->slot_end = first_slot;
    for (int level = 1; level <= clipmap->top; level++) {
        clipmap_level *lod = &clipmap->levels[level];
        int size = lod_get_tile_size(level);
        lod->level = level;
        lod->side = 2 * (level == clipmap->top ? get_top_radius(viewer) / size + 1
                                               : lod->radius / size + 3) +
                    1;
        lod->rows = min_int(lod->side, (KARST_MAX_Y + 1 - KARST_MIN_Y) / size);
        lod->first_slot = clipmap->slot_end;
        size_t columns = (size_t)lod->side * (size_t)lod->side, tiles = columns * (size_t)lod->rows;
        clipmap->slot_end += (uint32_t)tiles;
        lod->columns = heap_allocate(viewer->set->memory->heap, columns * sizeof *lod->columns);
        lod->hashes = heap_allocate_zeroed(viewer->set->memory->heap, tiles, sizeof *lod->hashes);
        lod->contents =
            heap_allocate_zeroed(viewer->set->memory->heap, tiles, sizeof *lod->contents);
        if (!lod->columns || !lod->hashes || !lod->contents)
            return false;
        for (size_t index = 0; index < columns; index++)
            lod->columns[index] = (clipmap_column){.x = INT32_MIN, .meshed = NO_ROWS};
    }
    return true;
}

void clipmap_free(clipmap *clipmap) {
    for (lod_job *job = clipmap->first_done, *next; job; job = next) {
        next = job->next;
        lod_job_destroy(job);
    }
    for (int level = 1; level <= clipmap->top; level++) {
        heap_free(clipmap->levels[level].columns);
        heap_free(clipmap->levels[level].hashes);
        heap_free(clipmap->levels[level].contents);
    }
}

// ---- Publishing meshes ----------------------------------------------------------------------

static void send_mesh(karst_viewer *viewer, const clipmap_level *lod, int index,
                      mesh_result *result) {
    if (result->hash == lod->hashes[index]) {
        pool_release(result);
        return;
    }
    lod->hashes[index] = result->hash;
    lod->contents[index] = result->has_lod_surface ? TILE_SURFACE
                           : result->hash          ? TILE_SEAMS_ONLY
                                                   : TILE_EMPTY;
    result->event.slot = lod->first_slot + (uint32_t)index;
    mesh_results_append(&viewer->events, result);
}

// Returns false if the removal event cannot be allocated; the host then keeps the mesh.
static bool remove_mesh(karst_viewer *viewer, const clipmap_level *lod,
                        const clipmap_column *column, int row) {
    int index = clipmap_get_tile_index(lod, column, row);
    if (lod->contents[index] == TILE_EMPTY)
        return true;
    mesh_result *empty = mesh_result_create_empty(viewer->set->memory->pool);
    if (!empty)
        return fail_memory(viewer->set->async_error);
    empty->event.origin =
        lod_get_tile_origin((lod_stack){lod->level, column->x, column->z, 0, 0}, row);
    empty->event.cell_size = 1 << lod->level;
    send_mesh(viewer, lod, index, empty);
    return true;
}

// Removes meshed rows from both ends of `column` until the remainder is within `kept`.
static bool trim_rows(karst_viewer *viewer, const clipmap_level *lod, clipmap_column *column,
                      chunk_y_range kept) {
    chunk_y_range *meshed = &column->meshed;
    while (!span_is_empty(*meshed) && !span_contains(kept, meshed->low) &&
           remove_mesh(viewer, lod, column, meshed->low))
        meshed->low++;
    while (!span_is_empty(*meshed) && !span_contains(kept, meshed->high) &&
           remove_mesh(viewer, lod, column, meshed->high))
        meshed->high--;
    return span_is_empty(*meshed) || span_covers(kept, *meshed);
}

// Existing rows are kept if they adjoin the rows of `job`, up to the capacity of `lod`.
static bool deliver_job(karst_viewer *viewer, const clipmap_level *lod, clipmap_column *column,
                        lod_job *job, size_t *bytes) {
    chunk_y_range rows = {job->stack.low, job->stack.high};
    chunk_y_range kept = {rows.high - lod->rows + 1, rows.low + lod->rows - 1};
    if (column->is_remeshing ||
        span_is_empty(span_intersect(column->meshed, (chunk_y_range){rows.low - 1, rows.high + 1})))
        kept = rows;
    if (!trim_rows(viewer, lod, column, kept))
        return false;
    for (int row = rows.low; row <= rows.high; row++) {
        const mesh_result *next = job->meshes.first;
        if (next && next->event.origin.y == lod_get_tile_origin(job->stack, row).y) {
            *bytes += next->bytes + EVENT_OVERHEAD_BYTES;
            send_mesh(viewer, lod, clipmap_get_tile_index(lod, column, row),
                      mesh_results_pop(&job->meshes));
        } else if (!remove_mesh(viewer, lod, column, row)) {
            return false;
        }
    }
    column->meshed = span_union(column->meshed, rows);
    return true;
}

// Returns nullptr if the column of `job` has been reassigned, or the viewer is closing.
static clipmap_column *find_job_column(const lod_job *job) {
    const clipmap *clipmap = &job->viewer->clipmap;
    clipmap_column *column =
        clipmap_get_storage(&clipmap->levels[job->stack.level], job->stack.x, job->stack.z);
    return column->generation == job->generation && !clipmap->is_closing ? column : nullptr;
}

void clipmap_deliver(karst_viewer *viewer, size_t *bytes) {
    clipmap *clipmap = &viewer->clipmap;
    while (clipmap->first_done && *bytes < viewer->budget) {
        lod_job *job = clipmap->first_done;
        clipmap->first_done = job->next;
        clipmap->running_count--;
        clipmap_column *column = find_job_column(job);
        if (column) {
            if (job->error.status)
                *viewer->set->async_error = job->error;
            const clipmap_level *lod = &clipmap->levels[job->stack.level];
            bool delivered = job->is_done && deliver_job(viewer, lod, column, job, bytes);
            if (!delivered && column->is_remeshing)
                column->stale = column->meshed;
            column->has_job = column->is_remeshing = false;
        }
        lod_job_destroy(job);
        clipmap->needs_scan = viewer->is_draw_list_stale = true;
    }
}

// ---- Range updates and invalidation ---------------------------------------------------------

// Evicts by distance, which spreads the removal of a side of the grid over several steps.
static void evict_if_out_of_range(karst_viewer *viewer, const clipmap_level *lod,
                                  clipmap_column *column) {
    int margin = KEEP_MARGIN + lod_get_tile_size(lod->level) / 4;
    if (!span_is_empty(column->meshed) && !column->has_job &&
        span_is_empty(get_target_rows(viewer, lod, column->x, column->z, margin)) &&
        trim_rows(viewer, lod, column, NO_ROWS))
        column->meshed = column->stale = NO_ROWS;
}

void clipmap_update_range(karst_viewer *viewer) {
    for (int level = 1; level <= viewer->clipmap.top; level++) {
        clipmap_level *lod = &viewer->clipmap.levels[level];
        int side = lod->side;
        lod->low =
            int3_subtract(get_tile_position(viewer->anchor, level), (int3){side / 2, 0, side / 2});
        lod->low_wrapped = (int3){wrap_index(lod->low.x, side), 0, wrap_index(lod->low.z, side)};
        for (int z = lod->low.z; z < lod->low.z + side; z++)
            for (int x = lod->low.x; x < lod->low.x + side; x++) {
                clipmap_column *column = clipmap_find_column(lod, x, z);
                if (column) {
                    evict_if_out_of_range(viewer, lod, column);
                    continue;
                }
                column = clipmap_get_storage(lod, x, z);
                if (trim_rows(viewer, lod, column, NO_ROWS))
                    *column = (clipmap_column){
                        x, z, NO_ROWS, NO_ROWS, NO_ROWS, .generation = column->generation + 1};
                else
                    viewer->needs_range_update = true;
            }
    }
    viewer->clipmap.needs_scan = viewer->clipmap.top > 0;
}

// Stale rows that finer levels hide are not remeshed until the viewer moves away.
static bool needs_remesh(const karst_viewer *viewer, const clipmap_level *lod,
                         const clipmap_column *column) {
    chunk_y_range stale = span_intersect(column->stale, column->meshed);
    if (span_is_empty(stale))
        return false;
    chunk_y_range hidden = lod->level == 1
                               ? get_y_range_in_sphere(viewer->anchor, column->x, column->z,
                                                       viewer->detail - 2 * ANCHOR_STEP, 0)
                               : clipmap_get_rows_within(viewer->anchor, lod->level, column->x,
                                                         column->z, lod[-1].radius * 3 / 4);
    return !span_covers(hidden, stale);
}

// The draw list stays valid: the old meshes are consistent until one of them is replaced.
void clipmap_invalidate(karst_viewer *viewer, karst_box cells) {
    for (int level = 1; level <= viewer->clipmap.top; level++) {
        const clipmap_level *lod = &viewer->clipmap.levels[level];
        int shift = level + TILE_SHIFT, size = 1 << level;
        chunk_y_range rows = {(cells.low.y - HEIGHT_MARGIN * size) >> shift,
                              (cells.high.y + HEIGHT_MARGIN * size) >> shift};
        for (int z = (cells.low.z - 2 * size) >> shift; z <= (cells.high.z + size) >> shift; z++)
            for (int x = (cells.low.x - 2 * size) >> shift; x <= (cells.high.x + size) >> shift;
                 x++) {
                clipmap_column *column = clipmap_find_column(lod, x, z);
                if (!column || (!column->has_job && span_is_empty(column->meshed)) ||
                    span_covers(column->stale, rows))
                    continue;
                column->stale = span_union(column->stale, rows);
                viewer->clipmap.needs_scan |= needs_remesh(viewer, lod, column);
            }
    }
}

// ---- Starting jobs --------------------------------------------------------------------------

// Chunks are drawn only within the columns around the anchor, so those have the chunks' priority.
static job_priority get_job_priority(const lod_job *job) {
    const lod_stack stack = job->stack;
    const int3 centre = get_tile_position(job->viewer->anchor, stack.level);
    const bool covers = stack.level == job->viewer->clipmap.top;
    const bool is_near =
        max_int(abs(stack.x - centre.x), abs(stack.z - centre.z)) <= PRIORITY_RADIUS;
    return (covers || is_near) && !job->overlaid_count ? JOB_NORMAL : JOB_BACKGROUND;
}

static void finish_lod_job(job *base) {
    lod_job *job = (lod_job *)base;
    clipmap *clipmap = &job->viewer->clipmap;
    if (!job->is_done && !job->error.status && find_job_column(job)) {
        jobs_submit(job->set->workers->jobs, base, get_job_priority(job));
        return;
    }
    job->next = nullptr;
    *(clipmap->first_done ? &clipmap->last_done->next : &clipmap->first_done) = job;
    clipmap->last_done = job;
}

typedef struct scan {
    karst_viewer *viewer;
    size_t free_job_count, cost;
} scan;

// A column with stale rows is remeshed whole, so that its tiles are consistent. So is an edited
// one: a job reads only the edits near its rows, but an edit above them can change their skylight.
static bool start_job(scan *scan, const clipmap_level *lod, clipmap_column *column,
                      chunk_y_range rows) {
    karst_viewer *viewer = scan->viewer;
    if (scan->free_job_count == 0 || scan->cost > MAX_COST_PER_UPDATE)
        return false;
    bool remeshes = !span_is_empty(column->stale) || column->has_edits;
    if (!remeshes && span_contains(column->meshed, rows.low))
        rows.low = column->meshed.high + 1;
    else if (!remeshes && span_contains(column->meshed, rows.high))
        rows.high = column->meshed.low - 1;
    lod_stack stack = {lod->level, column->x, column->z, rows.low, rows.high};
    lod_job *job = lod_job_create(viewer->set, stack, &scan->cost, viewer->set->async_error);
    if (!job)
        return false;
    bool covers = lod->level == viewer->clipmap.top && span_is_empty(column->meshed);
    column->stale = covers && lod_job_skip_edits(job) ? rows : NO_ROWS;
    column->has_edits = job->edited.size > 0;
    column->has_job = true;
    column->is_remeshing = remeshes;
    job->job.finish = finish_lod_job;
    job->viewer = viewer;
    job->preparer = viewer->preparer;
    job->generation = column->generation;
    jobs_submit(viewer->set->workers->jobs, &job->job, get_job_priority(job));
    viewer->clipmap.running_count++;
    scan->free_job_count--;
    return true;
}

static void visit_column(scan *scan, const clipmap_level *lod, int x, int z) {
    clipmap *clipmap = &scan->viewer->clipmap;
    chunk_y_range rows = get_target_rows(scan->viewer, lod, x, z, 0);
    clipmap_column *column = clipmap_find_column(lod, x, z);
    // A column outside the range is still drawn within KEEP_MARGIN, so it must reflect edits.
    if (column && span_is_empty(rows) && !span_is_empty(column->stale) &&
        !span_is_empty(get_target_rows(scan->viewer, lod, x, z, KEEP_MARGIN)))
        rows = column->meshed;
    if (!column || span_is_empty(rows))
        return;
    clipmap->in_range_count++;
    bool lacks_rows = !span_covers(column->meshed, rows);
    if (!column->has_job && (lacks_rows || needs_remesh(scan->viewer, lod, column)))
        clipmap->unstarted_count += !start_job(scan, lod, column, rows);
}

static bool is_in_front(const karst_viewer *viewer, int dx, int dz) {
    return max_int(abs(dx), abs(dz)) <= PRIORITY_RADIUS ||
           dx * viewer->forward.x + dz * viewer->forward.z >= 0;
}

// Visits the columns at Chebyshev `distance` from the anchor, either in front or behind.
static void visit_square(scan *scan, const clipmap_level *lod, int distance, bool in_front) {
    int3 centre = get_tile_position(scan->viewer->anchor, lod->level);
    for (int dz = -distance; distance <= lod->side / 2 && dz <= distance; dz++)
        for (int dx = -distance; dx <= distance; dx += abs(dz) == distance ? 1 : 2 * distance)
            if (is_in_front(scan->viewer, dx, dz) == in_front)
                visit_column(scan, lod, centre.x + dx, centre.z + dz);
}

// Order: the columns within PRIORITY_RADIUS, the rest of the top level, and then all other levels
// outwards together, since a tile is drawn only within its parent. In the last two passes, columns
// in front precede those behind.
void clipmap_start_work(karst_viewer *viewer) {
    clipmap *clipmap = &viewer->clipmap;
    size_t max_job_count = JOBS_PER_WORKER * (size_t)max_int(viewer->set->workers->count, 1);
    if (!clipmap->needs_scan || clipmap->running_count > max_job_count * 3 / 4)
        return;
    scan scan = {viewer, .free_job_count = max_job_count - clipmap->running_count};
    clipmap->in_range_count = clipmap->unstarted_count = 0;
    int max_distance = 0;
    for (int level = 1; level <= clipmap->top; level++)
        max_distance = max_int(max_distance, clipmap->levels[level].side / 2);
    for (int distance = 0; distance <= PRIORITY_RADIUS; distance++)
        for (int level = clipmap->top; level >= 1; level--)
            visit_square(&scan, &clipmap->levels[level], distance, true);
    for (int behind = 0; behind <= 1; behind++)
        for (int distance = PRIORITY_RADIUS + 1; distance <= max_distance; distance++)
            visit_square(&scan, &clipmap->levels[clipmap->top], distance, !behind);
    for (int behind = 0; behind <= 1; behind++)
        for (int distance = PRIORITY_RADIUS + 1; distance <= max_distance; distance++)
            for (int level = clipmap->top - 1; level >= 1; level--)
                visit_square(&scan, &clipmap->levels[level], distance, !behind);
    clipmap->needs_scan = clipmap->unstarted_count > 0;
}

bool clipmap_covers_view(const karst_viewer *viewer) {
    const clipmap_level *lod = &viewer->clipmap.levels[viewer->clipmap.top];
    if (point_length(point_subtract(viewer->position, viewer->anchor)) >
        get_top_radius(viewer) - viewer->view)
        return false;
    int3 centre = get_tile_position(viewer->anchor, lod->level);
    for (int z = centre.z - lod->side / 2; z <= centre.z + lod->side / 2; z++)
        for (int x = centre.x - lod->side / 2; x <= centre.x + lod->side / 2; x++) {
            chunk_y_range rows =
                clipmap_get_rows_within(viewer->anchor, lod->level, x, z, viewer->view);
            const clipmap_column *column = clipmap_find_column(lod, x, z);
            if (!span_is_empty(rows) && !(column && span_covers(column->meshed, rows)))
                return false;
        }
    return true;
}

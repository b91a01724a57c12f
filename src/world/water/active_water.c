#include "world/water/active_water.h"

#include "edit/flow.h"
#include "grid/liquid_layer.h"

#include <stdlib.h>

#define ACTIVE_REGIONS_KEY STATE_PREFIX "water"

static bool resize_regions(active_water *water, size_t count) {
    return record_resize(&water->storage->records, water->regions, count * sizeof(karst_box)) !=
           nullptr;
}

static int compare_chunks(const void *a, const void *b) {
    return chunk_compare(cell_to_chunk(((const karst_box *)a)->low),
                         cell_to_chunk(((const karst_box *)b)->low));
}

// Leaves one region per chunk among those that are not due in the current tick.
static bool merge_regions(active_water *water) {
    size_t count = water_count_regions(water), kept = water->due_count;
    if (!resize_regions(water, count))
        return false;
    karst_box *boxes = water_get_regions(water);
    qsort(boxes + kept, count - kept, sizeof *boxes, compare_chunks);
    for (size_t index = kept; index < count; index++) {
        if (kept > water->due_count && compare_chunks(&boxes[kept - 1], &boxes[index]) == 0)
            boxes[kept - 1] = box_union(boxes[kept - 1], boxes[index]);
        else
            boxes[kept++] = boxes[index];
    }
    water->merged_count = kept;
    return resize_regions(water, kept);
}

bool water_open(active_water *water, chunk_cache *cache, karst_error *error) {
    *water = (active_water){cache->storage, .cache = cache};
    if (!records_load(&water->storage->records, ACTIVE_REGIONS_KEY, &water->regions, error))
        return false;
    for (size_t index = 0; index < water_count_regions(water); index++) {
        karst_box box = water_get_regions(water)[index];
        if (box_is_empty(box) || !box_contains(get_world_bounds(), box.low) ||
            !box_contains(get_chunk_bounds(cell_to_chunk(box.low)), box.high))
            return store_fail_unreadable(water->storage->store, ACTIVE_REGIONS_KEY, error);
    }
    return true;
}

static karst_box get_activated_box(karst_box changed, karst_cause cause) {
    return box_intersect(cause == KARST_CAUSE_FLOW ? box_expand(changed, 1)
                                                   : flow_get_dependent_box(changed),
                         get_world_bounds());
}

bool water_find_liquid(active_water *water, karst_box box, bool *found, karst_error *error) {
    *found = false;
    box = box_intersect(box, get_world_bounds());
    FOR_BOX (position, box_to_chunks(box)) {
        const chunk_cells *cells = chunk_cache_load_or_air(water->cache, position, error);
        if (!cells)
            return false;
        const karst_box part = box_intersect(box, get_chunk_bounds(position));
        const int3 origin = get_chunk_origin(position);
        const liquid_region region = {
            {[NEIGHBOURHOOD_CENTRE] = cells},
            {int3_subtract(part.low, origin), int3_subtract(part.high, origin)},
            water->cache->definition->blocks};
        if ((*found = liquid_find_next(&region, KARST_AIR) != KARST_AIR))
            break;
    }
    return true;
}

bool water_find_nearby(active_water *water, karst_box changed, karst_cause cause, bool *found,
                       karst_error *error) {
    const karst_box chunks = box_to_chunks(get_activated_box(changed, cause));
    FOR_BOX (position, chunks) {
        const chunk_cells *cells = chunk_cache_load_or_air(water->cache, position, error);
        if (!cells)
            return false;
        if ((*found = !channel_is_filled_with(&cells->channels[CHANNEL_WATER], 0)))
            return true;
    }
    return water_find_liquid(water, get_activated_box(changed, cause), found, error);
}

bool water_activate(active_water *water, karst_box changed, bool changes_water, karst_cause cause,
                    karst_error *error) {
    const karst_box activated = get_activated_box(changed, cause);
    bool has_water = changes_water;
    if (!has_water && !water_find_nearby(water, changed, cause, &has_water, error))
        return false;
    if (!has_water)
        return true;
    FOR_BOX (position, box_to_chunks(activated)) {
        size_t count = water_count_regions(water);
        if (!resize_regions(water, count + 1))
            return fail_memory(error);
        water_get_regions(water)[count] = box_intersect(activated, get_chunk_bounds(position));
    }
    return true;
}

void water_discard_regions(active_water *water, size_t kept_count) {
    if (water_count_regions(water) > kept_count)
        resize_regions(water, kept_count);
}

bool water_limit_regions(active_water *water, karst_error *error) {
    return water_count_regions(water) < 2 * water->merged_count + CHUNK_SIZE ||
           merge_regions(water) || fail_memory(error);
}

bool water_start_tick(active_water *water) {
    writer_lock(water->storage->writer);
    const bool ok = !water_count_regions(water) || merge_regions(water);
    writer_unlock(water->storage->writer);
    water->due_count = ok ? water_count_regions(water) : 0;
    return ok;
}

bool water_retire_regions(active_water *water, size_t count, const edit *edits, size_t edit_count) {
    writer_lock(water->storage->writer);
    size_t total = water_count_regions(water);
    bool resized = resize_regions(water, total + count - edit_count);
    if (resized) {
        karst_box *boxes = water_get_regions(water);
        for (size_t index = 0, next_edit = 0; index < count; index++) {
            if (next_edit < edit_count && int3_equal(boxes[index].low, edits[next_edit].box.low))
                next_edit++;
            else
                boxes[total++] = boxes[index];
        }
        memmove(boxes, boxes + count, (total - count) * sizeof *boxes);
        resize_regions(water, total - count);
        water->due_count -= count;
    }
    writer_unlock(water->storage->writer);
    return resized;
}

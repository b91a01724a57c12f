#include "world/cache/anchors.h"

struct karst_anchor {
    anchor_set *set;
    karst_anchor *next;
    resident_region region;
    bool is_complete;
    uint64_t invalidation_count; // of the cache, when it became complete
};

bool anchors_add(anchor_set *set, karst_anchor **opened, karst_point at, int radius,
                 karst_error *error) {
    if (radius < 0 || radius > KARST_MAX_ANCHOR_RADIUS)
        return fail(error, KARST_ERROR_ARGUMENT, "an anchor's radius is from 0 to %d, not %d",
                    KARST_MAX_ANCHOR_RADIUS, radius);
    if (!validate_point(at, "anchor", error))
        return false;
    karst_anchor *anchor = heap_allocate(set->cache->memory->heap, sizeof *anchor);
    if (!anchor)
        return fail_memory(error);
    *anchor = (karst_anchor){set, set->first, .region.radius = radius};
    karst_anchor_move(anchor, at);
    chunk_cache_add_region(set->cache, &anchor->region);
    *opened = set->first = anchor;
    return true;
}

void karst_anchor_move(karst_anchor *anchor, karst_point at) {
    enum { MAX_HEIGHT = KARST_MAX_Y + 2 * KARST_MAX_ANCHOR_RADIUS }; // reaches no chunk
    if (!validate_point(at, "anchor", nullptr))
        return;
    anchor->region.centre = (karst_point){at.x, fmax(fmin(at.y, MAX_HEIGHT), -MAX_HEIGHT), at.z};
    anchor->is_complete = false;
}

void karst_anchor_close(karst_anchor *anchor) {
    if (!anchor)
        return;
    karst_anchor **link = &anchor->set->first;
    while (*link != anchor)
        link = &(*link)->next;
    *link = anchor->next;
    chunk_cache_remove_region(anchor->set->cache, &anchor->region);
    heap_free(anchor);
}

// Returns whether every chunk of `region` is resident.
static bool request_region(chunk_cache *cache, const resident_region *region) {
    const int3 centre = point_to_cell(region->centre);
    const karst_box chunks = box_to_chunks(box_intersect(
        box_expand((karst_box){centre, centre}, region->radius + 1), get_world_bounds()));
    bool is_complete = true;
    for (int z = chunks.low.z; z <= chunks.high.z; z++)
        for (int x = chunks.low.x; x <= chunks.high.x; x++) {
            const chunk_y_range y_range =
                get_y_range_in_sphere(region->centre, x, z, region->radius, 0);
            int y = y_range.low;
            while (y <= y_range.high && chunk_cache_find_cells(cache, (int3){x, y, z}))
                y++;
            if (y > y_range.high)
                continue;
            is_complete = false;
            if (!chunk_cache_can_request(cache))
                return false;
            chunk_cache_request(cache, x, z, y_range, false);
        }
    return is_complete;
}

void anchors_start_work(anchor_set *set) {
    chunk_cache *cache = set->cache;
    if (set->first)
        chunk_cache_trim(cache);
    for (karst_anchor *anchor = set->first; anchor; anchor = anchor->next) {
        if (anchor->is_complete && anchor->invalidation_count == cache->invalidation_count)
            continue;
        anchor->is_complete = request_region(cache, &anchor->region);
        anchor->invalidation_count = cache->invalidation_count;
    }
}

void anchors_close(anchor_set *set) {
    while (set->first)
        karst_anchor_close(set->first);
}

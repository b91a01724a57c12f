#include "server/interest.h"

#include <stdlib.h>

enum { NEARBY_DISTANCE = 256 }; // in cells

static subscription *obtain_subscription(interest *interest, const sector *sector) {
    subscription *subscription =
        chunk_map_obtain(&interest->subscriptions, sector->position, sizeof *subscription);
    if (subscription)
        subscription->sector = sector;
    return subscription;
}

static bool extend_versions(version_list *list, const sector *sector) {
    if (!array_reserve(&list->versions, sector->chunks.count))
        return false;
    while (list->versions.count < sector->chunks.count)
        list->versions.items[list->versions.count++] = VERSION_UNEDITED;
    return true;
}

uint32_t *interest_get_version(interest *interest, const logged_chunk *chunk) {
    subscription *subscription = obtain_subscription(interest, chunk->sector);
    if (!subscription || !extend_versions(&subscription->cells, chunk->sector))
        return nullptr;
    subscription->cells.synced_count = 0;
    return &subscription->cells.versions.items[chunk->index];
}

static bool append_subscription(subscription_list *list, subscription *subscription) {
    if (!array_reserve(list, list->count + 1))
        return false;
    list->items[list->count++] = subscription;
    return true;
}

static bool make_live(interest *interest, subscription *subscription) {
    subscription->is_live =
        subscription->is_live || append_subscription(&interest->live, subscription);
    return subscription->is_live;
}

bool interest_pin(interest *interest, const sector *sector, double until) {
    subscription *subscription = obtain_subscription(interest, sector);
    if (subscription)
        subscription->pinned_until = until;
    return subscription && make_live(interest, subscription);
}

// ---- Listing ----

void interest_set_view(interest *interest, view view) {
    interest->view = view;
    interest->has_lists = false;
}

static bool is_in_box(const view *view, chunk_position sector) {
    const chunk_position low = sector_from_cell(view->box.low),
                         high = sector_from_cell(view->box.high);
    return view->has_box && sector.x >= low.x && sector.x <= high.x && sector.z >= low.z &&
           sector.z <= high.z;
}

// Whether any cell of `sector` can be within `distance` of a cell of the centre.
static bool is_within(const interest *interest, const sector *sector, int64_t distance) {
    const int64_t dx = sector->position.x - interest->centre.x;
    const int64_t dz = sector->position.z - interest->centre.z;
    const int64_t gap_x = dx ? llabs(dx) - 1 : 0, gap_z = dz ? llabs(dz) - 1 : 0;
    const int64_t radius = (distance + (1 << SECTOR_SHIFT) - 1) >> SECTOR_SHIFT;
    return gap_x * gap_x + gap_z * gap_z < radius * radius;
}

static bool is_nearby(const interest *interest, const sector *sector) {
    return is_in_box(&interest->view, sector->position) ||
           (is_within(interest, sector, NEARBY_DISTANCE) &&
            is_within(interest, sector, interest->view.distance));
}

// A summary's resolution is at most 1/128 of its distance: half a cell of that LOD terrain.
static void choose_level(const interest *interest, subscription *subscription) {
    uint8_t level = 0;
    while (level + 1 < SUMMARY_LEVEL_COUNT &&
           !is_within(interest, subscription->sector, (int64_t)NEARBY_DISTANCE << (level + 1)))
        level++;
    subscription->level = level;
    if (level >= subscription->known_level)
        return;
    version_list *summaries = &subscription->summaries;
    for (size_t index = 0; index < summaries->versions.count; index++)
        if (summaries->versions.items[index] != VERSION_UNEDITED)
            summaries->versions.items[index] = VERSION_UNKNOWN;
    summaries->synced_count = 0;
    subscription->known_level = 0;
}

static bool list_sector(interest *interest, const sector *sector) {
    const bool needs_cells = is_nearby(interest, sector);
    if (!needs_cells && !is_within(interest, sector, interest->view.distance))
        return true;
    subscription *subscription = obtain_subscription(interest, sector);
    if (!subscription)
        return false;
    const int64_t dx = sector->position.x - interest->centre.x;
    const int64_t dz = sector->position.z - interest->centre.z;
    subscription->distance = dx * dx + dz * dz;
    if (needs_cells || subscription->is_live)
        return make_live(interest, subscription);
    choose_level(interest, subscription);
    return append_subscription(&interest->distant, subscription);
}

static void remove_expired(interest *interest, double now, const interest_visitor *visitor) {
    size_t kept_count = 0;
    for (size_t index = 0; index < interest->live.count; index++) {
        subscription *subscription = interest->live.items[index];
        if (now < subscription->pinned_until || is_nearby(interest, subscription->sector)) {
            interest->live.items[kept_count++] = subscription;
        } else {
            subscription->is_live = subscription->is_current = false;
            visitor->send_sector(visitor->context, subscription->sector, false);
        }
    }
    interest->live.count = kept_count;
}

static int compare_distances(const void *first, const void *second) {
    const subscription *a = *(subscription *const *)first, *b = *(subscription *const *)second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

static void sort_list(subscription_list *list) {
    if (list->count > 1)
        qsort(list->items, list->count, sizeof(subscription *), compare_distances);
}

// Looks up each position in the view, unless the world has fewer sectors than that.
static bool list_surroundings(interest *interest, const chunk_log *log) {
    const int32_t radius = (int32_t)(interest->view.distance >> SECTOR_SHIFT) + 1;
    const size_t side = 2 * (size_t)radius + 1;
    if (interest->view.has_box || log->sector_list.count <= side * side)
        return true;
    interest->seen_sector_count = log->sector_list.count;
    for (int32_t z = interest->centre.z - radius; z <= interest->centre.z + radius; z++)
        for (int32_t x = interest->centre.x - radius; x <= interest->centre.x + radius; x++) {
            const sector *sector = chunk_map_find(&log->sectors, (chunk_position){x, 0, z});
            if (sector && !list_sector(interest, sector))
                return false;
        }
    return true;
}

bool interest_update(interest *interest, const chunk_log *log, karst_cell position, double now,
                     const interest_visitor *visitor) {
    const chunk_position centre = sector_from_cell(position);
    const bool is_stale =
        !interest->has_lists || centre.x != interest->centre.x || centre.z != interest->centre.z;
    if (is_stale) {
        interest->centre = centre;
        interest->has_lists = true;
        remove_expired(interest, now, visitor);
        interest->distant.count = 0;
        interest->seen_sector_count = interest->distant_cursor = 0;
        if (!list_surroundings(interest, log))
            return false;
    }
    while (interest->seen_sector_count < log->sector_list.count)
        if (!list_sector(interest, log->sector_list.items[interest->seen_sector_count++]))
            return false;
    if (is_stale) {
        sort_list(&interest->live);
        sort_list(&interest->distant);
    }
    return true;
}

// ---- Visiting ----

bool interest_announce(interest *interest, const chunk_log *log, size_t max_count,
                       const interest_visitor *visitor) {
    for (; max_count > 0 && interest->announced_sector_count < log->sector_list.count;
         max_count--) {
        const sector *sector = log->sector_list.items[interest->announced_sector_count++];
        const subscription *subscription =
            chunk_map_find(&interest->subscriptions, sector->position);
        if (!subscription || !subscription->is_live)
            visitor->send_sector(visitor->context, sector, false);
    }
    return interest->announced_sector_count == log->sector_list.count;
}

static bool send_summary(subscription *subscription, size_t index,
                         const interest_visitor *visitor) {
    if (subscription->known_level < subscription->level)
        subscription->known_level = subscription->level;
    return visitor->send_summary(visitor->context, subscription->sector->chunks.items[index],
                                 subscription->level);
}

static bool has_current_cells(const subscription *subscription, size_t index) {
    return index < subscription->cells.versions.count &&
           subscription->cells.versions.items[index] == subscription->sector->versions.items[index];
}

static bool visit_chunks(subscription *subscription, const interest_visitor *visitor) {
    const sector *sector = subscription->sector;
    version_list *list = subscription->is_live ? &subscription->cells : &subscription->summaries;
    if (list->synced_count == sector->change_count)
        return true;
    if (!extend_versions(list, sector))
        return false;
    for (size_t index = 0; index < sector->chunks.count; index++) {
        uint32_t *version = &list->versions.items[index];
        // Current cells need no summary, except to replace an older one.
        if (*version == sector->versions.items[index] ||
            (*version == VERSION_UNEDITED && has_current_cells(subscription, index)))
            continue;
        if (!(subscription->is_live
                  ? visitor->send_cells(visitor->context, sector->chunks.items[index], *version)
                  : send_summary(subscription, index, visitor)))
            return false;
        *version = sector->versions.items[index];
    }
    list->synced_count = sector->change_count;
    return true;
}

bool interest_visit_live(interest *interest, const interest_visitor *visitor) {
    for (size_t index = 0; index < interest->live.count; index++) {
        subscription *subscription = interest->live.items[index];
        if (!visit_chunks(subscription, visitor))
            return false;
        if (subscription->is_current)
            continue;
        visitor->send_sector(visitor->context, subscription->sector, true);
        subscription->is_current = true;
        array_free(&subscription->summaries.versions); // the client removes them
        subscription->summaries = (version_list){};
        subscription->known_level = 0;
    }
    return true;
}

bool interest_visit_distant(interest *interest, const interest_visitor *visitor) {
    for (; interest->distant_cursor < interest->distant.count; interest->distant_cursor++) {
        subscription *subscription = interest->distant.items[interest->distant_cursor];
        if (!subscription->is_live && !visit_chunks(subscription, visitor))
            return false;
    }
    interest->distant_cursor = 0;
    return true;
}

void interest_free(interest *interest) {
    FOR_CHUNK_MAP (slot, &interest->subscriptions) {
        subscription *subscription = slot->value;
        array_free(&subscription->cells.versions);
        array_free(&subscription->summaries.versions);
    }
    chunk_map_free(&interest->subscriptions);
    array_free(&interest->live);
    array_free(&interest->distant);
}

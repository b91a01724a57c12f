#include "server/entity_feed.h"

#include "common/failure.h"
#include "common/point_math.h"

// In cells. A pose is sent in every update within NEAR_RANGE, in every second one within twice
// that, and otherwise in every third.
constexpr double NEAR_RANGE = 24;
constexpr double MAX_RANGE = 80;
constexpr double RANGE_STEP = 8; // also how far beyond the range a known entity is kept

enum { SCAN_INTERVAL_UPDATES = 10 };

constexpr uint32_t GONE = UINT32_MAX;

static void take_snapshot(entity_feed *feed, const karst_entity_info *info,
                          entity_snapshot *snapshot) {
    byte_buffer *entry = &feed->entries;
    byte_buffer_clear(entry);
    entity_entry_encode(entry, ENTITY_ENTRY_POSE, info);
    snapshot->feet = info->state.feet;
    snapshot->id = info->id;
    snapshot->revision = info->revision;
    snapshot->next_index = GONE;
    if (entry->failed || (entry->size == snapshot->entry_size &&
                          memcmp(entry->bytes, snapshot->entry, entry->size) == 0))
        return;
    memcpy(snapshot->entry, entry->bytes, entry->size);
    snapshot->entry_size = (uint8_t)entry->size;
    snapshot->changed_update = feed->update_count;
}

bool entity_feed_update(entity_feed *feed, karst_world *world, karst_error *error) {
    karst_entity_list list;
    if (!list_loaded_entities(world, &list, error))
        return false;
    if (!array_reserve(&feed->previous, list.count + 1) ||
        !array_reserve(&feed->added_indices, list.count + 1) ||
        !array_reserve(&feed->is_known, list.count + 1))
        return failure(error, KARST_ERROR_MEMORY, "no memory for the entities of clients");
    memset(feed->is_known.items, 0, list.count * sizeof(bool));
    const typeof(feed->current) previous = feed->current;
    feed->current = feed->previous;
    feed->previous = previous;
    feed->current.count = feed->added_indices.count = 0;
    feed->update_count++;
    size_t old_index = 0;
    for (size_t index = 0; index < list.count; index++) {
        karst_entity_info info;
        if (!karst_entity_describe(world, list.entities[index], &info) || !info.type)
            continue;
        while (old_index < previous.count && previous.items[old_index].id < info.id)
            old_index++;
        const uint32_t new_index = (uint32_t)feed->current.count++;
        entity_snapshot *snapshot = &feed->current.items[new_index];
        if (old_index < previous.count && previous.items[old_index].id == info.id) {
            previous.items[old_index].next_index = new_index;
            *snapshot = previous.items[old_index];
        } else {
            feed->added_indices.items[feed->added_indices.count++] = new_index;
            *snapshot = (entity_snapshot){};
        }
        take_snapshot(feed, &info, snapshot);
    }
    return true;
}

typedef struct recipient {
    entity_feed *feed;
    const karst_world *world;
    entity_subscription *subscription;
    karst_point centre;
    double range;
} recipient;

static double get_squared_distance(const recipient *recipient, uint32_t index) {
    const karst_point offset =
        point_subtract(recipient->feed->current.items[index].feet, recipient->centre);
    return point_dot_product(offset, offset);
}

static known_entity send_full_entry(const recipient *recipient, uint32_t index) {
    entity_feed *feed = recipient->feed;
    karst_entity_info info;
    karst_entity_describe(recipient->world, feed->current.items[index].id, &info);
    entity_entry_encode(&feed->entries, ENTITY_ENTRY_FULL, &info);
    return (known_entity){index, info.revision, feed->update_count};
}

static void send_changes(const recipient *recipient, known_entity *known) {
    entity_feed *feed = recipient->feed;
    const entity_snapshot *snapshot = &feed->current.items[known->index];
    const double squared =
        get_squared_distance(recipient, known->index) / (NEAR_RANGE * NEAR_RANGE);
    const uint32_t interval = squared <= 1 ? 1 : squared <= 4 ? 2 : 3;
    if (snapshot->revision != known->revision) {
        *known = send_full_entry(recipient, known->index);
    } else if (snapshot->changed_update > known->sent_update &&
               feed->update_count - known->sent_update >= interval) {
        byte_buffer_append(&feed->entries, snapshot->entry, snapshot->entry_size);
        known->sent_update = feed->update_count;
    }
}

static void update_known_entities(const recipient *recipient, bool is_congested) {
    entity_feed *feed = recipient->feed;
    entity_subscription *subscription = recipient->subscription;
    const double max_distance = recipient->range + RANGE_STEP;
    size_t kept_count = 0;
    for (size_t index = 0; index < subscription->known.count; index++) {
        known_entity known = subscription->known.items[index];
        const entity_snapshot *old = &feed->previous.items[known.index];
        known.index = old->next_index;
        if (known.index == GONE ||
            get_squared_distance(recipient, known.index) > max_distance * max_distance) {
            entity_entry_encode(&feed->entries, ENTITY_ENTRY_REMOVAL,
                                &(karst_entity_info){.id = old->id});
            continue;
        }
        if (!is_congested)
            send_changes(recipient, &known);
        subscription->known.items[kept_count++] = known;
    }
    subscription->known.count = kept_count;
}

static void add_if_in_range(const recipient *recipient, uint32_t index) {
    entity_subscription *subscription = recipient->subscription;
    if (get_squared_distance(recipient, index) <= recipient->range * recipient->range &&
        !recipient->feed->is_known.items[index] && subscription->known.count < MAX_KNOWN_ENTITIES &&
        array_reserve(&subscription->known, subscription->known.count + 1))
        subscription->known.items[subscription->known.count++] = send_full_entry(recipient, index);
}

static void mark_known_entities(const recipient *recipient, bool value) {
    const entity_subscription *subscription = recipient->subscription;
    for (size_t index = 0; index < subscription->known.count; index++)
        recipient->feed->is_known.items[subscription->known.items[index].index] = value;
}

// Adds the entities that have come into range, and adapts the range to their number.
static void scan_all_entities(const recipient *recipient) {
    entity_subscription *subscription = recipient->subscription;
    mark_known_entities(recipient, true);
    for (uint32_t index = 0; index < recipient->feed->current.count; index++)
        add_if_in_range(recipient, index);
    mark_known_entities(recipient, false);
    const size_t count = subscription->known.count;
    const int direction = (count == MAX_KNOWN_ENTITIES) - (count < MAX_KNOWN_ENTITIES / 2);
    subscription->range_reduction = clamp_double(
        subscription->range_reduction + direction * RANGE_STEP, 0, MAX_RANGE - RANGE_STEP);
    subscription->next_scan_update = recipient->feed->update_count + SCAN_INTERVAL_UPDATES;
}

void entity_feed_encode(entity_feed *feed, const karst_world *world,
                        entity_subscription *subscription, karst_point centre, bool is_congested) {
    const recipient recipient = {feed, world, subscription, centre,
                                 MAX_RANGE - subscription->range_reduction};
    byte_buffer_clear(&feed->entries);
    update_known_entities(&recipient, is_congested);
    if (is_congested)
        return;
    if (feed->update_count >= subscription->next_scan_update)
        scan_all_entities(&recipient);
    else
        for (size_t index = 0; index < feed->added_indices.count; index++)
            add_if_in_range(&recipient, feed->added_indices.items[index]);
}

void entity_feed_free(entity_feed *feed) {
    array_free(&feed->current);
    array_free(&feed->previous);
    array_free(&feed->added_indices);
    array_free(&feed->is_known);
    byte_buffer_free(&feed->entries);
}

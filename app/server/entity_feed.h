// Sends each client the entities near its player. An update encodes each pose once, and then costs
// a client only the entities that it knows and those that are new.
#pragma once

#include "net/entity_entry.h"
#include "shared/array.h"

enum { ENTITY_UPDATE_TICKS = 2, MAX_KNOWN_ENTITIES = 1024 };

typedef struct entity_snapshot {
    karst_point feet;
    karst_entity id;
    uint32_t revision;
    uint32_t changed_update; // when `entry` last changed
    uint32_t next_index;     // in the following update's array, or UINT32_MAX if it has gone
    uint8_t entry[MAX_ENTITY_POSE_ENTRY_SIZE], entry_size;
} entity_snapshot;

// The zero value is empty.
typedef struct entity_feed {
    ARRAY(entity_snapshot) current, previous; // the loaded entities, in order of id
    ARRAY(uint32_t) added_indices;            // of `current`: those that `previous` lacks
    ARRAY(bool) is_known;                     // by index of `current`; all false between calls
    uint32_t update_count;
    byte_buffer entries;
} entity_feed;

typedef struct known_entity {
    uint32_t index; // of the feed's `current`
    uint32_t revision, sent_update;
} known_entity;

// What one client has. The zero value has nothing.
typedef struct entity_subscription {
    ARRAY(known_entity) known;
    double range_reduction; // in cells; above 0 in a crowd
    uint32_t next_scan_update;
} entity_subscription;

// Starts an update. If it succeeds, entity_feed_encode must follow for every subscription.
[[nodiscard]] bool entity_feed_update(entity_feed *feed, karst_world *world, karst_error *error);

// Fills `feed->entries` for a client at `centre`. One that `is_congested` gets only removals.
void entity_feed_encode(entity_feed *feed, const karst_world *world,
                        entity_subscription *subscription, karst_point centre, bool is_congested);

void entity_feed_free(entity_feed *feed);

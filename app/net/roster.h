// The players on a server, with the interpolated poses of those nearby. A remote client and a
// hosting game each have one.
#pragma once

#include "net/protocol.h"
#include "shared/array.h"

typedef struct roster_member {
    player_id id; // the server's, and reused after a player leaves
    role role;
    char name[PLAYER_NAME_SIZE];
    bool is_self;
    bool has_pose; // the player is near enough to be seen, and is not `is_self`
    pose pose;
    karst_point velocity; // of `pose`, in cells per second

    struct pose_history *history; // private
} roster_member;

// The zero value is empty.
typedef struct roster {
    ARRAY(roster_member) members; // in ascending order of id
    player_id self_id;

    // Private.
    bool has_clock;
    double clock_offset; // the server's time minus the local one, at the lowest recent latency
    double updated_at;
} roster;

// Applies a RECORD_JOINED, RECORD_LEFT or RECORD_POSES that arrived at the local time `now`.
[[nodiscard]] bool roster_apply(roster *roster, const record *record, double now,
                                karst_error *error);

// Interpolates every pose for the local time `now`.
void roster_update(roster *roster, double now);

// Leaves `roster` zeroed.
void roster_free(roster *roster);

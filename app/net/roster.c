#include "net/roster.h"

#include "common/failure.h"
#include "common/point_math.h"

#include <stdlib.h>

enum { SAMPLE_COUNT = 8 };

// A pose is displayed late by its update interval plus this margin, in seconds.
constexpr double JITTER_MARGIN = 0.12;
constexpr double MAX_DELAY_SLEW = 0.3;     // in seconds per second
constexpr double CLOCK_DECAY = 0.02;       // per update that arrives late
constexpr double EXPIRY_SECONDS = 5;       // without an update
constexpr double MIN_TELEPORT_SPEED = 150; // in cells per second

typedef struct pose_sample {
    double time; // on the server's clock
    pose pose;
} pose_sample;

typedef struct pose_history {
    pose_sample samples[SAMPLE_COUNT]; // the newest is first
    int count;
    double delay, target_delay;
} pose_history;

// Returns the index of the first member whose id is at least `id`.
static size_t find_index(const roster *roster, player_id id) {
    size_t low = 0, high = roster->members.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (roster->members.items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static roster_member *find_member(const roster *roster, player_id id) {
    const size_t index = find_index(roster, id);
    return index < roster->members.count && roster->members.items[index].id == id
               ? &roster->members.items[index]
               : nullptr;
}

static bool add_member(roster *roster, const record *record, karst_error *error) {
    const player_id id = record->member.id;
    roster_member *member = find_member(roster, id);
    if (!member) {
        if (!array_reserve(&roster->members, roster->members.count + 1))
            return failure(error, KARST_ERROR_MEMORY, "no memory for the list of players");
        const size_t index = find_index(roster, id);
        member = &roster->members.items[index];
        memmove(member + 1, member, (roster->members.count++ - index) * sizeof *member);
        *member = (roster_member){.id = id, .is_self = id == roster->self_id};
    }
    member->role = record->member.role;
    memcpy(member->name, record->member.name, sizeof member->name);
    return true;
}

static void remove_member(roster *roster, player_id id) {
    roster_member *member = find_member(roster, id);
    if (!member)
        return;
    free(member->history);
    const roster_member *last = &roster->members.items[--roster->members.count];
    memmove(member, member + 1, (size_t)(last - member) * sizeof *member);
}

static void push_sample(pose_history *history, pose_sample sample) {
    history->count += history->count < SAMPLE_COUNT;
    memmove(history->samples + 1, history->samples, (SAMPLE_COUNT - 1) * sizeof sample);
    history->samples[0] = sample;
}

static void add_sample(roster_member *member, pose_sample sample, double interval) {
    if (!member->history && !(member->history = calloc(1, sizeof *member->history)))
        return;
    pose_history *history = member->history;
    const pose_sample newest = history->samples[0];
    if (history->count > 0 && sample.time <= newest.time)
        return;
    history->target_delay = interval + JITTER_MARGIN;
    if (history->count == 0)
        history->delay = history->target_delay;
    else if (sample.time - newest.time > 2.5 * interval) // no update was sent, so it was at rest
        push_sample(history, (pose_sample){sample.time - interval, newest.pose});
    push_sample(history, sample);
}

static bool apply_poses(roster *roster, const record *record, double now, karst_error *error) {
    const double time = (double)record->poses.tick / SERVER_TICKS_PER_SECOND;
    const double lead = time - now - roster->clock_offset;
    roster->clock_offset += !roster->has_clock || lead > 0 ? lead : lead * CLOCK_DECAY;
    roster->has_clock = true;
    wire wire = {.reader =
                     bytes_make_reader(record->poses.entries.data, record->poses.entries.size)};
    while (bytes_get_remaining(&wire.reader) > 0) {
        const uint64_t key =
            wire_code_unsigned(&wire, 0, ((UINT16_MAX + 1) << POSE_LEVEL_BITS) - 1);
        const int level = (int)(key % (1 << POSE_LEVEL_BITS));
        pose_sample sample = {.time = time};
        wire_code_pose(&wire, &sample.pose, record->poses.origin);
        if (!bytes_expect(&wire.reader, level <= MAX_POSE_LEVEL))
            return failure(error, KARST_ERROR_DATA, "a pose is malformed");
        roster_member *member = find_member(roster, (player_id)(key >> POSE_LEVEL_BITS));
        if (member && !member->is_self)
            add_sample(member, sample, (double)(1 << level) / SERVER_TICKS_PER_SECOND);
    }
    return true;
}

bool roster_apply(roster *roster, const record *record, double now, karst_error *error) {
    if (record->type == RECORD_POSES)
        return apply_poses(roster, record, now, error);
    if (record->type == RECORD_JOINED)
        return add_member(roster, record, error);
    remove_member(roster, record->member.id);
    return true;
}

static void interpolate_pose(roster_member *member, double time) {
    const pose_history *history = member->history;
    int index = 0;
    while (index + 1 < history->count && history->samples[index].time > time)
        index++;
    const pose_sample *from = &history->samples[index];
    member->pose = from->pose;
    member->velocity = (karst_point){};
    if (index == 0 || time < from->time)
        return;
    const pose_sample *to = from - 1;
    const double duration = to->time - from->time, fraction = (time - from->time) / duration;
    const karst_point velocity = point_add_scaled(
        (karst_point){}, point_subtract(to->pose.feet, from->pose.feet), 1 / duration);
    if (point_get_length(velocity) >= MIN_TELEPORT_SPEED)
        return;
    pose *pose = &member->pose;
    member->velocity = velocity;
    pose->feet = point_lerp(pose->feet, to->pose.feet, fraction);
    pose->yaw += remainder(to->pose.yaw - pose->yaw, 2 * M_PI) * fraction;
    pose->pitch += (to->pose.pitch - pose->pitch) * fraction;
    if (to->pose.brush.is_visible)
        pose->brush.centre = point_lerp(pose->brush.centre, to->pose.brush.centre, fraction);
}

void roster_update(roster *roster, double now) {
    const double max_change = (now - roster->updated_at) * MAX_DELAY_SLEW;
    const double time = now + roster->clock_offset;
    roster->updated_at = now;
    for (size_t index = 0; index < roster->members.count; index++) {
        roster_member *member = &roster->members.items[index];
        pose_history *history = member->history;
        if (history && time - history->samples[0].time > EXPIRY_SECONDS)
            history->count = 0;
        member->has_pose = history && history->count > 0;
        if (!member->has_pose)
            continue;
        history->delay +=
            clamp_double(history->target_delay - history->delay, -max_change, max_change);
        interpolate_pose(member, time - history->delay);
    }
}

void roster_free(roster *roster) {
    for (size_t index = 0; index < roster->members.count; index++)
        free(roster->members.items[index].history);
    array_free(&roster->members);
    *roster = (struct roster){};
}

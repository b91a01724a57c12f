// Sends poses at rates that fall with distance. It keeps no state for a pair of players: a pose is
// due at level n in every 2^n-th tick, and then goes to everybody within that level's range.
// They are sent when their recipient's acks are, so that one message carries both.
#include "common/point_math.h"
#include "server/state.h"

#include <stdlib.h>

enum { MIN_LEVEL = 1 };

// At a higher level, poses are too far apart to show at what rate their player sends moves.
enum { MAX_WATCHING_LEVEL = 2, WATCHED_TICKS = 2 * SERVER_TICKS_PER_SECOND };

// In a crowd, a recipient's ranges shrink until it gets about this many poses in a message.
enum { TARGET_POSE_COUNT = 24, MAX_POSE_COUNT = 96 };
constexpr float MIN_RANGE_SCALE = 1.0F / 64;

// In cells. The last is not scaled below a quarter, so that a crowd stays visible.
static const double level_ranges[MAX_POSE_LEVEL + 1] = {0, 32, 64, 128, 256, 512};
static_assert(512 <= MAX_POSE_DISTANCE);

static void encode_figure(peer *peer) {
    server *server = peer->server;
    const stance stance = waiting_get_stance(peer);
    figure *figure = &peer->figure;
    pose pose = {stance.body.feet,     stance.yaw,
                 stance.pitch,         stance.body.grounded,
                 stance.is_flying,     stance.body.swimming,
                 figure->is_crouching, server->tick < figure->editing_until,
                 figure->brush};
    pose.brush.centre = point_add_scaled(pose.feet, pose.brush.centre, 1);
    byte_buffer *encoded = &server->scratch;
    byte_buffer_clear(encoded);
    wire_code_pose(&(wire){.output = encoded}, &pose, (karst_cell){});
    if (encoded->failed || (encoded->size == figure->encoded_size &&
                            memcmp(encoded->bytes, figure->encoded, encoded->size) == 0))
        return;
    memcpy(figure->encoded, encoded->bytes, encoded->size);
    figure->encoded_size = (uint8_t)encoded->size;
    figure->changed_tick = server->tick;
}

static int compare_sources(const void *first, const void *second) {
    const pose_source *a = first, *b = second;
    return a->level != b->level ? b->level - a->level
                                : (a->feet.x > b->feet.x) - (a->feet.x < b->feet.x);
}

void poses_prepare(server *server) {
    server->pose_sources.count = 0;
    if ((server->tick % 2 != 0 && !server_is_crowded(server)) ||
        !array_reserve(&server->pose_sources, server->peers.count))
        return;
    FOR_PEERS (peer, server) {
        if (peer->info.is_headless)
            continue;
        const uint32_t phase =
            (server->tick & ~1U) + ((uint32_t)peer->info.player->id << MIN_LEVEL);
        encode_figure(peer);
        server->pose_sources.items[server->pose_sources.count++] = (pose_source){
            peer->info.player->body.feet, peer, __builtin_ctz(phase | 1 << MAX_POSE_LEVEL),
            server->tick - peer->figure.changed_tick};
    }
    if (server->pose_sources.count > 1)
        qsort(server->pose_sources.items, server->pose_sources.count, sizeof(pose_source),
              compare_sources);
}

// Returns the index of the first source that does not sort before one at `level` and `x`.
static size_t find_source(const server *server, int level, double x) {
    const pose_source key = {.feet.x = x, .level = level};
    size_t low = 0, high = server->pose_sources.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_sources(&server->pose_sources.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void adapt_range_scale(figure *figure, int pose_count) {
    if (pose_count > TARGET_POSE_COUNT)
        figure->range_scale = fmaxf(figure->range_scale * 0.81F, MIN_RANGE_SCALE);
    else if (pose_count < TARGET_POSE_COUNT)
        figure->range_scale = fminf(figure->range_scale * 1.08F, 1);
}

// Appends the entry of `source` for `recipient`, if one is due. `ranges` is indexed by level.
static bool append_entry(wire *entries, const peer *recipient, const pose_source *source,
                         const double ranges[]) {
    const karst_point offset = point_subtract(source->feet, recipient->info.player->body.feet);
    const double squared_distance = point_dot_product(offset, offset);
    if (squared_distance > ranges[source->level] * ranges[source->level] ||
        source->peer == recipient)
        return false;
    unsigned level = MIN_LEVEL;
    while (squared_distance > ranges[level] * ranges[level])
        level++;
    if (level <= MAX_WATCHING_LEVEL)
        source->peer->figure.watched_until = recipient->server->tick + WATCHED_TICKS;
    if (source->idle_ticks >= 2U << level && source->level < MAX_POSE_LEVEL)
        return false;
    const figure *figure = &source->peer->figure;
    wire_code_unsigned(entries, (uint64_t)source->peer->info.player->id << POSE_LEVEL_BITS | level,
                       0);
    byte_buffer_append(entries->output, figure->encoded, figure->encoded_size);
    return true;
}

// The highest level comes first, so MAX_POSE_COUNT omits frequent poses before rare ones.
karst_bytes poses_encode(peer *peer) {
    server *server = peer->server;
    if (server->pose_sources.count == 0)
        return (karst_bytes){};
    double ranges[MAX_POSE_LEVEL + 1];
    for (int level = 0; level <= MAX_POSE_LEVEL; level++)
        ranges[level] = level_ranges[level] *
                        fmax(peer->figure.range_scale, level == MAX_POSE_LEVEL ? 0.25 : 0);
    const karst_point feet = peer->info.player->body.feet;
    const pose_source *end = server->pose_sources.items + server->pose_sources.count;
    wire entries = {.output = &server->scratch};
    byte_buffer_clear(entries.output);
    int count = 0;
    for (int level = MAX_POSE_LEVEL; level >= MIN_LEVEL; level--)
        for (const pose_source *source =
                 server->pose_sources.items + find_source(server, level, feet.x - ranges[level]);
             source < end && source->level == level && source->feet.x <= feet.x + ranges[level] &&
             count < MAX_POSE_COUNT;
             source++)
            count += append_entry(&entries, peer, source, ranges);
    adapt_range_scale(&peer->figure, count);
    server->metrics.pose_count += (uint64_t)count;
    byte_buffer_clear(&server->pose_record);
    if (count > 0 && !entries.output->failed)
        record_encode(&server->pose_record,
                      &(record){RECORD_POSES, .poses = {server->tick, cell_from_point(feet),
                                                        byte_buffer_get_bytes(entries.output)}});
    return server->pose_record.failed ? (karst_bytes){}
                                      : byte_buffer_get_bytes(&server->pose_record);
}

#include "bots.h"

#include "base/coords.h"
#include "bench.h"
#include "net/uplink.h"
#include "net/websocket.h"
#include "platform/sleep.h"
#include "sim/command_codec.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOVES_PER_TICK = 3,
    EDIT_INTERVAL_TICKS = BOT_EDIT_INTERVAL_SECONDS * SERVER_TICKS_PER_SECOND,
    GROUP_COUNT = 10, // the groups send at different times within a tick, as real clients do
    MAX_JOINING_COUNT = 32,
    JOIN_TIMEOUT_SECONDS = 60,
    MAX_ACK_MILLISECONDS = 10'000,
};

typedef struct bot {
    uplink uplink;
    karst_point start, feet;
    karst_point previous_feet; // at its last jump
    double heading, detour;    // in radians; it walks in the direction of their sum
    bool has_joined, has_placed;
    karst_cell placed_cell;
    uint64_t sequence;       // of the last command
    uint64_t timed_sequence; // of the move that was sent at `timed_at`, or 0
    double timed_at;
} bot;

struct bots {
    bots_desc desc;
    transport *transport;
    int connected_count, joined_count;
    int64_t step;   // each is one tick of one group
    double step_at; // when the next one is due
    bots_stats stats;
    int ack_histogram[MAX_ACK_MILLISECONDS + 1];
    bot items[];
};

static void send_command(bot *bot, command command) {
    uint8_t bytes[COMMAND_MAX_ENCODED_SIZE];
    channel_send(&bot->uplink.channel,
                 &(record){RECORD_COMMAND, .bytes = {bytes, command_encode(&command, bytes)}});
    bot->sequence++;
}

static void handle_ack(bots *self, bot *bot, const record *record) {
    bot->feet = record->ack.motion.feet;
    if (!bot->has_joined) {
        send_command(bot, (command){COMMAND_SET_CREATIVE, .enabled = true});
        send_command(bot, (command){COMMAND_TELEPORT, .position = bot->start});
        bot->feet = bot->start;
        bot->has_joined = true;
        self->joined_count++;
    }
    if (bot->timed_sequence && record->ack.sequence >= bot->timed_sequence) {
        const double milliseconds = ceil(1000 * (get_monotonic_seconds() - bot->timed_at));
        self->ack_histogram[(int)fmin(milliseconds, MAX_ACK_MILLISECONDS)]++;
        bot->timed_sequence = 0;
    }
}

static bool read_records(bots *self, bot *bot) {
    for (record input; uplink_read(&bot->uplink, &input);)
        if (input.type == RECORD_WELCOME)
            channel_send(&bot->uplink.channel,
                         &(record){RECORD_VIEW, .view = {1, {.distance = BOT_VIEW_DISTANCE}}});
        else if (input.type == RECORD_ACK)
            handle_ack(self, bot, &input);
        else if (input.type == RECORD_RESULT)
            self->stats.rejected_count++;
    return bot->uplink.state != UPLINK_CLOSED ||
           bench_fail("%s: %s", bot->uplink.desc.name, bot->uplink.error.message);
}

// Alternately places a block above and behind `bot`, and digs it.
static void send_edit(bot *bot) {
    if (bot->has_placed) {
        send_command(bot, (command){COMMAND_BREAK_BLOCK, .cell = bot->placed_cell});
    } else {
        bot->placed_cell =
            point_to_cell((karst_point){bot->feet.x - 2 * cos(bot->heading), bot->feet.y + 3,
                                        bot->feet.z - 2 * sin(bot->heading)});
        send_command(bot,
                     (command){COMMAND_PLACE_BLOCK,
                               .placement = {bot->placed_cell, KARST_FACE_TOP, KARST_FACE_NORTH}});
    }
    bot->has_placed = !bot->has_placed;
}

// A bot that an obstacle has stopped tries another direction until its next jump.
static void update_detour(bot *bot) {
    const bool is_blocked =
        hypot(bot->feet.x - bot->previous_feet.x, bot->feet.z - bot->previous_feet.z) < 1;
    bot->detour = is_blocked ? bot->detour + GOLDEN_ANGLE : 0;
    bot->previous_feet = bot->feet;
}

// As a game does, it sends an edit at once, and moves less often while it is throttled.
static void play_tick(bots *self, bot *bot) {
    const int64_t phase = self->step / GROUP_COUNT + (bot - self->items);
    const bool jumps = phase % SERVER_TICKS_PER_SECOND == 0;
    if (jumps)
        update_detour(bot);
    bot->heading += self->desc.walks_in_circles ? 0.03 : 0;
    const double angle = bot->heading + bot->detour;
    for (int count = 0; count < MOVES_PER_TICK; count++)
        send_command(
            bot, (command){COMMAND_MOVE, .controls = {{cos(angle), 0, sin(angle)}, .jump = jumps}});
    if (!bot->timed_sequence) {
        bot->timed_sequence = bot->sequence;
        bot->timed_at = get_monotonic_seconds();
    }
    if (phase % EDIT_INTERVAL_TICKS == 0) {
        send_edit(bot);
        self->stats.edit_count++;
    } else if (bot->uplink.is_throttled && phase % 2 != 0) {
        return;
    }
    uplink_flush(&bot->uplink);
}

// Each poll examines every socket, so there is only one in a step.
static bool poll_bots(bots *self) {
    sleep_seconds(fmax(self->step_at - get_monotonic_seconds(), 0));
    for (; self->step_at <= get_monotonic_seconds(); self->step++) {
        self->step_at += 1.0 / SERVER_TICKS_PER_SECOND / GROUP_COUNT;
        for (int64_t index = self->step % GROUP_COUNT; index < self->connected_count;
             index += GROUP_COUNT) {
            if (self->joined_count == self->desc.count)
                play_tick(self, &self->items[index]);
            else
                uplink_flush(&self->items[index].uplink);
        }
    }
    transport_poll(self->transport, 0);
    for (int index = 0; index < self->connected_count; index++)
        if (!read_records(self, &self->items[index]))
            return false;
    return true;
}

// The starting positions form a Fermat spiral.
static bool initialize_bot(bots *self, int index, karst_point spawn, karst_error *error) {
    bot *bot = &self->items[index];
    const double distance = self->desc.radius * sqrt((index + 0.5) / self->desc.count);
    bot->heading = index * GOLDEN_ANGLE;
    bot->start = (karst_point){spawn.x + distance * cos(bot->heading), spawn.y + 256,
                               spawn.z + distance * sin(bot->heading)};
    uplink_desc *desc = &bot->uplink.desc;
    *desc = (uplink_desc){self->transport, websocket_connect, self->desc.invite};
    snprintf(desc->name, sizeof desc->name, "bot%d", index);
    karst_hit hit;
    if (!karst_raycast(self->desc.world, &(karst_ray){bot->start, {0, -1, 0}, 512}, &hit, error))
        return false;
    bot->start.y -= hit.kind == KARST_HIT_NOTHING ? 0 : hit.distance - 1;
    return identity_generate(&desc->identity, error);
}

static bool join_bots(bots *self) {
    karst_error error;
    karst_point spawn;
    bool ok = karst_world_spawn(self->desc.world, &spawn, &error) &&
              websocket_open_client(&self->transport, &error);
    for (int index = 0; ok && index < self->desc.count; index++)
        ok = initialize_bot(self, index, spawn, &error);
    if (!ok)
        return bench_fail("%s", error.message);
    self->transport->handlers = uplink_get_handlers();
    self->step_at = get_monotonic_seconds();
    const double deadline = self->step_at + JOIN_TIMEOUT_SECONDS;
    while (self->joined_count < self->desc.count) {
        while (self->connected_count < self->desc.count &&
               self->connected_count < self->joined_count + MAX_JOINING_COUNT)
            if (!uplink_connect(&self->items[self->connected_count++].uplink, &error))
                return bench_fail("%s", error.message);
        if (!poll_bots(self))
            return false;
        if (get_monotonic_seconds() > deadline)
            return bench_fail("%d of %d bots joined in %d s", self->joined_count, self->desc.count,
                              JOIN_TIMEOUT_SECONDS);
    }
    return true;
}

bots *bots_open(const bots_desc *desc) {
    bots *self = bench_allocate(sizeof *self + (size_t)desc->count * sizeof(bot));
    self->desc = *desc;
    if (join_bots(self))
        return self;
    bots_close(self);
    return nullptr;
}

void bots_close(bots *self) {
    if (!self)
        return;
    transport_destroy(self->transport);
    for (int index = 0; index < self->connected_count; index++)
        uplink_free(&self->items[index].uplink);
    free(self);
}

static double get_mean_received_bytes(const bots *self) {
    double sum = 0;
    for (int index = 0; index < self->desc.count; index++)
        sum += (double)self->items[index].uplink.channel.connection->received_bytes;
    return sum / self->desc.count;
}

// Returns the 99th percentile, or NAN if nothing was acknowledged.
static double compute_ack_seconds(const bots *self) {
    int total = 0, milliseconds = 0;
    for (int index = 0; index <= MAX_ACK_MILLISECONDS; index++)
        total += self->ack_histogram[index];
    for (int count = self->ack_histogram[0]; count < 0.99 * total;)
        count += self->ack_histogram[++milliseconds];
    return total ? milliseconds / 1000.0 : NAN;
}

bool bots_run(bots *self, double seconds, bots_stats *stats) {
    const double started_at = get_monotonic_seconds();
    const double initial_bytes = get_mean_received_bytes(self);
    self->stats = (bots_stats){};
    memset(self->ack_histogram, 0, sizeof self->ack_histogram);
    while (get_monotonic_seconds() < started_at + seconds)
        if (!poll_bots(self))
            return false;
    *stats = self->stats;
    stats->seconds = get_monotonic_seconds() - started_at;
    stats->received_bytes = get_mean_received_bytes(self) - initial_bytes;
    stats->ack_seconds = compute_ack_seconds(self);
    return true;
}

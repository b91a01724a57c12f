#include "minetest_bots.h"

#include "base/coords.h"
#include "bench.h"
#include "minetest.h"
#include "minetest_connection.h"
#include "platform/clock.h"
#include "platform/program/entropy.h"
#include "platform/sleep.h"

#include <signal.h>
#include <stdlib.h>

enum { PROTOCOL_VERSION = 41, MAP_FORMAT_VERSION = 29, FORMSPEC_VERSION = 6 };
enum { GAME_CHANNEL, LOGIN_CHANNEL, MAP_CHANNEL };

enum client_command {
    CLIENT_INIT = 0x02,
    CLIENT_REQUEST_DEFINITIONS = 0x11,
    CLIENT_POSITION = 0x23,
    CLIENT_CONFIRM_BLOCKS = 0x24,
    CLIENT_INTERACT = 0x39,
    CLIENT_READY = 0x43,
    CLIENT_REGISTER = 0x50,
};

enum server_command {
    SERVER_HELLO = 0x02,
    SERVER_ACCEPT = 0x03,
    SERVER_DENY = 0x0a,
    SERVER_BLOCK = 0x20,
    SERVER_MOVE_PLAYER = 0x34,
    SERVER_ANNOUNCE_MEDIA = 0x3c,
};

enum interaction { START_DIGGING = 0, FINISH_DIGGING = 2, PLACE_NODE = 3 };

enum {
    TICKS_PER_SECOND = 10,
    WALK_SPEED = 4,
    SPAWN_HEIGHT = 30,
    MAP_BLOCK_SIZE = 16,
    MAX_UNCONFIRMED_BLOCKS = 64, // the server sends at most 40 ahead
    QUIET_SECONDS = 3,
    JOIN_TIMEOUT_SECONDS = 120,
};

constexpr double POLL_SECONDS = 0.005;

typedef struct bot {
    minetest_connection connection;
    bool has_hello, has_joined, has_placed;
    double heading, distance; // from the spawn
    int3 edited_node;
    int unconfirmed_count;
    minetest_packet unconfirmed_positions;
} bot;

struct minetest_bots {
    int count, joined_count;
    bool is_walking;
    int64_t tick;
    double tick_at, last_block_at;
    int edit_count, block_count;
    bot items[];
};

// ---- Encoding ----

static minetest_packet begin_command(enum client_command type) {
    minetest_packet command = {};
    minetest_append(&command, type, 2);
    return command;
}

static void append_string(minetest_packet *command, const void *bytes, size_t size) {
    minetest_append(command, (int64_t)size, 2);
    minetest_append_bytes(command, bytes, size);
}

static void append_node(minetest_packet *command, int3 node) {
    minetest_append(command, node.x, 2);
    minetest_append(command, node.y, 2);
    minetest_append(command, node.z, 2);
}

static int3 read_node(byte_reader *command) {
    const int x = (int16_t)minetest_read(command, 2), y = (int16_t)minetest_read(command, 2);
    return (int3){x, y, (int16_t)minetest_read(command, 2)};
}

static karst_point make_outward_vector(const bot *bot, double length, double y) {
    return (karst_point){length * cos(bot->heading), y, length * sin(bot->heading)};
}

// The unit is a thousandth of a node.
static void append_vector(minetest_packet *command, karst_point vector) {
    minetest_append(command, lround(1000 * vector.x), 4);
    minetest_append(command, lround(1000 * vector.y), 4);
    minetest_append(command, lround(1000 * vector.z), 4);
}

static void append_pose(minetest_packet *command, const bot *bot, bool is_walking) {
    enum { FORWARD_KEY = 1, FIELD_OF_VIEW = 146 }; // the default 104° of a 16:9 window, in rad/80
    append_vector(command, make_outward_vector(bot, bot->distance, SPAWN_HEIGHT));
    append_vector(command, make_outward_vector(bot, is_walking ? WALK_SPEED : 0, 0));
    minetest_append(command, 0,
                    4); // the pitch, and then the yaw from +z, in hundredths of a degree
    minetest_append(command, lround(100 * fmod(bot->heading * 180 / M_PI + 270, 360)), 4);
    minetest_append(command, is_walking ? FORWARD_KEY : 0, 4);
    minetest_append(command, FIELD_OF_VIEW, 1);
    minetest_append(command, BOT_VIEW_DISTANCE / MAP_BLOCK_SIZE, 1);
}

// ---- Logging in ----

static void send_init(bot *bot, int index) {
    const bench_text name = bench_format("bot%d", index);
    minetest_packet command = begin_command(CLIENT_INIT);
    minetest_append(&command, MAP_FORMAT_VERSION, 1);
    minetest_append(&command, 0, 2); // no compression; then the range of protocol versions
    minetest_append(&command, PROTOCOL_VERSION, 2);
    minetest_append(&command, PROTOCOL_VERSION, 2);
    append_string(&command, name.text, strlen(name.text));
    minetest_send_unreliably(&bot->connection, LOGIN_CHANNEL, &command);
}

// A new name only registers an SRP salt and verifier. No bot logs in twice, so both are random.
static bool send_registration(bot *bot) {
    struct {
        uint8_t salt[16], verifier[240];
    } account;
    if (!get_random_bytes(&account, sizeof account))
        return bench_fail("the system has no source of random numbers");
    minetest_packet command = begin_command(CLIENT_REGISTER);
    append_string(&command, account.salt, sizeof account.salt);
    append_string(&command, account.verifier, sizeof account.verifier);
    minetest_append(&command, false, 1); // whether the password is empty
    return minetest_send_reliably(&bot->connection, LOGIN_CHANNEL, &command);
}

static bool request_definitions(bot *bot) {
    const minetest_packet command = begin_command(CLIENT_REQUEST_DEFINITIONS);
    return minetest_send_reliably(&bot->connection, LOGIN_CHANNEL, &command);
}

// It requests no media, as a client does whose cache has them.
static bool send_ready(bot *bot) {
    static const char version[] = "5.6.1";
    minetest_packet command = begin_command(CLIENT_READY);
    minetest_append_bytes(&command, (uint8_t[]){5, 6, 1, 0}, 4);
    append_string(&command, version, strlen(version));
    minetest_append(&command, FORMSPEC_VERSION, 2);
    return minetest_send_reliably(&bot->connection, LOGIN_CHANNEL, &command);
}

// ---- Playing ----

static void confirm_blocks(bot *bot) {
    minetest_packet *positions = &bot->unconfirmed_positions;
    minetest_packet command = begin_command(CLIENT_CONFIRM_BLOCKS);
    minetest_append(&command, bot->unconfirmed_count, 1);
    minetest_append_bytes(&command, positions->bytes, positions->size);
    if (minetest_send_reliably(&bot->connection, MAP_CHANNEL, &command))
        positions->size = bot->unconfirmed_count = 0;
}

static void handle_block(minetest_bots *self, bot *bot, int3 position) {
    self->block_count++;
    self->last_block_at = get_monotonic_seconds();
    if (bot->unconfirmed_count == MAX_UNCONFIRMED_BLOCKS)
        return;
    bot->unconfirmed_count++;
    append_node(&bot->unconfirmed_positions, position);
}

static bool handle_command(minetest_bots *self, bot *bot, byte_reader *command) {
    switch (minetest_read(command, 2)) {
    case SERVER_HELLO:
        bot->has_hello = true;
        return send_registration(bot);
    case SERVER_ACCEPT:
        return request_definitions(bot);
    case SERVER_ANNOUNCE_MEDIA:
        return send_ready(bot);
    case SERVER_DENY:
        return bench_fail("Minetest refused a bot, with code %d", (int)minetest_read(command, 1));
    case SERVER_MOVE_PLAYER:
        self->joined_count += !bot->has_joined;
        return bot->has_joined = true;
    case SERVER_BLOCK:
        handle_block(self, bot, read_node(command));
        return true;
    default:
        return true;
    }
}

static void send_interaction(bot *bot, enum interaction interaction) {
    enum { TARGET_SIZE = 14, TARGET_IS_NODE = 1 };
    minetest_packet command = begin_command(CLIENT_INTERACT);
    minetest_append(&command, interaction, 1);
    minetest_append(&command, 0, 2); // the hotbar's index
    minetest_append(&command, TARGET_SIZE, 4);
    minetest_append(&command, TARGET_IS_NODE, 2);
    append_node(&command, bot->edited_node);
    append_node(&command, int3_add(bot->edited_node, (int3){0, 1, 0}));
    append_pose(&command, bot, true);
    minetest_send_reliably(&bot->connection, GAME_CHANNEL, &command);
}

// Alternately places a node above and ahead of `bot`, and digs it once it is as far behind.
static void send_edit(bot *bot) {
    if (bot->has_placed) {
        send_interaction(bot, FINISH_DIGGING);
    } else {
        const double distance = bot->distance + WALK_SPEED * BOT_EDIT_INTERVAL_SECONDS / 2.0;
        bot->edited_node = point_to_cell(make_outward_vector(bot, distance, SPAWN_HEIGHT + 3));
        send_interaction(bot, PLACE_NODE);
        send_interaction(bot, START_DIGGING);
    }
    bot->has_placed = !bot->has_placed;
}

static void play_tick(minetest_bots *self, int index) {
    bot *bot = &self->items[index];
    const int64_t phase = self->tick + index;
    minetest_retransmit(&bot->connection);
    if (bot->connection.peer_id && !bot->has_hello && phase % TICKS_PER_SECOND == 0)
        send_init(bot, index);
    if (!bot->has_joined)
        return;
    bot->distance += self->is_walking ? (double)WALK_SPEED / TICKS_PER_SECOND : 0;
    minetest_packet command = begin_command(CLIENT_POSITION);
    append_pose(&command, bot, self->is_walking);
    minetest_send_unreliably(&bot->connection, GAME_CHANNEL, &command);
    if (self->is_walking && phase % (BOT_EDIT_INTERVAL_SECONDS * TICKS_PER_SECOND) == 0) {
        send_edit(bot);
        self->edit_count++;
    }
}

static bool poll_bots(minetest_bots *self) {
    sleep_seconds(POLL_SECONDS);
    const bool is_tick_due = get_monotonic_seconds() >= self->tick_at;
    self->tick += is_tick_due;
    self->tick_at += is_tick_due ? 1.0 / TICKS_PER_SECOND : 0;
    for (int index = 0; index < self->count; index++) {
        bot *bot = &self->items[index];
        for (byte_reader command; minetest_receive(&bot->connection, &command);)
            if (!handle_command(self, bot, &command))
                return false;
        if (bot->unconfirmed_count > 0)
            confirm_blocks(bot);
        if (is_tick_due)
            play_tick(self, index);
    }
    return true;
}

// ---- The public calls ----

bool minetest_bots_start_server(process *server) {
    const bench_text settings = bench_format("max_users = 1000\n"
                                             "creative_mode = true\n"
                                             "enable_damage = false\n"
                                             "default_privs = interact,fly,fast\n"
                                             "static_spawnpoint = (0,%d,0)",
                                             SPAWN_HEIGHT);
    char line[16];
    return minetest_start(server, &(minetest_desc){"minetest_bots.lua", settings.text}) &&
           (fgets(line, sizeof line, server->output) || bench_fail("Minetest did not start"));
}

process_usage minetest_bots_stop_server(process *server, int *accepted_count) {
    char line[32];
    const bool has_count =
        server->id && kill(server->id, SIGTERM) == 0 && fgets(line, sizeof line, server->output);
    *accepted_count = has_count ? (int)strtol(line, nullptr, 10) : 0;
    return process_finish(server);
}

static bool join_bots(minetest_bots *self, int count) {
    for (; self->count < count; self->count++) {
        self->items[self->count].heading = self->count * GOLDEN_ANGLE;
        if (!minetest_connect(&self->items[self->count].connection, minetest_get_port()))
            return false;
    }
    self->tick_at = get_monotonic_seconds();
    const double deadline = self->tick_at + JOIN_TIMEOUT_SECONDS;
    while (self->joined_count < count) {
        if (!poll_bots(self))
            return false;
        if (get_monotonic_seconds() > deadline)
            return bench_fail("%d of %d bots joined Minetest in %d s", self->joined_count, count,
                              JOIN_TIMEOUT_SECONDS);
    }
    return true;
}

minetest_bots *minetest_bots_open(int count) {
    minetest_bots *self = bench_allocate(sizeof *self + (size_t)count * sizeof(bot));
    if (join_bots(self, count))
        return self;
    minetest_bots_close(self);
    return nullptr;
}

void minetest_bots_close(minetest_bots *self) {
    for (int index = 0; self && index < self->count; index++)
        minetest_disconnect(&self->items[index].connection);
    free(self);
}

static double get_mean_received_bytes(const minetest_bots *self) {
    double sum = 0;
    for (int index = 0; index < self->count; index++)
        sum += (double)self->items[index].connection.received_bytes;
    return sum / self->count;
}

// An overloaded server may send some bots none.
static bool check_block_count(const minetest_bots *self) {
    return self->block_count > 0 || bench_fail("Minetest sent no map block");
}

bool minetest_bots_run(minetest_bots *self, double seconds, bots_stats *stats) {
    const double started_at = get_monotonic_seconds();
    const double initial_bytes = get_mean_received_bytes(self);
    self->is_walking = true;
    self->edit_count = 0;
    while (get_monotonic_seconds() < started_at + seconds)
        if (!poll_bots(self))
            return false;
    *stats = (bots_stats){.seconds = get_monotonic_seconds() - started_at,
                          .received_bytes = get_mean_received_bytes(self) - initial_bytes,
                          .edit_count = self->edit_count};
    return check_block_count(self);
}

bool minetest_bots_wait_for_view(minetest_bots *self, double *bytes) {
    self->is_walking = false;
    self->last_block_at = get_monotonic_seconds();
    while (get_monotonic_seconds() < self->last_block_at + QUIET_SECONDS)
        if (!poll_bots(self))
            return false;
    *bytes = get_mean_received_bytes(self);
    return check_block_count(self);
}

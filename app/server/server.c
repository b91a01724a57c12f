// Opens and closes a server, and runs its polls and ticks.
#include "common/failure.h"
#include "common/point_math.h"
#include "common/printable_text.h"
#include "platform/program/entropy.h"
#include "platform/program/process_memory.h"
#include "platform/sleep.h"
#include "server/state.h"
#include "sim/mod_event.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_CATCH_UP_TICKS = 60,    // of the simulation; after a longer stall it skips the rest
    HOST_TICK_TOLERANCE = 12,   // by which a game's own ticks may lag
    MAX_QUEUED_BYTES = 1 << 20, // beyond it, a connection gets no poses or effects
    BULK_BYTES = 16 << 10,      // beyond it, a connection needs several polls to send its queue
    EVENT_RANGE = 24,           // in cells
    MAX_DEFERRED_MOVES = 600,
    MIN_MAPPED_BYTES = 192 << 10,
    MAX_FREE_HEAP_BYTES = 64 << 20,
    MAX_CLOSING_POLLS = 50,
};

static const uint64_t SIM_TICKS_PER_TICK =
    (uint64_t)(1 / TICK_SECONDS / SERVER_TICKS_PER_SECOND + 0.5);

constexpr double LOGIN_TIMEOUT_SECONDS = 10;

// The time in one tick for encoding chunks. A game's share comes out of a frame.
constexpr double STREAMING_SECONDS = 0.015;
constexpr double HOST_STREAMING_SECONDS = 0.004;

// A poll costs time for every connection, however few have input. So polls are this far apart for
// each one: input then accumulates until the tick, unless a client needs prompt replies.
constexpr double POLL_SECONDS_PER_PEER = 4e-3;
constexpr double PROMPT_POLL_SECONDS_PER_PEER = 5e-6;
constexpr double PROMPT_SECONDS = 0.1;
constexpr double MIN_SLEEP_SECONDS = 1e-4; // the system would overshoot a shorter one

static void report_error(const server *server, const karst_error *error) {
    if (server->hooks.report_error)
        server->hooks.report_error(server->hooks.context, error);
}

static void forward_effect(server *server, const sim_event *event) {
    record record = {RECORD_EFFECT, .effect = event->effect};
    FOR_PEERS (peer, server) {
        const player *player = peer->info.player;
        if ((event->author == AUTHOR_HOST || event->author == player->id) && peer->has_view &&
            !peer->info.is_headless && peer_get_unconfirmed_size(peer) < MAX_QUEUED_BYTES &&
            sim_effect_reaches(&event->effect, player->body.feet))
            peer_send(peer, &record);
    }
}

// Others hear and see a nearby block being placed, broken or used.
static void handle_sim_event(void *context, const sim_event *event) {
    server *server = context;
    if (event->type == SIM_EVENT_EFFECT) {
        forward_effect(server, event);
        return;
    }
    if (event->type == SIM_EVENT_ERROR && !server->host)
        report_error(server, &event->error);
    if (server->host && event->author == server->host->info.player->id)
        server->host->figure.editing_until = server->tick + EDITING_TICKS;
    if (event->type > SIM_EVENT_BLOCK_USED || event->is_further_cell)
        return;
    record record = {RECORD_EVENT,
                     .event = {.type = event->type, .cell = cell_from_point(event->position)}};
    snprintf(record.event.block_name, sizeof record.event.block_name, "%s",
             block_get_native_name(server->world, event->block));
    FOR_PEERS (peer, server) {
        const karst_point offset = point_subtract(peer->info.player->body.feet, event->position);
        const double range = EVENT_RANGE * peer->figure.range_scale;
        if (point_dot_product(offset, offset) <= range * range && peer->has_view &&
            !peer->info.is_headless && peer->info.player->id != event->author)
            peer_send(peer, &record);
    }
}

static server_limits apply_defaults(server_limits limits) {
    return (server_limits){limits.max_clients ? limits.max_clients : 1024,
                           limits.max_edit_chunks ? limits.max_edit_chunks : 8192,
                           limits.max_reach ? limits.max_reach : 2048,
                           limits.max_view ? limits.max_view : KARST_MAX_VIEW,
                           limits.max_edit_seconds > 0 ? limits.max_edit_seconds : 30,
                           limits.timeout_seconds > 0 ? limits.timeout_seconds : 30,
                           limits.hash_seconds > 0 ? limits.hash_seconds : 2};
}

static bool encode_definitions(server *server, karst_error *error) {
    encoded_definition *full = &server->full_definition, *compact = &server->compact_definition;
    if (!karst_definition_encode(server->world, &full->bytes, error) ||
        !karst_definition_encode_compact(server->world, &compact->bytes, error))
        return false;
    full->hash = definition_compute_hash(full->bytes);
    compact->hash = definition_compute_hash(compact->bytes);
    server->defined_type_count = karst_block_type_count(server->world);
    return true;
}

sim *server_get_sim(const server *server) { return server->sim; }

bool server_open(server **opened, const server_desc *desc, karst_error *error) {
    server *server = calloc(1, sizeof *server);
    if (!server) {
        transport_destroy(desc->transport);
        return failure(error, KARST_ERROR_MEMORY, "no memory for the server");
    }
    // A player's undo history is mostly untouched pages, which cost no memory in their own mapping.
    if (!desc->host_name)
        allocator_set_thresholds(MIN_MAPPED_BYTES, MAX_FREE_HEAP_BYTES);
    server->sim = desc->sim;
    server->world = sim_get_world(desc->sim);
    server->transport = desc->transport;
    server->transport->handlers = peers_get_handlers(server);
    server->fingerprint = desc->fingerprint;
    server->hooks = desc->hooks;
    server->limits = apply_defaults(desc->limits);
    server->clock = desc->clock;
    server->sim_listener = (sim_listener){handle_sim_event, .context = server};
    sim_set_served(server->sim, true);
    sim_add_listener(server->sim, &server->sim_listener);
    if (!((get_random_bytes(&server->epoch, sizeof server->epoch) ||
           failure(error, KARST_ERROR_FILE, "the system has no source of random numbers")) &&
          encode_definitions(server, error) &&
          chunk_log_open(&server->chunks, server->world, server->limits.hash_seconds, error) &&
          karst_world_add_listener(server->world, streaming_get_listener(server), error) &&
          (!desc->host_name || session_begin_for_host(server, desc->host_name, error)))) {
        server_close(server);
        return false;
    }
    server->now = server->start_time = clock_get_seconds(server->clock);
    server->sim_tick_count = sim_get_tick_count(server->sim);
    *opened = server;
    return true;
}

static void drop_every_peer(server *server) {
    while (peers_pop_ready(server)) {
    }
    for (size_t index = 0; index < server->peers.count; index++)
        peer_drop(server->peers.items[index], SERVER_CLOSED_REASON);
    peers_remove_dropped(server);
}

void server_close(server *server) {
    if (!server)
        return;
    sim_set_served(server->sim, false);
    sim_remove_listener(server->sim, &server->sim_listener);
    karst_world_remove_listener(server->world, streaming_get_listener(server));
    drop_every_peer(server);
    server->host = nullptr;
    for (int count = 0; count < MAX_CLOSING_POLLS && server->peers.count > 0; count++) {
        transport_poll(server->transport, 0.01);
        drop_every_peer(server);
    }
    transport_destroy(server->transport);
    for (size_t index = 0; index < server->peers.count; index++)
        server->peers.items[index]->channel.connection = nullptr;
    drop_every_peer(server);
    array_free(&server->peers);
    array_free(&server->pose_sources);
    byte_buffer_free(&server->scratch);
    byte_buffer_free(&server->pose_record);
    entity_feed_free(&server->entities);
    roster_free(&server->host_roster);
    chunk_log_free(&server->chunks);
    karst_bytes_free(server->full_definition.bytes);
    karst_bytes_free(server->compact_definition.bytes);
    free(server);
}

// ---- Ticks ----

static double get_tick_time(const server *server, uint32_t tick) {
    return server->start_time + (double)tick / SERVER_TICKS_PER_SECOND;
}

static bool is_tick_due(const server *server) {
    return server->now >= get_tick_time(server, server->tick + 1);
}

static bool is_anybody_playing(const server *server) {
    FOR_PEERS (peer, server)
        if (!peer->info.is_headless)
            return true;
    return false;
}

// Unless somebody is playing, water is deferred, so that a script gets the results of a file.
static void advance_sim(server *server, uint64_t tick_count) {
    const bool defers_water = !is_anybody_playing(server);
    const uint64_t current = sim_get_tick_count(server->sim);
    const uint64_t tolerance = server->host ? HOST_TICK_TOLERANCE : 0;
    server->sim_tick_count += tick_count < MAX_CATCH_UP_TICKS ? tick_count : MAX_CATCH_UP_TICKS;
    if (server->sim_tick_count < current)
        server->sim_tick_count = current;
    for (uint64_t next = current + 1; next + tolerance <= server->sim_tick_count; next++)
        if (server->is_yielding)
            sim_advance_clock(server->sim);
        else
            (void)sim_execute(
                server->sim,
                &(command){COMMAND_TICK, .catching_up = defers_water ||
                                                        next + tolerance < server->sim_tick_count},
                nullptr);
}

// Starts the latest tick that is due, so that the moves that have arrived are within their rate.
// Odd and even ticks keep alternating, since each carries the updates of some clients.
static void begin_tick(server *server) {
    const double elapsed = server->now - get_tick_time(server, server->tick);
    uint32_t count = (uint32_t)fmax(elapsed * SERVER_TICKS_PER_SECOND, 1);
    count -= count % 2 == 0;
    server->tick += count;
    server->metrics.tick_count += count;
    server->metrics.late_tick_count += count - 1;
    advance_sim(server, (uint64_t)count * SIM_TICKS_PER_TICK);
    chunk_log_run_tick(&server->chunks, server->now);
    for (size_t index = 0; index < server->peers.count; index++) {
        peer *peer = server->peers.items[index];
        if (!peer->info.player && !peer->is_waiting &&
            server->now - peer->opened_at > LOGIN_TIMEOUT_SECONDS)
            peer_drop(peer, "the login timed out");
        if ((peer->is_waiting || peer == server->executing) &&
            peer->deferred_move_count < MAX_DEFERRED_MOVES)
            peer->deferred_move_count += count * (uint32_t)SIM_TICKS_PER_TICK;
        if (channel_get_backlog(&peer->channel) > 0)
            peer_mark_ready(peer);
    }
}

static double get_streaming_seconds(const server *server) {
    return server->host ? HOST_STREAMING_SECONDS : STREAMING_SECONDS;
}

static void send_replies(peer *peer, double deadline) {
    streaming_send_chunks(peer, deadline);
    peer_send_interface(peer);
    streaming_send_ack(peer);
}

static void update_host(server *server) {
    record record;
    size_t size;
    if (record_decode(poses_encode(server->host), SIZE_MAX, &record, &size, nullptr) && size > 0)
        (void)roster_apply(&server->host_roster, &record, server->now, nullptr);
}

static void send_entities(server *server) {
    entity_feed *feed = &server->entities;
    karst_error error;
    if (server->is_yielding || server->tick % ENTITY_UPDATE_TICKS != 0 ||
        (feed->current.count == 0 && karst_entities_count(server->world).loaded == 0))
        return;
    if (!entity_feed_update(feed, server->world, &error)) {
        report_error(server, &error);
        return;
    }
    FOR_PEERS (peer, server) {
        if (peer == server->host || peer->info.is_headless || !peer->has_view)
            continue;
        const karst_point feet = peer->info.player->body.feet;
        entity_feed_encode(feed, server->world, &peer->entities, feet,
                           peer_get_unconfirmed_size(peer) > MAX_QUEUED_BYTES);
        if (feed->entries.failed) {
            byte_buffer_free(&feed->entries);
            peer_drop(peer, "the server has no memory for entities");
        } else if (feed->entries.size > 0) {
            peer_send(peer,
                      &(record){RECORD_ENTITIES, .poses = {server->tick, cell_from_point(feet),
                                                           byte_buffer_get_bytes(&feed->entries)}});
        }
    }
}

static void send_updates(server *server) {
    double remaining_seconds = get_streaming_seconds(server);
    const bool is_clock_stopped = sim_is_clock_stopped(server->sim);
    const bool is_crowded = server_is_crowded(server);
    poses_prepare(server);
    send_entities(server);
    const size_t first = server->first_streamed_peer;
    for (size_t index = 0; index < server->peers.count; index++) {
        peer *peer = server->peers.items[(first + index) % server->peers.count];
        if (peer == server->host)
            update_host(server);
        if (!peer->info.player || peer->is_dropped || peer == server->host ||
            (is_crowded && !peer_is_update_due(peer) && !peer->has_new_state))
            continue;
        const double start = clock_get_seconds(server->clock);
        send_replies(peer, start + remaining_seconds);
        if (remaining_seconds > 0) // the next tick starts with the first peer that had no time
            server->first_streamed_peer = (first + index + 1) % server->peers.count;
        remaining_seconds -= clock_get_seconds(server->clock) - start;
        if (server->now >= peer->next_clock_time) { // this is also the heartbeat
            peer->next_clock_time = server->now + 1;
            const bool is_throttled = is_crowded && server->tick >= peer->figure.watched_until;
            peer_send(peer, &(record){RECORD_CLOCK, .clock = {sim_get_hour(server->sim),
                                                              is_clock_stopped, is_throttled}});
        }
        const bool gets_poses = peer_is_update_due(peer) && peer->has_view &&
                                !peer->info.is_headless &&
                                peer->channel.connection->queued_bytes <= MAX_QUEUED_BYTES;
        if (peer->channel.outbox.size + peer->channel.connection->queued_bytes > BULK_BYTES)
            server->prompt_until = server->now + PROMPT_SECONDS;
        peer_flush(peer, gets_poses ? poses_encode(peer) : (karst_bytes){});
    }
}

// Counts the time since `server->now`, and advances that.
static void count_busy_time(server *server) {
    const double now = clock_get_seconds(server->clock);
    server->metrics.busy_seconds += now - server->now;
    server->tick_busy_seconds += now - server->now;
    server->now = now;
}

static void end_tick(server *server) {
    send_updates(server);
    count_busy_time(server);
    server_metrics *metrics = &server->metrics;
    int bucket = 0;
    while (bucket + 1 < TICK_BUCKET_COUNT && server->tick_busy_seconds >= (1 << bucket) / 4000.0)
        bucket++;
    metrics->tick_buckets[bucket]++;
    metrics->max_tick_seconds = fmax(metrics->max_tick_seconds, server->tick_busy_seconds);
    metrics->late_tick_count += is_tick_due(server);
    server->tick_busy_seconds = 0;
}

// ---- Polls ----

// This time counts as the client's own. Once that is exhausted, the replies wait for the tick.
static void reply_at_once(peer *peer) {
    server *server = peer->server;
    server->prompt_until = server->now + PROMPT_SECONDS;
    if (peer->time_budget.debt > TIME_BURST_SECONDS)
        return;
    const double start = clock_get_seconds(server->clock);
    send_replies(peer, start + get_streaming_seconds(server));
    peer_flush(peer, (karst_bytes){});
    peer->time_budget.debt += clock_get_seconds(server->clock) - start;
}

// A yield may call this again, so each peer leaves the list before it executes.
static void execute_ready_peers(server *server, bool stops_at_tick) {
    for (peer *peer; (peer = peers_pop_ready(server));) {
        execute_inbox(peer);
        if (peer->info.player && !peer->is_dropped && peer != server->executing &&
            (peer->info.is_headless || !peer->has_synced_nearby))
            reply_at_once(peer);
        if (stops_at_tick &&
            clock_get_seconds(server->clock) >= get_tick_time(server, server->tick + 1))
            return;
    }
}

static void wait_for_input(server *server, double timeout_seconds) {
    const double now = clock_get_seconds(server->clock);
    const double until_tick = get_tick_time(server, server->tick + 1) - now;
    const double wait = server->first_ready ? 0 : clamp_double(until_tick, 0, timeout_seconds);
    const double delay = clamp_double(server->next_poll_time - now, 0, wait);
    if (delay >= MIN_SLEEP_SECONDS)
        sleep_seconds(delay);
    transport_poll(server->transport, wait - delay);
}

// The updates of a tick are only queued, so the poll that sends them follows at once.
static void schedule_poll(server *server, bool has_ticked) {
    const double seconds_per_peer =
        server->now < server->prompt_until ? PROMPT_POLL_SECONDS_PER_PEER : POLL_SECONDS_PER_PEER;
    server->next_poll_time =
        server->now + (has_ticked ? 0 : (double)server->peers.count * seconds_per_peer);
}

void server_poll(server *server, double timeout_seconds) {
    wait_for_input(server, timeout_seconds);
    server->now = clock_get_seconds(server->clock);
    const bool ticks = is_tick_due(server);
    if (ticks)
        begin_tick(server);
    execute_ready_peers(server, true);
    if (ticks) {
        karst_error error;
        if (!server->host && !karst_world_update(server->world, &error))
            report_error(server, &error);
        if (server->needs_brush_flush && !sim_flush_brush_ops(server->sim, &error))
            report_error(server, &error);
        server->needs_brush_flush = false;
        peers_remove_dropped(server);
        end_tick(server);
    }
    count_busy_time(server);
    schedule_poll(server, ticks);
    roster_update(&server->host_roster, server->now);
}

void server_yield(server *server) {
    if (server->is_yielding ||
        clock_get_seconds(server->clock) < get_tick_time(server, server->tick + 1))
        return;
    server->is_yielding = true;
    sim_suspend_mods(server->sim);
    if (server->executing)
        count_busy_time(server);
    transport_poll(server->transport, 0);
    server->now = clock_get_seconds(server->clock);
    begin_tick(server);
    execute_ready_peers(server, false);
    end_tick(server);
    transport_poll(server->transport, 0);
    sim_resume_mods(server->sim);
    server->is_yielding = false;
}

// ---- Other calls ----

void server_send_chat(server *server, const char *sender, const char *text) {
    record record = {RECORD_CHAT, .chat = {}};
    snprintf(record.chat.sender, sizeof record.chat.sender, "%s", sender);
    snprintf(record.chat.text, sizeof record.chat.text, "%s", text);
    replace_unprintable_characters(record.chat.sender);
    replace_unprintable_characters(record.chat.text);
    peers_broadcast(server, &record);
    if (server->hooks.chat)
        server->hooks.chat(server->hooks.context, &record.chat);
}

const roster *server_get_roster(const server *server) { return &server->host_roster; }

void server_set_host_pose(server *server, const brush_pose *brush, bool is_crouching) {
    figure *figure = &server->host->figure;
    figure->is_crouching = is_crouching;
    figure->brush = *brush;
    figure->brush.centre = point_subtract(brush->centre, server->host->info.player->body.feet);
}

server_metrics server_get_metrics(const server *server) {
    server_metrics metrics = server->metrics;
    metrics.edited_chunk_count = server->chunks.chunks.count;
    metrics.cached_bytes = server->chunks.cached_bytes;
    return metrics;
}

// Opens, polls and closes a remote client, and reconnects it.
#include "common/failure.h"
#include "common/point_math.h"
#include "remote/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The time in one poll for applying chunks, while playing and otherwise.
constexpr double FRAME_READ_SECONDS = 0.003;
constexpr double LOADING_READ_SECONDS = 0.03;

// Applying a patch waits for pending brush operations, so input is deferred for up to this time.
constexpr double MAX_DEFERRAL_SECONDS = 0.15;

constexpr double MIN_RECONNECT_SECONDS = 0.25;
constexpr double MAX_RECONNECT_SECONDS = 5;
constexpr double CLOSE_TIMEOUT_SECONDS = 2;
constexpr double BLOCKING_POLL_SECONDS = 0.05;
constexpr double IDLE_POLL_SECONDS = 0.01;

static bool receive_poses(void *context, const record *record, karst_error *error) {
    remote *remote = context;
    return roster_apply(&remote->roster, record, clock_get_seconds(remote->desc.clock), error);
}

bool remote_open(remote **opened, const remote_desc *desc, karst_error *error) {
    remote *remote = calloc(1, sizeof *remote);
    if (!remote) {
        transport_destroy(desc->transport);
        return failure(error, KARST_ERROR_MEMORY, "no memory for the connection");
    }
    remote->desc = *desc;
    remote->desc.name = nullptr;
    remote->desc.cache_directory =
        desc->cache_directory ? heap_copy_string(nullptr, desc->cache_directory) : nullptr;
    desc->transport->handlers = uplink_get_handlers();
    uplink_desc *link = &remote->uplink.desc;
    *link = (uplink_desc){desc->transport,
                          desc->connect,
                          desc->invite,
                          desc->identity,
                          .is_headless = desc->is_headless,
                          .clock = desc->clock,
                          .receive_poses = receive_poses,
                          .context = remote};
    const size_t length = strlen(desc->name);
    snprintf(link->name, sizeof link->name, "%s", desc->name);
    if (!((length > 0 && length < sizeof link->name) ||
          failure(error, KARST_ERROR_ARGUMENT, "a name has 1 to %zu bytes, not %zu",
                  sizeof link->name - 1, length)) ||
        !uplink_connect(&remote->uplink, error)) {
        remote_close(remote);
        return false;
    }
    *opened = remote;
    return true;
}

static void disconnect_gracefully(remote *remote) {
    const double deadline = clock_get_seconds(remote->desc.clock) + CLOSE_TIMEOUT_SECONDS;
    remote->desc.chat = nullptr;
    remote->desc.reply = nullptr;
    prediction_send_pose(remote);
    remote->has_urgent_output = true;
    while (remote->uplink.state == UPLINK_OPEN && remote->pending.count > 0 &&
           clock_get_seconds(remote->desc.clock) < deadline)
        remote_poll(remote, IDLE_POLL_SECONDS);
    if (remote->uplink.state == UPLINK_OPEN)
        uplink_close(&remote->uplink, &(karst_error){KARST_ERROR_FILE, "the player has left"});
    while (remote->uplink.channel.connection && clock_get_seconds(remote->desc.clock) < deadline)
        transport_poll(remote->desc.transport, IDLE_POLL_SECONDS);
}

void remote_close(remote *remote) {
    if (!remote)
        return;
    disconnect_gracefully(remote);
    transport_destroy(remote->desc.transport);
    if (remote->sim)
        sim_flush_brush_ops(remote->sim, nullptr);
    sim_close(remote->sim);
    replica_close(&remote->replica);
    uplink_free(&remote->uplink);
    roster_free(&remote->roster);
    array_free(&remote->pending);
    byte_buffer_free(&remote->pending_bytes);
    byte_buffer_free(&remote->server_state);
    byte_buffer_free(&remote->unsent_patch);
    heap_free((void *)remote->desc.cache_directory);
    free(remote);
}

// ---- Polling ----

static void schedule_reconnection(remote *remote) {
    remote->reconnect_delay =
        fmin(fmax(2 * remote->reconnect_delay, MIN_RECONNECT_SECONDS), MAX_RECONNECT_SECONDS);
    remote->reconnect_at = remote->polled_at + remote->reconnect_delay;
}

static void handle_disconnection(remote *remote) {
    remote_info *info = &remote->info;
    if (!remote->is_waiting_to_reconnect) {
        const bool reconnects =
            remote->uplink.may_reconnect && remote->has_been_ready && !remote->desc.is_headless;
        info->state = reconnects ? REMOTE_RECONNECTING : REMOTE_CLOSED;
        info->error = remote->uplink.error;
        info->is_synchronized = false;
        remote->is_waiting_to_reconnect = true;
        remote->phase = PHASE_LOGIN;
        remote->has_ack = remote->has_nearby_chunks = false;
        schedule_reconnection(remote);
    }
    if (info->state == REMOTE_CLOSED || remote->polled_at < remote->reconnect_at)
        return;
    remote->is_waiting_to_reconnect = !uplink_connect(&remote->uplink, &info->error);
    if (remote->is_waiting_to_reconnect)
        schedule_reconnection(remote);
}

static void update_state(remote *remote) {
    if (remote->uplink.state == UPLINK_CLOSED) {
        handle_disconnection(remote);
    } else if (remote->info.state != REMOTE_READY && remote->has_ack && remote->has_nearby_chunks) {
        remote->info.state = REMOTE_READY;
        remote->info.reconnection_count += remote->has_been_ready;
        remote->has_been_ready = true;
        remote->reconnect_delay = 0;
    }
}

static void read_input(remote *remote) {
    const size_t backlog = channel_get_backlog(&remote->uplink.channel);
    if (remote->is_waiting_to_reconnect || backlog == 0 || !remote->sim ||
        !sim_has_pending_brush_ops(remote->sim))
        remote->deferred_since = remote->polled_at;
    else if (remote->uplink.state == UPLINK_OPEN &&
             remote->polled_at - remote->deferred_since < MAX_DEFERRAL_SECONDS)
        return;
    else
        sim_flush_brush_ops(remote->sim, nullptr); // the ack corrects a prediction that fails
    if (remote->is_waiting_to_reconnect)
        return;
    remote->deferred_since = remote->polled_at;
    const bool is_playing = remote->has_been_ready && !remote->desc.is_headless;
    const uint64_t consumed_size = remote->uplink.channel.consumed_size;
    receiver_read_records(remote, clock_get_seconds(remote->desc.clock) +
                                      (is_playing ? FRAME_READ_SECONDS : LOADING_READ_SECONDS));
    remote->info.received_bytes += remote->uplink.channel.consumed_size - consumed_size;
}

static void flush_output(remote *remote) {
    const double now = clock_get_seconds(remote->desc.clock);
    const double interval_ticks = remote->uplink.is_throttled ? 1.9 : 0.9;
    receiver_send_requests(remote);
    if (!remote->has_urgent_output && !uplink_is_receipt_due(&remote->uplink) &&
        now - remote->flushed_at < interval_ticks / SERVER_TICKS_PER_SECOND)
        return;
    prediction_send_pose(remote);
    uplink_flush(&remote->uplink);
    remote->flushed_at = now;
    remote->has_urgent_output = false;
}

void remote_poll(remote *remote, double timeout_seconds) {
    flush_output(remote);
    const bool has_unread_input = remote->uplink.record_size && remote->uplink.state == UPLINK_OPEN;
    transport_poll(remote->desc.transport, has_unread_input ? 0 : timeout_seconds);
    remote->polled_at = clock_get_seconds(remote->desc.clock);
    remote->direct_check.chunk_count = 0;
    remote->replica.stale_sectors.has_rejected = false;
    read_input(remote);
    update_state(remote);
    flush_output(remote);
    roster_update(&remote->roster, remote->polled_at);
    if (remote->sim) {
        const double elapsed = remote->is_clock_stopped ? 0 : remote->polled_at - remote->clock_at;
        sim_set_hour(remote->sim, fmod(remote->clock_hour + 24 * elapsed / DAY_SECONDS, 24));
    }
}

void remote_keep_alive(remote *remote) {
    const double now = clock_get_seconds(remote->desc.clock);
    if (now - remote->flushed_at < 1)
        return;
    remote->flushed_at = now;
    uplink_flush(&remote->uplink);
    transport_poll(remote->desc.transport, 0);
}

// ---- Other calls ----

remote_info remote_describe(const remote *remote) {
    remote_info info = remote->info;
    info.pending_count = remote->pending.count;
    info.chunk_count = remote->replica.chunks.count;
    info.hash_count = remote->replica.hash_count;
    info.mismatch_count = remote->replica.mismatch_count;
    return info;
}

sim *remote_get_sim(const remote *remote) { return remote->has_been_ready ? remote->sim : nullptr; }

karst_world *remote_get_world(const remote *remote) {
    return remote->has_been_ready ? remote->replica.world : nullptr;
}

player *remote_get_player(const remote *remote) {
    return remote->has_been_ready ? remote->player : nullptr;
}

const roster *remote_get_roster(const remote *remote) { return &remote->roster; }

void remote_set_view(remote *remote, view view) {
    remote->desc.view = view;
    receiver_send_view(remote);
}

void remote_set_brush(remote *remote, const brush_pose *brush) { remote->brush = *brush; }

static bool copy_text(char *destination, size_t capacity, const char *text, const char *subject,
                      karst_error *error) {
    return (size_t)snprintf(destination, capacity, "%s", text) < capacity ||
           failure(error, KARST_ERROR_LIMIT, "%s has at most %zu bytes", subject, capacity - 1);
}

bool remote_send_chat(remote *remote, const char *text, karst_error *error) {
    record record = {RECORD_SAY, .chat = {}};
    if (!prediction_check_ready(remote, error) ||
        !copy_text(record.chat.text, sizeof record.chat.text, text, "a chat message", error))
        return false;
    prediction_send(remote, &record);
    return true;
}

bool remote_send_request(remote *remote, const char *name, karst_bytes argument, uint64_t *request,
                         karst_error *error) {
    record record = {RECORD_REQUEST, .request = {.argument = argument}};
    if (argument.size > MAX_ARGUMENT_SIZE)
        return failure(error, KARST_ERROR_LIMIT, "a request's argument has at most %d bytes",
                       MAX_ARGUMENT_SIZE);
    if (!prediction_check_ready(remote, error) ||
        !copy_text(record.request.name, sizeof record.request.name, name, "a request's name",
                   error))
        return false;
    prediction_send(remote, &record);
    *request = remote_get_last_sequence(remote);
    return true;
}

// ---- Blocking calls ----

static bool poll_once(remote *remote, karst_error *error) {
    if (remote->info.state == REMOTE_CLOSED)
        return prediction_check_ready(remote, error);
    if (remote->desc.should_continue && !remote->desc.should_continue(remote->desc.context))
        return failure(error, KARST_ERROR_CANCELLED, "cancelled");
    remote_poll(remote, BLOCKING_POLL_SECONDS);
    return true;
}

static bool poll_until(remote *remote, bool (*is_done)(const struct remote *remote),
                       karst_error *error) {
    remote->has_urgent_output = true;
    while (!is_done(remote))
        if (!poll_once(remote, error))
            return false;
    return true;
}

static bool is_synchronized(const remote *remote) {
    return remote->info.state == REMOTE_READY && remote->info.is_synchronized;
}

static bool is_acknowledged(const remote *remote) { return remote->pending.count == 0; }

bool remote_synchronize(remote *remote, karst_error *error) {
    receiver_send_view(remote);
    return poll_until(remote, is_synchronized, error);
}

static int32_t add_margin(int32_t coordinate, double margin) {
    return (int32_t)clamp_double(coordinate + margin, -KARST_MAX_XZ, KARST_MAX_XZ);
}

// A call fails at its first stale chunk. The margin doubles, so that a large one needs few
// attempts.
bool remote_fetch_rejected(remote *remote, int attempt, karst_error *error) {
    stale_sectors *stale = &remote->replica.stale_sectors;
    if (!stale->has_rejected)
        return false;
    stale->has_rejected = false;
    const double margin = attempt < 2 ? 0 : ldexp(1 << SECTOR_SHIFT, attempt - 2);
    const karst_cell low = stale->rejected_box.low, high = stale->rejected_box.high;
    const karst_box box = {{add_margin(low.x, -margin), low.y, add_margin(low.z, -margin)},
                           {add_margin(high.x, margin), high.y, add_margin(high.z, margin)}};
    while (!stale_sectors_request(stale, box))
        if (!prediction_check_ready(remote, error) || !poll_once(remote, error))
            return false;
    return true;
}

bool remote_commit(remote *remote, karst_error *error) {
    if (!remote->desc.is_headless) // a game has shown the earlier ones
        remote->rejection.status = KARST_OK;
    if (is_acknowledged(remote) &&
        clock_get_seconds(remote->desc.clock) - remote->polled_at >= IDLE_POLL_SECONDS)
        remote_poll(remote, 0);
    if (!poll_until(remote, is_acknowledged, error))
        return false;
    const karst_error *rejection = &remote->rejection;
    const bool ok =
        !rejection->status || failure(error, rejection->status, "%s", rejection->message);
    remote->rejection.status = KARST_OK;
    return ok;
}

bool remote_execute(remote *remote, command *command, karst_error *error) {
    if (!prediction_check_ready(remote, error))
        return false;
    command->author = remote->player->id;
    return sim_execute(remote->sim, command, error) && remote_commit(remote, error);
}

bool remote_save(remote *remote, karst_error *error) {
    if (!remote_commit(remote, error) || !prediction_check_ready(remote, error))
        return false;
    prediction_send(remote, &(record){.type = RECORD_SAVE});
    return remote_commit(remote, error);
}

bool remote_request(remote *remote, const char *name, karst_bytes argument, byte_buffer *reply,
                    karst_error *error) {
    remote->awaited_reply = reply;
    const bool ok = remote_send_request(remote, name, argument, &remote->awaited_request, error) &&
                    remote_commit(remote, error);
    remote->awaited_reply = nullptr;
    remote->awaited_request = 0;
    return ok;
}

// Sends each client the changes of the world, and the results of its records.
#include "common/point_math.h"
#include "server/state.h"
#include "sim/player_record.h"

#include <math.h>
#include <stdlib.h>

// A chunk is sent only while the client has fewer bytes than this to read.
enum { DISTANT_WINDOW = 256 << 10, NEARBY_WINDOW = 512 << 10, HEADLESS_WINDOW = 4 << 20 };

enum { MAX_UNSENT_CHUNKS = 1 << 20 }; // of one client's edits

enum { ANNOUNCEMENT_BATCH_COUNT = 1024 }; // of sectors

// For this time, a game gets the cells of a distant sector that it has requested or edited.
constexpr double PIN_SECONDS = 60;

// Summaries are sent in passes, which are further apart when they carry more.
constexpr double MIN_DISTANT_SECONDS = 3;
constexpr double MAX_DISTANT_SECONDS = 30;
constexpr double DISTANT_BYTES_PER_SECOND = 1000;

#define NO_MEMORY_REASON "the server has no memory for this client's view"

static void pin_sector(void *context, void *sector) {
    peer *peer = context;
    if (!interest_pin(&peer->interest, sector,
                      peer->info.is_headless ? INFINITY : peer->server->now + PIN_SECONDS))
        peer_drop(peer, NO_MEMORY_REASON);
}

void streaming_subscribe(peer *peer, karst_box box) {
    chunk_map_visit_sectors(&peer->server->chunks.sectors, box, pin_sector, peer);
}

static void queue_edited_chunk(peer *peer, logged_chunk *chunk) {
    pin_sector(peer, chunk->sector);
    if (peer->edited_chunks.count < MAX_UNSENT_CHUNKS &&
        array_reserve(&peer->edited_chunks, peer->edited_chunks.count + 1))
        peer->edited_chunks.items[peer->edited_chunks.count++] = chunk;
    else
        peer_drop(peer, "the client edits faster than it reads");
}

static void handle_change(void *context, const karst_change *change) {
    server *server = context;
    logged_chunk *chunk = chunk_log_add_change(&server->chunks, change);
    if (!chunk) {
        FOR_PEERS (peer, server)
            if (peer != server->host)
                peer_drop(peer, "the server has run out of memory");
    } else if (server->executing) {
        queue_edited_chunk(server->executing, chunk);
    }
    if (server->executing && !change->last)
        server_yield(server);
}

karst_listener streaming_get_listener(server *server) {
    return (karst_listener){handle_change, server};
}

void streaming_set_known_version(peer *peer, chunk_position position, uint32_t version) {
    const logged_chunk *chunk = chunk_map_find(&peer->server->chunks.chunks, position);
    uint32_t *known_version = chunk ? interest_get_version(&peer->interest, chunk) : nullptr;
    if (known_version)
        *known_version = version;
    else if (chunk)
        peer_drop(peer, NO_MEMORY_REASON);
    else
        peer_send(peer, &(record){RECORD_RESET, .chunk = {.position = position}});
}

typedef struct transfer {
    peer *peer;
    uint64_t window;
    double deadline;
} transfer;

static bool is_window_open(const transfer *transfer) {
    return peer_get_unconfirmed_size(transfer->peer) <= transfer->window;
}

// Reading the world would commit pending brush operations, and so change the log.
static bool is_world_readable(const server *server) {
    return !server->host || !sim_has_pending_brush_ops(server->sim);
}

static bool prepare_encoding(const transfer *transfer) {
    server *server = transfer->peer->server;
    if (clock_get_seconds(server->clock) > transfer->deadline)
        return false;
    const bool is_readable = is_world_readable(server);
    server->needs_brush_flush |= !is_readable;
    return is_readable;
}

// A chunk that cannot be read is reported, and skipped until it changes.
static void report_unreadable(const server *server, const karst_error *error) {
    if (server->hooks.report_error)
        server->hooks.report_error(server->hooks.context, error);
}

// While the listener of an edit yields, a snapshot may already hold the cells of the next version.
// That version's patch then changes nothing, but a hash would differ.
static bool send_cells(void *context, logged_chunk *chunk, uint32_t known_version) {
    const transfer *transfer = context;
    server *server = transfer->peer->server;
    if (!is_window_open(transfer) ||
        !(chunk_log_is_cached(chunk, known_version) || prepare_encoding(transfer)))
        return false;
    const bool may_hash = !server->is_yielding && is_world_readable(server);
    record update;
    karst_error error;
    if (!chunk_log_make_update(&server->chunks, chunk, known_version, may_hash, &update, &error)) {
        report_unreadable(server, &error);
        return true;
    }
    peer_send(transfer->peer, &update);
    ++*(update.chunk.is_snapshot ? &server->metrics.snapshot_count : &server->metrics.patch_count);
    server->metrics.hash_count += update.chunk.has_hash;
    return true;
}

static bool send_summary(void *context, logged_chunk *chunk, int level) {
    const transfer *transfer = context;
    server *server = transfer->peer->server;
    if (!is_window_open(transfer) || !prepare_encoding(transfer))
        return false;
    record summary = {.type = RECORD_SUMMARY};
    karst_error error;
    if (chunk_log_make_summary(&server->chunks, chunk, level, &summary.bytes, &error))
        peer_send(transfer->peer, &summary);
    else
        report_unreadable(server, &error);
    return true;
}

static void send_sector(void *context, const sector *sector, bool is_current) {
    const transfer *transfer = context;
    peer_send(transfer->peer, &(record){RECORD_SECTOR, .sector = {sector->position, is_current}});
}

static void send_edited_chunks(transfer *transfer) {
    peer *peer = transfer->peer;
    for (; peer->edited_chunks.count > 0; peer->edited_chunks.count--) {
        logged_chunk *chunk = peer->edited_chunks.items[peer->edited_chunks.count - 1];
        uint32_t *version = interest_get_version(&peer->interest, chunk);
        if (!version ||
            (*version != chunk_get_version(chunk) && !send_cells(transfer, chunk, *version)))
            return;
        *version = chunk_get_version(chunk);
    }
}

static void report_synced(peer *peer, bool *has_reported, bool is_complete) {
    if (!*has_reported)
        peer_send(peer, &(record){RECORD_SYNCED, .synced = {peer->view_serial, is_complete}});
    *has_reported = true;
}

// They precede the chunks and the inventory that name them. Returns whether all have been sent.
static bool send_block_types(peer *peer) {
    karst_world *world = peer->server->world;
    karst_error error;
    while (peer->block_type_count < karst_block_type_count(world) && !peer->is_dropped &&
           peer_get_unconfirmed_size(peer) <= HEADLESS_WINDOW) {
        record type = {.type = RECORD_BLOCK_TYPE};
        if (karst_block_type_encode(world, peer->block_type_count++, &type.bytes, &error))
            peer_send(peer, &type);
        else
            peer_drop(peer, error.message);
        karst_bytes_free(type.bytes);
    }
    return peer->block_type_count == karst_block_type_count(world);
}

static void send_summaries(transfer *transfer, const interest_visitor *visitor) {
    peer *peer = transfer->peer;
    if (!peer->info.is_headless)
        transfer->window = DISTANT_WINDOW;
    const size_t start = peer->channel.outbox.size;
    const bool is_complete = interest_visit_distant(&peer->interest, visitor);
    peer->distant_size += peer->channel.outbox.size - start;
    if (!is_complete)
        return;
    report_synced(peer, &peer->has_synced_all, true);
    peer->next_distant_time =
        peer->server->now + clamp_double((double)peer->distant_size / DISTANT_BYTES_PER_SECOND,
                                         MIN_DISTANT_SECONDS, MAX_DISTANT_SECONDS);
    peer->distant_size = 0;
}

static void send_view(transfer *transfer) {
    peer *peer = transfer->peer;
    server *server = peer->server;
    interest *interest = &peer->interest;
    const interest_visitor visitor = {send_cells, send_summary, send_sector, transfer};
    const chunk_position old_centre = interest->centre;
    if (!interest_update(interest, &server->chunks, cell_from_point(peer->info.player->body.feet),
                         server->now, &visitor)) {
        peer_drop(peer, NO_MEMORY_REASON);
        return;
    }
    if (interest->centre.x != old_centre.x || interest->centre.z != old_centre.z)
        peer->next_distant_time = 0; // some summaries may now be too coarse
    bool is_announced = false;
    while (!is_announced && is_window_open(transfer))
        is_announced =
            interest_announce(interest, &server->chunks, ANNOUNCEMENT_BATCH_COUNT, &visitor);
    if (!is_announced || !interest_visit_live(interest, &visitor))
        return;
    // The ack that lets a client play must not queue behind summaries.
    const bool is_joining = !peer->has_synced_nearby && interest->distant.count > 0;
    report_synced(peer, &peer->has_synced_nearby, false);
    if (!is_joining && (!peer->has_synced_all || server->now >= peer->next_distant_time))
        send_summaries(transfer, &visitor);
}

// During a yield, the world's progress callback belongs to the edit.
void streaming_send_chunks(peer *peer, double deadline) {
    karst_world *world = peer->server->world;
    transfer transfer = {peer, peer->info.is_headless ? HEADLESS_WINDOW : NEARBY_WINDOW, deadline};
    if (!peer->has_view || !send_block_types(peer))
        return;
    const karst_progress progress = karst_world_set_progress(world, (karst_progress){});
    send_edited_chunks(&transfer);
    send_view(&transfer);
    karst_world_set_progress(world, progress);
}

static void send_changed_state(peer *peer) {
    char *state = player_record_format(peer->info.player, false);
    if (state && (!peer->sent_state || strcmp(state, peer->sent_state) != 0))
        peer_send(peer, &(record){RECORD_STATE, .bytes = {state, strlen(state) + 1}});
    free(peer->sent_state);
    peer->sent_state = state;
}

static void send_changed_rules(peer *peer) {
    const game_rules *rules = sim_get_rules(peer->server->sim);
    if (memcmp(rules, &peer->permissions.rules, sizeof *rules) == 0)
        return;
    peer->permissions.rules = *rules;
    peer_send(peer, &(record){RECORD_PERMISSIONS, .permissions = peer->permissions});
}

// Moves alone are acknowledged in every other tick.
void streaming_send_ack(peer *peer) {
    send_changed_rules(peer);
    peer->has_new_state |= peer->info.player->has_new_state;
    peer->info.player->has_new_state = false;
    const motion motion = motion_from_player(peer->info.player);
    const bool has_moved =
        peer->sequence != peer->acked_sequence || !motion_equals(&motion, &peer->acked_motion);
    const bool is_due = peer->info.is_headless || peer_is_update_due(peer);
    if (!peer->has_view || peer->edited_chunks.count > 0 || peer == peer->server->executing ||
        !(peer->has_new_state || (has_moved && is_due)) || !send_block_types(peer))
        return;
    if (peer->has_new_state)
        send_changed_state(peer);
    peer_send(peer, &(record){RECORD_ACK, .ack = {peer->sequence, motion}});
    peer->has_new_state = false;
    peer->acked_sequence = peer->sequence;
    peer->acked_motion = motion;
}

// The lifetime of connections, and their input and output.
#include "common/printable_text.h"
#include "platform/program/entropy.h"
#include "server/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_HANDSHAKE_COUNT = 256,       // connections beyond `max_clients`
    MAX_BACKLOG_BYTES = 512 << 10,   // of one inbox, besides a patch
    MAX_TOTAL_BACKLOG = 256 << 20,   // of all inboxes; beyond it, nobody may upload a patch
    MAX_UNCONFIRMED_BYTES = 32 << 20 // besides the definition
};

double token_bucket_charge(token_bucket *bucket, double cost, double rate, double now) {
    bucket->debt = fmax(bucket->debt - (now - bucket->updated_at) * rate, 0) + cost;
    bucket->updated_at = now;
    return bucket->debt;
}

peer *peer_create(server *server) {
    const size_t count = server->peers.count + 1;
    peer *peer = array_reserve(&server->peers, count) ? calloc(1, sizeof *peer) : nullptr;
    if (!peer)
        return nullptr;
    peer->server = server;
    peer->opened_at = peer->received_at = clock_get_seconds(server->clock);
    peer->figure.range_scale = 1;
    return server->peers.items[server->peers.count++] = peer;
}

void peer_mark_ready(peer *peer) {
    server *server = peer->server;
    if (peer->is_ready)
        return;
    peer->is_ready = true;
    peer->next_ready = nullptr;
    *(server->first_ready ? &server->last_ready->next_ready : &server->first_ready) = peer;
    server->last_ready = peer;
}

peer *peers_pop_ready(server *server) {
    peer *peer = server->first_ready;
    if (peer) {
        server->first_ready = peer->next_ready;
        peer->is_ready = false;
    }
    return peer;
}

void peer_drop(peer *peer, const char *reason) {
    if (peer->is_dropped)
        return;
    peer->is_dropped = true;
    snprintf(peer->drop_reason, sizeof peer->drop_reason, "%.*s", MAX_CLOSE_REASON_LENGTH, reason);
    replace_unprintable_characters(peer->drop_reason);
    if (peer->channel.connection) {
        peer->server->metrics.dropped_count++;
        connection_close(peer->channel.connection, peer->drop_reason);
    }
}

uint64_t peer_get_unconfirmed_size(const peer *peer) {
    return peer->channel.sent_size + peer->channel.outbox.size - peer->received_size;
}

void peer_send(peer *peer, record *record) {
    if (peer != peer->server->host)
        channel_send(&peer->channel, record);
    else if (record->type == RECORD_JOINED || record->type == RECORD_LEFT)
        (void)roster_apply(&peer->server->host_roster, record, peer->server->now, nullptr);
}

void peer_flush(peer *peer, karst_bytes unordered) {
    server *server = peer->server;
    if (peer->is_dropped || !peer->channel.connection)
        return;
    server->metrics.sent_bytes += peer->channel.outbox.size + unordered.size;
    if (peer->received_size == peer->channel.sent_size)
        peer->received_at = server->now;
    if (server->now - peer->received_at > server->limits.timeout_seconds ||
        peer_get_unconfirmed_size(peer) >
            MAX_UNCONFIRMED_BYTES + server->full_definition.bytes.size)
        peer_drop(peer, "the client has stopped reading");
    else if (!channel_flush(&peer->channel, unordered))
        peer_drop(peer, "the server has no memory to send a message");
}

void peers_broadcast(server *server, record *record) {
    byte_buffer encoded = {};
    record_encode(&encoded, record);
    FOR_PEERS (peer, server)
        if (peer == server->host)
            peer_send(peer, record);
        else if (!peer->info.is_headless && !encoded.failed)
            byte_buffer_append(&peer->channel.outbox, encoded.bytes, encoded.size);
    byte_buffer_free(&encoded);
}

static void release_buffers(peer *peer) {
    connection *connection = peer->channel.connection;
    peer->server->backlog_bytes -= channel_get_backlog(&peer->channel);
    channel_free(&peer->channel);
    peer->channel.connection = connection;
}

static void destroy_peer(peer *peer) {
    server *server = peer->server;
    if (!*peer->info.name && server->hooks.left)
        server->hooks.left(server->hooks.context, nullptr, peer->drop_reason);
    interest_free(&peer->interest);
    array_free(&peer->edited_chunks);
    array_free(&peer->entities.known);
    free(peer->sent_state);
    free(peer);
}

void peers_remove_dropped(server *server) {
    for (size_t index = server->peers.count; index-- > 0;) {
        peer *peer = server->peers.items[index];
        if (!peer->is_dropped)
            continue;
        session_end(peer);
        release_buffers(peer);
        if (peer->channel.connection || peer->is_ready)
            continue;
        server->peers.items[index] = server->peers.items[--server->peers.count];
        destroy_peer(peer);
    }
}

// ---- The transport's handlers ----

static void handle_opened(void *context, connection *connection) {
    server *server = context;
    const bool is_full =
        server->peers.count >= (size_t)server->limits.max_clients + MAX_HANDSHAKE_COUNT;
    peer *peer = connection->owner = is_full ? nullptr : peer_create(server);
    if (!peer) {
        connection_close(connection, "the server is full");
        return;
    }
    peer->channel.connection = connection;
    if (!get_random_bytes(&peer->challenge, sizeof peer->challenge))
        peer_drop(peer, "the server has no source of random numbers");
    peer_send(peer, &(record){RECORD_CHALLENGE, .challenge = {PROTOCOL_VERSION, peer->challenge}});
    peer_flush(peer, (karst_bytes){});
}

static size_t get_max_backlog(const peer *peer) {
    if (!peer->info.player)
        return MAX_HANDSHAKE_MESSAGE_SIZE;
    const bool may_upload =
        peer->info.role >= ROLE_BUILDER && peer->server->backlog_bytes <= MAX_TOTAL_BACKLOG;
    return MAX_BACKLOG_BYTES + (may_upload ? MAX_PATCH_SIZE : 0);
}

static void handle_received(void *context, connection *connection, karst_bytes message) {
    server *server = context;
    peer *peer = connection->owner;
    if (!peer || peer->is_dropped)
        return;
    server->metrics.received_bytes += message.size;
    const size_t old_backlog = channel_get_backlog(&peer->channel);
    karst_bytes unordered;
    karst_error error;
    const bool ok = channel_receive(&peer->channel, message, &unordered, &error);
    const size_t backlog = channel_get_backlog(&peer->channel);
    server->backlog_bytes += backlog - old_backlog;
    if (!ok)
        peer_drop(peer, error.message);
    else if (unordered.size > 0 || backlog == old_backlog)
        peer_drop(peer, "a client's message must hold stream bytes only");
    else if (backlog > get_max_backlog(peer))
        peer_drop(peer, "the client has sent more than the server can queue");
    else
        peer_mark_ready(peer);
}

static void handle_closed(void *, connection *connection, const char *reason, bool) {
    peer *peer = connection->owner;
    if (!peer)
        return;
    peer->channel.connection = nullptr;
    peer_drop(peer, reason);
}

transport_handlers peers_get_handlers(server *server) {
    return (transport_handlers){handle_opened, handle_received, handle_closed, server};
}

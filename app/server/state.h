// The server's state, and the calls between its files. It is private to this directory.
#pragma once

#include "net/channel.h"
#include "net/rules.h"
#include "server/entity_feed.h"
#include "server/interest.h"
#include "server/server.h"

// A client may use this fraction of the server's time, and this much of it in one poll.
constexpr double TIME_FRACTION = 0.5;
constexpr double TIME_BURST_SECONDS = 0.01;

// A rate limit. The zero value is full.
typedef struct token_bucket {
    double debt, updated_at;
} token_bucket;

// Adds `cost` to the debt, which is repaid at `rate` per second, and returns the debt.
double token_bucket_charge(token_bucket *bucket, double cost, double rate, double now);

enum { EDITING_TICKS = 4 }; // for which a pose shows an edit

// A player as the others see them.
typedef struct figure {
    brush_pose brush; // its centre is relative to the feet
    bool is_crouching;
    uint32_t editing_until; // a tick
    uint32_t changed_tick;
    uint8_t encoded[MAX_ENCODED_POSE_SIZE], encoded_size;
    float range_scale;      // below 1 while this player sees a crowd
    uint32_t watched_until; // a tick; until then, another player is near enough to see each step
} figure;

// The part of a player that a pose shows.
typedef struct stance {
    karst_body body;
    double yaw, pitch;
    bool is_flying;
} stance;

// The records behind one that waits are examined early. Their moves are previewed on a copy of the
// player for others to see, and execute in their turn, so the wait changes no result.
typedef struct lookahead {
    uint64_t end_offset; // of the examined records, in the client's stream
    stance stance;       // after them
    token_bucket record_rate, move_rate;
} lookahead;

typedef struct pending_save {
    bool is_started;
    uint64_t save_id;
    karst_error error; // once it has ended
} pending_save;

typedef struct encoded_definition {
    karst_bytes bytes;
    definition_hash hash;
} encoded_definition;

// One connection, or the host, who has none.
typedef struct peer {
    server *server;
    channel channel;
    double opened_at;
    challenge challenge;
    bool is_ready; // it is in the server's queue
    struct peer *next_ready;
    bool is_dropped; // nothing more is sent or executed
    char drop_reason[MAX_CLOSE_REASON_LENGTH + 1];

    client_info info; // `player` is nullptr unless it is admitted
    permissions permissions;
    uint64_t session, sequence;
    token_bucket input_rate, time_budget, chat_rate;
    bool is_waiting;              // its next record has been deferred
    uint32_t deferred_move_count; // that it may make beyond the usual burst, for that wait
    lookahead lookahead;
    pending_save save;

    const encoded_definition *definition;
    bool has_definition;     // it has been sent that
    size_t block_type_count; // that it has

    uint64_t received_size; // of our stream, by its last receipt
    double received_at;     // when that last advanced, or covered everything

    bool has_view;
    uint32_t view_serial;
    bool has_synced_nearby, has_synced_all; // for `view_serial`
    double next_distant_time, next_clock_time;
    size_t distant_size; // sent in the current pass
    interest interest;
    ARRAY(logged_chunk *) edited_chunks; // by this peer, and not sent yet

    bool has_new_state; // it has executed a record other than a move or a look since the last ack
    char *sent_state;
    uint64_t sent_interface_revision;
    uint64_t acked_sequence;
    motion acked_motion;

    figure figure;
    entity_subscription entities;
} peer;

// What a reconnecting client needs so that each of its records executes exactly once.
typedef struct ended_session {
    public_key key;
    uint64_t session, sequence;
    bool in_stroke;
} ended_session;

enum { CROWDED_CLIENT_COUNT = 256 }; // beyond it, messages are fewer, at a cost in latency

enum { ENDED_SESSION_COUNT = 2048 };

// A pose that is due in this tick.
typedef struct pose_source {
    karst_point feet;
    peer *peer;
    int level; // the highest at which it is due
    uint32_t idle_ticks;
} pose_source;

struct server {
    sim *sim;
    karst_world *world;
    transport *transport;
    fingerprint fingerprint;
    server_hooks hooks;
    server_limits limits;
    clock_source clock;
    sim_listener sim_listener;

    uint64_t epoch;
    encoded_definition full_definition, compact_definition;
    size_t defined_type_count; // of the block types in them
    chunk_log chunks;

    ARRAY(peer *) peers;
    peer *first_ready, *last_ready;                    // a queue of those with input to examine
    size_t backlog_bytes;                              // of every inbox
    ended_session ended_sessions[ENDED_SESSION_COUNT]; // a ring buffer
    size_t ended_count;

    peer *host; // nullptr on a dedicated server
    roster host_roster;

    double now; // as of the current poll or yield
    double start_time;
    uint32_t tick;
    uint64_t sim_tick_count; // that the simulation should have reached
    size_t first_streamed_peer;
    double tick_busy_seconds;
    double next_poll_time; // before which a poll that may wait does not examine the sockets
    double prompt_until;   // some client is waiting for replies between the ticks until then

    peer *executing; // whose record is accessing the world
    double execution_deadline;
    bool is_yielding;
    bool needs_brush_flush; // a chunk could not be read while the host was sculpting

    ARRAY(pose_source) pose_sources; // by descending level, and then by x
    entity_feed entities;
    byte_buffer scratch, pose_record;
    server_metrics metrics;
};

static inline bool server_is_crowded(const server *server) {
    return server->metrics.client_count > CROWDED_CLIENT_COUNT;
}

// A client gets poses and acks in every other tick. A crowded server spreads them over both.
static inline bool peer_is_update_due(const peer *peer) {
    const uint32_t offset = server_is_crowded(peer->server) ? peer->info.player->id : 0;
    return (peer->server->tick + offset) % 2 == 0;
}

// Iterates over the admitted peers that have not been dropped, including the host.
#define FOR_PEERS(name, server)                                                                    \
    for (size_t name##_index = 0; name##_index < (server)->peers.count; name##_index++)            \
        for (struct peer *name = (server)->peers.items[name##_index];                              \
             name && name->info.player && !name->is_dropped; name = nullptr)

// ---- peers.c ----

transport_handlers peers_get_handlers(server *server);
[[nodiscard]] peer *peer_create(server *server); // returns nullptr if memory runs out
void peer_mark_ready(peer *peer);
peer *peers_pop_ready(server *server); // returns nullptr if the queue is empty

// Closes the connection with `reason`. The peer stays valid until peers_remove_dropped.
void peer_drop(peer *peer, const char *reason);

// Ends the sessions of dropped peers, and frees those whose connection has closed.
void peers_remove_dropped(server *server);

// The stream bytes that are sent or waiting, and that the client has not confirmed.
uint64_t peer_get_unconfirmed_size(const peer *peer);

void peer_send(peer *peer, record *record);
void peer_flush(peer *peer, karst_bytes unordered);

// Encodes `record` once, and sends it to every peer that is not headless.
void peers_broadcast(server *server, record *record);

// ---- sessions.c ----

[[nodiscard]] bool session_begin(peer *peer, const login *login, karst_error *error);
[[nodiscard]] bool session_begin_for_host(server *server, const char *name, karst_error *error);
void session_end(peer *peer);

// ---- execution.c ----

// Executes the records of `peer` until one must wait.
void execute_inbox(peer *peer);

[[nodiscard]] bool execute_unnumbered(peer *peer, const record *input, karst_error *error);

// ---- waiting.c ----

// Starts the save of a RECORD_SAVE, or continues it. Returns whether it has ended.
bool waiting_poll_save(peer *peer);

// Executes the records of the inbox that can overtake, and previews its moves.
void waiting_look_ahead(peer *peer);

static inline bool waiting_can_overtake(record_type type) {
    return type == RECORD_RECEIPT || type == RECORD_BRUSH || type == RECORD_SUBSCRIBE;
}

// Whether waiting_look_ahead has passed the next record of the inbox.
bool waiting_was_examined(const peer *peer);

// Includes the previewed moves.
stance waiting_get_stance(const peer *peer);

// ---- streaming.c ----

karst_listener streaming_get_listener(server *server);
void streaming_set_known_version(peer *peer, chunk_position position, uint32_t version);

void streaming_subscribe(peer *peer, karst_box box);

// Sends the chunks that `peer` needs. After `deadline`, it sends only nearby updates that are
// cached.
void streaming_send_chunks(peer *peer, double deadline);

// Sends its player's state and an ack, unless the chunks of its edits are still unsent.
void streaming_send_ack(peer *peer);

// ---- interface.c ----

// Sends the changes of what mods show to the player of `peer`, and their messages.
void peer_send_interface(peer *peer);

// ---- poses.c ----

// Encodes each pose once, and lists those that are due.
void poses_prepare(server *server);

// Returns the RECORD_POSES for `peer`, or no bytes. It is valid until the next call.
karst_bytes poses_encode(peer *peer);

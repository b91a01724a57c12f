// Serves one simulation to remote clients: for `karst serve`, or for a game that hosts its open
// world. It has no thread. Its callbacks run inside its calls, and may call any function here
// except server_poll and server_close.
#pragma once

#include "net/clock_source.h"
#include "net/roster.h"
#include "net/transport.h"
#include "sim/sim.h"

typedef struct server server;

// An admitted client. Several may share a name: one game, and any scripts that run as that player.
typedef struct client_info {
    char name[PLAYER_NAME_SIZE];
    public_key key;
    role role;
    bool is_headless; // a script or a command
    player *player;
} client_info;

// Only `admit` is required.
typedef struct server_hooks {
    // Decides whether `key`, whose signature is verified, may join as `name`; as access_admit.
    bool (*admit)(void *context, const public_key *key, const char *name, const invite_token *token,
                  role *role, karst_error *error);

    // A karst_validator for every edit, undo and redo of a client, after the server's own checks.
    bool (*validate_edit)(void *context, const client_info *author, const karst_change *change,
                          karst_error *error);

    // Executes a remote_request. It must check the role of `author`, and must not trust `name` or
    // `argument`. It may edit the world, and append to `reply`.
    bool (*handle_request)(void *context, const client_info *author, const char *name,
                           karst_bytes argument, byte_buffer *reply, karst_error *error);

    void (*joined)(void *context, const client_info *client);

    // `client` is nullptr for a connection that was never admitted. `reason` is printable.
    void (*left)(void *context, const client_info *client, const char *reason);

    // Receives each message that is sent to everybody, and so to the host.
    void (*chat)(void *context, const chat_message *message);

    // Receives the asynchronous errors of a dedicated server's world, such as a full disk.
    void (*report_error)(void *context, const karst_error *error);

    void *context;
} server_hooks;

// A field that is zero selects the default, which ends its comment.
typedef struct server_limits {
    uint32_t max_clients;     // 1,024
    uint32_t max_edit_chunks; // changed by one edit of a builder; 8,192. An admin has no limit
    uint32_t max_reach;       // in cells; 2,048, which covers the orbit camera and distant brushes
    uint32_t max_view;        // in cells; KARST_MAX_VIEW
    double max_edit_seconds;  // after which a builder's edit is cancelled; 30
    double timeout_seconds;   // after which a client that reads nothing is dropped; 30
    double hash_seconds;      // between the hashes of a chunk that keeps changing; 2
} server_limits;

typedef struct server_desc {
    sim *sim;                // must outlive the server
    transport *transport;    // listening. The server takes ownership, even if opening fails
    fingerprint fingerprint; // of the transport's certificate
    server_hooks hooks;
    server_limits limits;
    clock_source clock;

    // For a game: the name under which others see the local player, who must have joined `sim`.
    // The game then keeps updating the world, and the server ticks `sim` only while the game does
    // not. If it is nullptr, the server does both.
    const char *host_name;
} server_desc;

// Adds a listener to the world, so edits from any source reach the clients.
[[nodiscard]] bool server_open(server **opened, const server_desc *desc, karst_error *error);

sim *server_get_sim(const server *server);

// Disconnects every client, and removes their players from the simulation, which writes their
// records. The caller then saves the simulation and the world. `server` may be nullptr.
void server_close(server *server);

// Executes what has arrived, and runs the tick if it is due. It waits for input for at most
// `timeout_seconds`, and never past the next tick. A game calls it once a frame, with 0.
void server_poll(server *server, double timeout_seconds);

// Keeps movement, poses and chat going during a long edit. The server does this for its clients'
// edits. Call it from any other karst_progress of the world, such as that of a sim_runner, on the
// thread that is editing. It returns at once unless a tick is due.
void server_yield(server *server);

// Each applies to every client named `name`, and returns false if there is none. Neither is
// stored: see server/access.h.
bool server_kick(server *server, const char *name, const char *reason);
bool server_set_role(server *server, const char *name, role role);

// Sends `text` to everybody. `sender` is a name, or "" for a notice from the server.
void server_send_chat(server *server, const char *sender, const char *text);

// Calls `visit` for each admitted client.
void server_list_clients(const server *server,
                         void (*visit)(void *context, const client_info *client), void *context);

// These two are for a game. The roster is as of the last poll, and includes the host.
const roster *server_get_roster(const server *server);
void server_set_host_pose(server *server, const brush_pose *brush, bool is_crouching);

enum { TICK_BUCKET_COUNT = 12 };

// The counts are totals since the server opened, unless stated otherwise.
typedef struct server_metrics {
    size_t client_count, edited_chunk_count, cached_bytes; // current values
    uint64_t tick_count;
    uint64_t late_tick_count; // that ended after the next one was due, or were skipped
    double busy_seconds;      // executing records and ticks, without the transport
    double max_tick_seconds;  // the most busy time between the ends of two ticks
    // Bucket i counts the other ticks whose busy time was below 2^i / 4 ms. The last has no bound.
    uint64_t tick_buckets[TICK_BUCKET_COUNT];
    uint64_t sent_bytes, received_bytes;                          // of messages
    uint64_t executed_count, rejected_count;                      // of numbered records
    uint64_t patch_count, snapshot_count, hash_count, pose_count; // sent
    uint64_t resend_count;  // of chunks whose version or hash did not match on a client
    uint64_t dropped_count; // of connections that the server closed
} server_metrics;

server_metrics server_get_metrics(const server *server);

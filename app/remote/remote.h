// A remote client: a replica of a server's world, and a simulation that predicts this player's
// commands on it. It has no thread, and must not be used during a call on its world.
//
// A game polls it each frame, and once it is REMOTE_READY passes remote_get_sim and its name to
// client_open. sim_execute then predicts and sends each command. What the server rejects is rolled
// back, and reported as a SIM_EVENT_ERROR.
//
// A script or a command sets `is_headless`, and calls remote_synchronize. It then calls karst.h on
// remote_get_world, and remote_commit after each edit. Each edit is sent as a patch, which is one
// undo step on the server and is not charged to the inventory. So is a local karst_undo; to use the
// server's history, or to group edits, pass remote_execute the commands for undo, redo and strokes.
// A call that may need cells outside the view goes through CALL_WITH_FETCH.
#pragma once

#include "net/clock_source.h"
#include "net/roster.h"
#include "net/transport.h"
#include "sim/sim.h"

typedef struct remote remote;

typedef struct remote_desc {
    transport *transport; // for this client alone, which takes ownership even if opening fails
    // As websocket_connect.
    bool (*connect)(transport *transport, const invite *invite, void *owner, karst_error *error);
    invite invite;
    identity identity;
    const char *name;

    // It has no figure, is answered at once instead of in the next tick, and does not reconnect.
    bool is_headless;
    view view;                   // whose edits it receives without requesting them
    karst_world_desc world;      // for the replica's `workers`, `memory_budget` and allocators
    const char *cache_directory; // existing; holds definitions by hash. nullptr for no cache
    clock_source clock;

    // These are optional, and run inside a poll.
    void (*chat)(void *context, const chat_message *message);
    // Receives the result of a remote_send_request. `error` is nullptr if it succeeded.
    void (*reply)(void *context, uint64_t request, const karst_error *error, karst_bytes reply);
    bool (*should_continue)(void *context); // polled by blocking calls, which false cancels
    void *context;
} remote_desc;

#define VIEW_EVERYTHING ((view){.has_box = true, .box = WORLD_BOUNDS})

typedef enum remote_state {
    REMOTE_JOINING,      // there may be no world yet
    REMOTE_READY,        // the player and the nearby edits have arrived
    REMOTE_RECONNECTING, // the player stands still, and commands are rejected
    REMOTE_CLOSED,       // for good. The world, if any, stays readable
} remote_state;

typedef struct remote_info {
    remote_state state;
    karst_error error; // why it is reconnecting or closed
    permissions permissions;
    bool is_synchronized;      // every edit in the view has arrived, as of when the view was set
    size_t pending_count;      // of records that the server has not acknowledged
    double round_trip_seconds; // smoothed; it includes the wait for the server's tick
    size_t chunk_count;        // of edited chunks whose cells it has

    // Totals.
    uint64_t received_bytes;
    uint64_t summary_count;
    uint64_t hash_count, mismatch_count; // of chunks that were verified, and that were resent
    uint64_t correction_count;           // of the player's position
    uint64_t reconnection_count;
} remote_info;

// Starts to connect.
[[nodiscard]] bool remote_open(remote **opened, const remote_desc *desc, karst_error *error);

// Waits up to 2 s for the server to acknowledge what is pending, then disconnects, and closes the
// simulation and the world. Close their users first. `remote` may be nullptr.
void remote_close(remote *remote);

// Applies what has arrived, and sends what is due. It waits for input for at most
// `timeout_seconds`. A game calls it once a frame with 0, before karst_world_update; it then spends
// a few milliseconds at most on distant chunks. The server drops a client that has not polled for
// 30 s.
void remote_poll(remote *remote, double timeout_seconds);

// Sends a heartbeat if one is due. A callback of a long call on the world may call it.
void remote_keep_alive(remote *remote);

remote_info remote_describe(const remote *remote);

// These return nullptr until the client has first been REMOTE_READY, and then never change.
sim *remote_get_sim(const remote *remote);
karst_world *remote_get_world(const remote *remote);
player *remote_get_player(const remote *remote);

// As of the last poll. It is empty for a headless client.
const roster *remote_get_roster(const remote *remote);

void remote_set_view(remote *remote, view view);

// Shows the player's brush to others until the next call. Call it as often as it changes.
void remote_set_brush(remote *remote, const brush_pose *brush);

// The message comes back through `chat`. `text` has fewer than CHAT_TEXT_SIZE bytes.
[[nodiscard]] bool remote_send_chat(remote *remote, const char *text, karst_error *error);

// Calls the server's `handle_request`. `request` receives the number that `reply` will get.
[[nodiscard]] bool remote_send_request(remote *remote, const char *name, karst_bytes argument,
                                       uint64_t *request, karst_error *error);

// ---- Blocking calls ----
// Each fails if the connection closes for good.

// Waits until the replica has every edit in the view that the server had when it was called.
[[nodiscard]] bool remote_synchronize(remote *remote, karst_error *error);

// A call on the world fails, and changes nothing, if it needs cells that the replica may lack. If
// the last call failed for that reason, this waits for them and returns true: then repeat the call.
// `attempt` counts those repetitions from 0. It sets `error` only if waiting fails.
[[nodiscard]] bool remote_fetch_rejected(remote *remote, int attempt, karst_error *error);

// Assigns `call` to `ok`, and repeats it as remote_fetch_rejected requires. `remote` may be
// nullptr.
#define CALL_WITH_FETCH(ok, remote, call, error)                                                   \
    for (int attempt = 0;                                                                          \
         !((ok) = (call)) && (remote) && remote_fetch_rejected(remote, attempt, error);)           \
    attempt++

// Waits until the server has executed everything that was sent. Fails with the first rejection
// since the last blocking call, or in a game during this one; the replica has then been rolled
// back. With nothing pending, it polls at most 100 times a second, so it is cheap enough to follow
// every call on the world.
[[nodiscard]] bool remote_commit(remote *remote, karst_error *error);

// Executes `command` as this player, and commits it.
[[nodiscard]] bool remote_execute(remote *remote, command *command, karst_error *error);

// Commits, and waits until the server's disk has every edit.
[[nodiscard]] bool remote_save(remote *remote, karst_error *error);

// As remote_send_request. It appends the reply to `reply`, which may be nullptr.
[[nodiscard]] bool remote_request(remote *remote, const char *name, karst_bytes argument,
                                  byte_buffer *reply, karst_error *error);

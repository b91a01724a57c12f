// A server and its remote clients on a simulated network, with a round trip of 150 ms and jitter.
// An invite's token holds its role in the first byte.
#pragma once

#include "network/simulated_network.h"
#include "remote/remote.h"
#include "server/server.h"
#include "support/world.h"

enum { MAX_GUEST_COUNT = 16 };
constexpr double FRAME_SECONDS = 1.0 / 60;

typedef struct guest {
    remote *remote;
    transport *transport;
    karst_world *world; // these three are set once it is ready
    sim *sim;
    player *player;
    sim_listener listener;
    karst_error error;     // of the last SIM_EVENT_ERROR
    int other_event_count; // of other players' blocks
    chat_message chat;     // the last one
    bool is_paused;        // frames do not poll it
} guest;

typedef struct fixture {
    temp_dir *directory;
    network network;
    karst_world *world;
    sim *sim;
    server *server;
    server_desc desc; // may be changed before fixture_start_server
    guest guests[MAX_GUEST_COUNT];
    char left_reason[MAX_CLOSE_REASON_LENGTH + 1]; // of the last connection that ended
} fixture;

// Opens the world and the simulation, with no server yet.
fixture *fixture_open(temp_dir *directory, const char *terrain);
void fixture_close(fixture *fixture);

void fixture_start_server(fixture *fixture);
void fixture_stop_server(fixture *fixture);

// Each frame polls the server and the guests.
void fixture_run_frame(fixture *fixture);
void fixture_run_seconds(fixture *fixture, double seconds);

// Runs frames until every guest is ready and synchronized, and has nothing pending.
void fixture_synchronize(fixture *fixture);

// Returns the descriptor of a game client with a new transport.
remote_desc fixture_make_desc(fixture *fixture, const char *name, role role);

// Runs frames until the guest is ready or closed.
guest *fixture_join_with(fixture *fixture, remote_desc desc);
guest *fixture_join(fixture *fixture, const char *name, role role);

void guest_close(guest *guest);

// Sets the author of `command`, and predicts and sends it.
bool guest_try_send(guest *guest, command command, karst_error *error);
#define guest_send(guest, ...) assert_ok(guest_try_send(guest, (command){__VA_ARGS__}, &error))

// Returns nullptr if `roster` has no such member.
const roster_member *find_member(const roster *roster, const char *name);

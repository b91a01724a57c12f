// A session's connection to other players, as a guest or as their host.
#pragma once

#include "client/state.h"
#include "remote/remote.h"
#include "server/host.h"
#include "ui/play/avatars.h"
#include "ui/play/server_history.h"

typedef struct multiplayer {
    remote *remote; // of a guest, and otherwise nullptr
    host *host;     // of a host, and otherwise nullptr
    char name[PLAYER_NAME_SIZE];
    invite invite;  // of a guest
    int view;       // the distance that a guest has requested
    bool is_public; // a host listens on every interface
    chat_log chat;
    avatars avatars;
    server_history history; // of a guest
} multiplayer;

// Starts to connect. `world` supplies the options of the replica.
[[nodiscard]] bool multiplayer_join(multiplayer **opened, const char *url, const char *name,
                                    const karst_world_desc *world, int view, karst_error *error);

// Hosts `sim`, whose world is at `location`, on loopback unless `is_public`.
[[nodiscard]] bool multiplayer_host(multiplayer **opened, sim *sim, const char *location,
                                    const char *name, bool is_public, karst_error *error);

// For a guest, this closes the simulation and the world. `multiplayer` may be nullptr.
void multiplayer_close(multiplayer *multiplayer);

// Call it once a frame, between the client's frame and the world's update.
void multiplayer_update(multiplayer *multiplayer, const client *client, int view, double seconds);

// Keeps the connections alive during a long call on the world, from the thread that makes the
// call. `multiplayer` may be nullptr.
void multiplayer_yield(multiplayer *multiplayer);

const roster *multiplayer_get_roster(const multiplayer *multiplayer);
role multiplayer_get_role(const multiplayer *multiplayer);

// Sends a chat message, or an administrative command if `line` starts with '/'. The reply or the
// error goes to `multiplayer->chat`.
void multiplayer_send_line(multiplayer *multiplayer, const char *line);

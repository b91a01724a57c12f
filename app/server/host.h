// Hosts a simulation on the network, with its access list, protected areas, audit log and
// administration: for `karst serve`, or for a game that invites others into its open world.
#pragma once

#include "net/byte_buffer.h"
#include "server/server.h"

enum { DEFAULT_PORT = 7100 };

// The remote_request that executes an administrative command. Its argument is the command line,
// and its reply is as for host_execute. A game sends it a chat line that starts with '/'.
#define ADMIN_REQUEST_NAME "admin"

typedef struct host host;

// A field that is zero selects the default, which ends its comment.
typedef struct host_desc {
    sim *sim;             // must outlive the host
    const char *location; // of the world; it identifies the default state directory

    // The host is an IP address, and 0.0.0.0 or :: is every interface; 127.0.0.1. A port of 0 picks
    // a free one.
    network_address address;

    // HOST or HOST:PORT for invites; `address`, or for a wildcard this computer's LAN address.
    const char *public_address;

    const char *state_directory; // as for access_open; one for each world in the user's data
    const char *player_name;     // as `host_name` in server_desc; a dedicated server

    // The retention of the audit log, which a negative value turns off; the world's, or 7 days.
    double audit_seconds;

    server_limits limits;

    // These are optional, and run inside calls on the host or its server. `line` is printable, and
    // never holds a token.
    void (*log)(void *context, const char *line);
    void (*chat)(void *context, const chat_message *message);
    void (*report_error)(void *context, const karst_error *error); // as in server_hooks
    void *context;
} host_desc;

[[nodiscard]] bool host_open(host **opened, const host_desc *desc, karst_error *error);

// As server_close. `host` may be nullptr.
void host_close(host *host);

// The caller polls it, and must not close it.
server *host_get_server(const host *host);

// Returns the address that it listens on, with the actual port.
network_address host_get_address(const host *host);

// Sets `url` to the current invite of `role`.
[[nodiscard]] bool host_get_invite(host *host, role role, url_text *url, karst_error *error);

// Executes an administrative command, such as "kick Bob" or "/help", as the hosting player, who is
// an admin. It appends lines of text to `reply`, each with a newline, and no terminator.
[[nodiscard]] bool host_execute(host *host, const char *line, byte_buffer *reply,
                                karst_error *error);

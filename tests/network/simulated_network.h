// An in-process network in virtual time, with seeded delay, jitter and disconnection.
#pragma once

#include "net/clock_source.h"
#include "net/invite.h"
#include "net/transport.h"
#include "support/test.h"

// Zero it, then set the public fields. Destroy its transports before it goes out of scope.
typedef struct network {
    double now;              // advance it between polls
    double delay, jitter;    // a message takes from `delay` to `delay` + `jitter` seconds
    double bytes_per_second; // in each direction of each connection; 0 for no limit
    random_stream random;

    // Called when a client's poll would wait. It must advance `now` and poll the server.
    void (*wait)(void *context);
    void *context;

    struct endpoint *listener; // private
} network;

clock_source network_get_clock(network *network);

// At most one may exist at a time. Without one, connections fail.
transport *network_listen(network *network);

transport *network_open_client(network *network);

// As websocket_connect.
bool network_connect(transport *transport, const invite *invite, void *owner, karst_error *error);

// Breaks the connections of `client`, and loses their messages in flight. The server learns of it
// after `server_delay` seconds.
void network_disconnect(transport *client, double server_delay);

// The network transport: WebSocket over TLS.
#pragma once

#include "net/invite.h"
#include "net/transport.h"

// A server closes a connection that is not trusted after this time. Either side closes one whose
// peer has not answered a ping for SILENCE_TIMEOUT_SECONDS.
enum { HANDSHAKE_TIMEOUT_SECONDS = 10, SILENCE_TIMEOUT_SECONDS = 40 };

// Listens on `address`, and sets its port if that was 0. `certificate_path` is as for
// certificate_load, and must exist. The caller sets the transport's `handlers` before polling.
[[nodiscard]] bool websocket_listen(transport **transport, network_address *address,
                                    const char *certificate_path, karst_error *error);

// Opens a transport for any number of outgoing connections.
[[nodiscard]] bool websocket_open_client(transport **transport, karst_error *error);

// Starts to connect `base` to the server of `invite`, which must have the invite's fingerprint. It
// blocks only to resolve a host name. The connection is trusted, and its `owner` is `owner`. If
// this succeeds, `opened` or `closed` follows in a later poll.
[[nodiscard]] bool websocket_connect(transport *base, const invite *invite, void *owner,
                                     karst_error *error);

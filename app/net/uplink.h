// The client's end of one connection: the login, receipts and heartbeats. It knows no world, so a
// bot can speak the protocol through it alone. Any number may share one transport.
#pragma once

#include "net/channel.h"
#include "net/clock_source.h"

typedef struct uplink_desc {
    transport *transport; // its handlers must be uplink_get_handlers
    // As websocket_connect.
    bool (*connect)(transport *transport, const invite *invite, void *owner, karst_error *error);
    invite invite;
    identity identity;
    char name[PLAYER_NAME_SIZE];
    bool is_headless;
    clock_source clock;

    // Optional. Receives each RECORD_POSES as it arrives, inside transport_poll. Returning false
    // closes the connection.
    bool (*receive_poses)(void *context, const record *record, karst_error *error);
    void *context;
} uplink_desc;

typedef enum uplink_state {
    UPLINK_CLOSED, // see `error`
    UPLINK_CONNECTING,
    UPLINK_OPEN,
    UPLINK_CLOSING,
} uplink_state;

// Set `desc` and zero the rest. It must stay at its address until it is UPLINK_CLOSED, or until its
// transport is destroyed.
typedef struct uplink {
    uplink_desc desc;
    uplink_state state;
    karst_error error;
    bool may_reconnect; // the connection was lost; it was not refused or closed for a fault

    channel channel;         // send with channel_send, once RECORD_WELCOME has arrived
    uint64_t session;        // chosen by the first uplink_connect
    uint64_t acked_sequence; // for the next login; the owner maintains it
    bool is_throttled;       // as of the last RECORD_CLOCK

    // Private.
    bool has_logged_in;
    size_t record_size;
    uint64_t confirmed_size;
    double receipt_at;
    int silent_count;
} uplink;

transport_handlers uplink_get_handlers(void);

// Starts a connection, and discards what remains of the previous one. It must be UPLINK_CLOSED.
[[nodiscard]] bool uplink_connect(uplink *uplink, karst_error *error);

// Returns the next ordered `record`, or false if there is none. The first is RECORD_WELCOME. It is
// valid until the next call, or the next poll of the transport.
[[nodiscard]] bool uplink_read(uplink *uplink, record *record);

// Sends what is queued, with a receipt. Call it at least once a second, and at most once a tick
// unless latency matters.
void uplink_flush(uplink *uplink);

// Whether so much has been read that the server may be waiting for a flush.
bool uplink_is_receipt_due(const uplink *uplink);

// Closes the connection for good. `cause` becomes `error`, and the server is told its message.
void uplink_close(uplink *uplink, const karst_error *cause);

void uplink_free(uplink *uplink);

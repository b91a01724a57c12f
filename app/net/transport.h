// A transport carries binary messages, reliably and in order within each lane. It is used from one
// thread, and calls its handlers only inside transport_poll.
#pragma once

#include "karst.h"

enum {
    MAX_MESSAGE_SIZE = 1 << 20,
    MAX_HANDSHAKE_MESSAGE_SIZE = 1024, // of those received while `is_trusted` is false
    MAX_CLOSE_REASON_LENGTH = 120,     // in bytes; a longer reason is truncated
};

// An immutable, reference-counted message, so that one encoding serves every recipient.
typedef struct message {
    size_t reference_count;
    size_t size;
    uint8_t bytes[];
} message;

// Copies `size` `bytes`, from 1 to MAX_MESSAGE_SIZE. Returns nullptr if memory runs out.
[[nodiscard]] message *message_create(const void *bytes, size_t size);
message *message_retain(message *message);
void message_release(message *message); // `message` may be nullptr

// An urgent message overtakes the bulk messages that are still queued.
typedef enum lane { LANE_URGENT, LANE_BULK, LANE_COUNT } lane;

typedef struct transport transport;

// It is valid from `opened` until `closed` returns.
typedef struct connection {
    transport *transport;
    void *owner;         // for the handlers
    size_t queued_bytes; // in both lanes. The sender must bound it
    uint64_t sent_bytes, received_bytes;
    bool is_trusted; // set it once the peer is authenticated; until then, limits are tighter
} connection;

typedef struct transport_handlers {
    void (*opened)(void *context, connection *connection);
    // `message` is valid until the call returns.
    void (*received)(void *context, connection *connection, karst_bytes message);
    // `reason` is printable UTF-8. `is_refusal` is set if either side called connection_close or
    // the certificate is wrong, and not if the network failed. A client that cannot connect gets
    // this call with no `opened` before it.
    void (*closed)(void *context, connection *connection, const char *reason, bool is_refusal);
    void *context;
} transport_handlers;

typedef struct transport_operations {
    void (*send)(connection *connection, message *message, lane lane);
    void (*close)(connection *connection, const char *reason);
    void (*poll)(transport *transport, double timeout_seconds);
    void (*destroy)(transport *transport);
} transport_operations;

struct transport {
    const transport_operations *operations;
    transport_handlers handlers;
};

// Queues `message`, and retains it. If memory runs out, the connection closes.
static inline void connection_send(connection *connection, message *message, lane lane) {
    connection->transport->operations->send(connection, message, lane);
}

// Sends the queued urgent messages and then `reason`, if the peer reads them promptly. Nothing more
// is received, and `closed` follows in a later poll.
static inline void connection_close(connection *connection, const char *reason) {
    connection->transport->operations->close(connection, reason);
}

// Sends and receives what it can. It waits up to `timeout_seconds` if there is nothing to do.
static inline void transport_poll(transport *transport, double timeout_seconds) {
    transport->operations->poll(transport, timeout_seconds);
}

// Drops every connection, and calls no handler. `transport` may be nullptr.
static inline void transport_destroy(transport *transport) {
    if (transport)
        transport->operations->destroy(transport);
}

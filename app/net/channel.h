// Carries records over a connection. A message holds the size of its unordered records, those
// records, and the next bytes of the ordered stream, in which a record may span messages.
#pragma once

#include "net/protocol.h"
#include "net/transport.h"

typedef struct channel {
    connection *connection; // nullptr while there is none
    byte_buffer outbox, inbox;
    size_t inbox_offset;               // of the next record
    uint64_t sent_size, consumed_size; // the totals of both streams, in bytes
} channel;

static inline void channel_send(channel *channel, record *record) {
    record_encode(&channel->outbox, record);
}

// Passes the outbox to the connection, with the `unordered` records. Those overtake any queued
// stream bytes. Returns false if memory has run out.
[[nodiscard]] bool channel_flush(channel *channel, karst_bytes unordered);

// Appends the stream bytes of `message` to the inbox, and sets `unordered` to its other records.
[[nodiscard]] bool channel_receive(channel *channel, karst_bytes message, karst_bytes *unordered,
                                   karst_error *error);

// As record_decode, for the next record of the inbox, which stays there. Its karst_bytes are valid
// until the next channel_receive or channel_consume.
[[nodiscard]] bool channel_peek(const channel *channel, size_t max_size, record *record,
                                size_t *size, karst_error *error);

void channel_consume(channel *channel, size_t size);

static inline size_t channel_get_backlog(const channel *channel) {
    return channel->inbox.size - channel->inbox_offset;
}

// Leaves `channel` zeroed. It does not close the connection.
void channel_free(channel *channel);

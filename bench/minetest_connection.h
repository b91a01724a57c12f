// The client's side of Minetest's transport: commands on three channels over UDP, to loopback.
#pragma once

#include "shared/byte_reader.h"

enum {
    MINETEST_CHANNEL_COUNT = 3,
    MINETEST_MAX_DATAGRAM_SIZE = 512,
    MINETEST_WINDOW_SIZE = 64, // of unacknowledged commands on one channel
};

typedef struct minetest_packet {
    size_t size;
    uint8_t bytes[MINETEST_MAX_DATAGRAM_SIZE];
} minetest_packet;

// Appends `value` as a big-endian integer of `width` bytes, at most 8. `packet` must have space.
void minetest_append(minetest_packet *packet, int64_t value, size_t width);
void minetest_append_bytes(minetest_packet *packet, const void *bytes, size_t size);

typedef struct minetest_channel {
    uint16_t next_sequence;
    struct minetest_sent_datagram {
        minetest_packet datagram; // empty once it is acknowledged
        uint16_t sequence;
        double sent_at;
    } sent[MINETEST_WINDOW_SIZE];
    bool was_received[UINT16_MAX + 1]; // by sequence number, for the latest half of them
} minetest_channel;

typedef struct minetest_connection {
    int socket;
    uint16_t peer_id;        // 0 until the server assigns it
    uint64_t received_bytes; // of UDP payloads, without retransmissions
    minetest_packet received;
    minetest_channel channels[MINETEST_CHANNEL_COUNT];
} minetest_connection;

// `connection` must be zeroed. Returns false after bench_fail; it then needs no closing.
[[nodiscard]] bool minetest_connect(minetest_connection *connection, uint16_t port);
void minetest_disconnect(minetest_connection *connection);

void minetest_send_unreliably(minetest_connection *connection, int channel,
                              const minetest_packet *command);

// Returns false, and sends nothing, while the channel's window is full.
bool minetest_send_reliably(minetest_connection *connection, int channel,
                            const minetest_packet *command);

// Call it periodically, since an overloaded server loses datagrams.
void minetest_retransmit(minetest_connection *connection);

// Sets `command` to the next one that has arrived, or returns false. Commands may be out of order,
// and only the first part of one that spans several datagrams is returned.
bool minetest_receive(minetest_connection *connection, byte_reader *command);

// Reads a big-endian integer of `width` bytes.
uint64_t minetest_read(byte_reader *reader, size_t width);

#include "minetest_connection.h"

#include "bench.h"
#include "platform/clock.h"

#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PROTOCOL_ID = 0x4f457403, FIRST_SEQUENCE = 65500 };
enum { PACKET_CONTROL, PACKET_WHOLE, PACKET_SPLIT, PACKET_RELIABLE };
enum { CONTROL_ACK, CONTROL_SET_PEER_ID };

constexpr double RETRANSMIT_SECONDS = 1;

void minetest_append_bytes(minetest_packet *packet, const void *bytes, size_t size) {
    assert(size <= sizeof packet->bytes - packet->size);
    memcpy(packet->bytes + packet->size, bytes, size);
    packet->size += size;
}

void minetest_append(minetest_packet *packet, int64_t value, size_t width) {
    while (width-- > 0)
        minetest_append_bytes(packet, &(uint8_t){(uint8_t)(value >> 8 * width)}, 1);
}

uint64_t minetest_read(byte_reader *reader, size_t width) {
    const uint8_t *bytes = bytes_read(reader, width);
    return bytes ? load_big_endian(bytes, width) : 0;
}

// ---- Sending ----

static minetest_packet begin_datagram(const minetest_connection *connection, int channel,
                                      int type) {
    minetest_packet datagram = {};
    minetest_append(&datagram, PROTOCOL_ID, 4);
    minetest_append(&datagram, connection->peer_id, 2);
    minetest_append(&datagram, channel, 1);
    minetest_append(&datagram, type, 1);
    return datagram;
}

// A failure is equivalent to a loss.
static void send_datagram(const minetest_connection *connection, const minetest_packet *datagram) {
    (void)send(connection->socket, datagram->bytes, datagram->size, 0);
}

void minetest_send_unreliably(minetest_connection *connection, int channel,
                              const minetest_packet *command) {
    minetest_packet datagram = begin_datagram(connection, channel, PACKET_WHOLE);
    minetest_append_bytes(&datagram, command->bytes, command->size);
    send_datagram(connection, &datagram);
}

bool minetest_send_reliably(minetest_connection *connection, int channel,
                            const minetest_packet *command) {
    minetest_channel *state = &connection->channels[channel];
    struct minetest_sent_datagram *sent = &state->sent[state->next_sequence % MINETEST_WINDOW_SIZE];
    if (sent->datagram.size > 0)
        return false;
    *sent = (struct minetest_sent_datagram){begin_datagram(connection, channel, PACKET_RELIABLE),
                                            state->next_sequence++, get_monotonic_seconds()};
    minetest_append(&sent->datagram, sent->sequence, 2);
    minetest_append(&sent->datagram, PACKET_WHOLE, 1);
    minetest_append_bytes(&sent->datagram, command->bytes, command->size);
    send_datagram(connection, &sent->datagram);
    return true;
}

void minetest_retransmit(minetest_connection *connection) {
    const double now = get_monotonic_seconds();
    for (int channel = 0; channel < MINETEST_CHANNEL_COUNT; channel++)
        for (int index = 0; index < MINETEST_WINDOW_SIZE; index++) {
            struct minetest_sent_datagram *sent = &connection->channels[channel].sent[index];
            if (sent->datagram.size > 0 && now - sent->sent_at >= RETRANSMIT_SECONDS) {
                sent->sent_at = now;
                send_datagram(connection, &sent->datagram);
            }
        }
}

// ---- Receiving ----

// Returns whether `sequence` is new.
static bool acknowledge_datagram(minetest_connection *connection, int channel, uint16_t sequence) {
    minetest_packet ack = begin_datagram(connection, channel, PACKET_CONTROL);
    minetest_append(&ack, CONTROL_ACK, 1);
    minetest_append(&ack, sequence, 2);
    if (connection->peer_id) // the server would take the ack for a new peer's datagram
        send_datagram(connection, &ack);
    bool *was_received = connection->channels[channel].was_received;
    const bool is_new = !was_received[sequence];
    was_received[sequence] = true;
    was_received[sequence ^ 0x8000] = false;
    return is_new;
}

static void handle_control(minetest_connection *connection, int channel, byte_reader *reader) {
    const uint64_t type = minetest_read(reader, 1);
    const uint16_t value = (uint16_t)minetest_read(reader, 2);
    struct minetest_sent_datagram *sent =
        &connection->channels[channel].sent[value % MINETEST_WINDOW_SIZE];
    if (type == CONTROL_ACK && sent->sequence == value)
        sent->datagram.size = 0;
    else if (type == CONTROL_SET_PEER_ID)
        connection->peer_id = value;
}

// Returns whether `reader` is left at the start of a new command.
static bool parse_datagram(minetest_connection *connection, byte_reader *reader) {
    bytes_expect(reader, minetest_read(reader, 4) == PROTOCOL_ID);
    minetest_read(reader, 2); // the server's peer id
    const int channel = (int)minetest_read(reader, 1);
    uint64_t type = minetest_read(reader, 1);
    if (!bytes_expect(reader, channel < MINETEST_CHANNEL_COUNT))
        return false;
    const bool is_reliable = type == PACKET_RELIABLE;
    const uint16_t sequence = is_reliable ? (uint16_t)minetest_read(reader, 2) : 0;
    if (is_reliable)
        type = minetest_read(reader, 1);
    if (type == PACKET_CONTROL)
        handle_control(connection, channel, reader);
    if (is_reliable && !acknowledge_datagram(connection, channel, sequence))
        return false;
    connection->received_bytes += reader->size;
    if (type != PACKET_SPLIT)
        return type == PACKET_WHOLE;
    minetest_read(reader, 4); // the command's serial number and part count
    return minetest_read(reader, 2) == 0;
}

bool minetest_receive(minetest_connection *connection, byte_reader *command) {
    uint8_t *bytes = connection->received.bytes;
    for (ssize_t size;
         (size = recv(connection->socket, bytes, MINETEST_MAX_DATAGRAM_SIZE, 0)) > 0;) {
        *command = bytes_make_reader(bytes, (size_t)size);
        if (parse_datagram(connection, command))
            return true;
    }
    return false;
}

// ---- Lifetime ----

bool minetest_connect(minetest_connection *connection, uint16_t port) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    connection->socket = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connection->socket < 0 ||
        connect(connection->socket, (const struct sockaddr *)&address, sizeof address) != 0) {
        bench_fail("cannot connect to Minetest on port %d: %s", port, strerror(errno));
        minetest_disconnect(connection);
        return false;
    }
    for (int channel = 0; channel < MINETEST_CHANNEL_COUNT; channel++)
        connection->channels[channel].next_sequence = FIRST_SEQUENCE;
    // Any reliable datagram, here the null command, makes the server assign a peer id.
    return minetest_send_reliably(connection, 0, &(minetest_packet){.size = 2});
}

void minetest_disconnect(minetest_connection *connection) {
    if (connection->socket >= 0)
        close(connection->socket);
}

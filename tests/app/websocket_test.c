// The network transport, on loopback, and the lanes that it multiplexes.
#include "driver_leaks.h" // libwebsockets leaks a TLS context when it cannot bind
#include "net/certificate.h"
#include "net/lanes.h"
#include "net/websocket.h"
#include "support/temp_dir.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct endpoint {
    transport *transport;
    connection *connection;
    size_t sizes[8]; // of the received messages
    int received_count, closed_count;
    bool was_opened, is_refusal;
    char reason[MAX_CLOSE_REASON_LENGTH + 1];
} endpoint;

typedef struct network {
    endpoint server, client;
    invite invite;
} network;

static message *create_pattern(size_t size) {
    uint8_t *bytes = malloc(size);
    assert_non_null(bytes);
    for (size_t index = 0; index < size; index++)
        bytes[index] = (uint8_t)(index % 251 + size);
    message *created = message_create(bytes, size);
    free(bytes);
    assert_non_null(created);
    return created;
}

static void assert_pattern(karst_bytes bytes) {
    message *expected = create_pattern(bytes.size);
    assert_int_equal(memcmp(bytes.data, expected->bytes, bytes.size), 0);
    message_release(expected);
}

static void send_pattern(const endpoint *sender, size_t size, lane lane) {
    message *message = create_pattern(size);
    connection_send(sender->connection, message, lane);
    message_release(message);
}

static void handle_opened(void *context, connection *connection) {
    endpoint *endpoint = context;
    endpoint->connection = connection;
    endpoint->was_opened = true;
}

static void handle_received(void *context, connection *, karst_bytes message) {
    endpoint *endpoint = context;
    assert_pattern(message);
    endpoint->sizes[endpoint->received_count++] = message.size;
}

static void handle_closed(void *context, connection *, const char *reason, bool is_refusal) {
    endpoint *endpoint = context;
    endpoint->connection = nullptr;
    endpoint->closed_count++;
    endpoint->is_refusal = is_refusal;
    snprintf(endpoint->reason, sizeof endpoint->reason, "%s", reason);
}

// The test's timeout ends a wait that never succeeds.
#define POLL_UNTIL(network, condition)                                                             \
    while (!(condition)) {                                                                         \
        if ((network).server.transport)                                                            \
            transport_poll((network).server.transport, 0);                                         \
        transport_poll((network).client.transport, 0.001);                                         \
    }

static void set_handlers(endpoint *endpoint) {
    endpoint->transport->handlers =
        (transport_handlers){handle_opened, handle_received, handle_closed, endpoint};
}

static void open_network(network *network, temp_dir *directory) {
    *network = (struct network){.invite.address.host = "127.0.0.1"};
    const char *path = temp_dir_get_path(directory, "certificate.pem");
    assert_ok(
        certificate_load(path, &network->invite.fingerprint, &error) &&
        websocket_listen(&network->server.transport, &network->invite.address, path, &error) &&
        websocket_open_client(&network->client.transport, &error));
    set_handlers(&network->server);
    set_handlers(&network->client);
}

static void connect_client(network *network) {
    assert_ok(websocket_connect(network->client.transport, &network->invite, nullptr, &error));
    POLL_UNTIL(*network, network->client.closed_count ||
                             (network->client.connection && network->server.connection));
}

static void close_network(network *network) {
    transport_destroy(network->client.transport);
    transport_destroy(network->server.transport);
}

static void test_urgent_message_overtakes_bulk(void **state) {
    network network;
    open_network(&network, *state);
    connect_client(&network);
    send_pattern(&network.server, MAX_MESSAGE_SIZE, LANE_BULK);
    send_pattern(&network.server, 1, LANE_BULK);
    POLL_UNTIL(network, network.client.connection->received_bytes > 0);
    send_pattern(&network.server, 2, LANE_URGENT);
    POLL_UNTIL(network, network.client.received_count == 3);
    assert_memory_equal(network.client.sizes, ((size_t[]){2, MAX_MESSAGE_SIZE, 1}),
                        3 * sizeof(size_t));
    assert_int_equal(network.server.connection->queued_bytes, 0);
    close_network(&network);
}

static void test_close_delivers_messages_and_a_printable_reason(void **state) {
    network network;
    open_network(&network, *state);
    connect_client(&network);
    send_pattern(&network.server, 5, LANE_URGENT);
    connection_close(network.server.connection, "bye\x1b[2J");
    POLL_UNTIL(network, network.client.closed_count && network.server.closed_count);
    assert_int_equal(network.client.received_count, 1);
    assert_string_equal(network.client.reason, "bye?[2J");
    assert_true(network.client.is_refusal);
    close_network(&network);
}

static void test_untrusted_peer_cannot_send_a_large_message(void **state) {
    network network;
    open_network(&network, *state);
    connect_client(&network);
    send_pattern(&network.client, MAX_HANDSHAKE_MESSAGE_SIZE, LANE_URGENT);
    send_pattern(&network.client, MAX_HANDSHAKE_MESSAGE_SIZE + 1, LANE_URGENT);
    POLL_UNTIL(network, network.client.closed_count);
    assert_int_equal(network.server.received_count, 1);
    assert_string_equal(network.client.reason, "a message exceeds 1024 bytes");
    close_network(&network);
}

static void test_another_certificate_is_refused(void **state) {
    network network;
    open_network(&network, *state);
    network.invite.fingerprint.bytes[31] ^= 1;
    connect_client(&network);
    assert_false(network.client.was_opened);
    assert_true(network.client.is_refusal);
    assert_non_null(strstr(network.client.reason, "certificate"));
    close_network(&network);
}

static void test_lost_server_is_no_refusal(void **state) {
    network network;
    open_network(&network, *state);
    connect_client(&network);
    transport_destroy(network.server.transport);
    network.server.transport = nullptr;
    POLL_UNTIL(network, network.client.closed_count);
    assert_false(network.client.is_refusal);
    if (websocket_connect(network.client.transport, &network.invite, nullptr, nullptr))
        POLL_UNTIL(network, network.client.closed_count == 2);
    assert_false(network.client.is_refusal);
    close_network(&network);
}

static void test_port_in_use_is_reported(void **state) {
    network network;
    open_network(&network, *state);
    transport *second;
    assert_fails(websocket_listen(&second, &network.invite.address,
                                  temp_dir_get_path(*state, "certificate.pem"), &error),
                 "already in use");
    close_network(&network);
}

static void test_lanes_survive_any_split_of_the_stream(void **) {
    enum { MESSAGE_COUNT = 200 };
    random_stream random = {7};
    lane_writer writer = {};
    lane_reader reader = {};
    size_t queued_bytes = 0, received_count = 0;
    for (int index = 0; index < MESSAGE_COUNT || queued_bytes > 0; index++) {
        if (index < MESSAGE_COUNT) {
            message *message = create_pattern((size_t)random_next_int(&random, 1, 3 << index % 15));
            assert_true(lane_writer_push(&writer, message, random_next(&random) % LANE_COUNT));
            queued_bytes += message->size;
            message_release(message);
        }
        uint8_t batch[MAX_BATCH_SIZE];
        const int size =
            index % 3 ? 0 : (int)lane_writer_fill(&writer, LANE_BULK, batch, &queued_bytes);
        for (int offset = 0; offset < size;) {
            karst_bytes part = {batch + offset, (size_t)random_next_int(&random, 1, size - offset)},
                        message;
            assert_ok(lane_reader_read(&reader, &part, MAX_MESSAGE_SIZE, &message, &error));
            offset = (int)((const uint8_t *)part.data - batch);
            if (message.size > 0)
                assert_pattern(message);
            received_count += message.size > 0;
        }
    }
    assert_int_equal(received_count, MESSAGE_COUNT);
    lane_writer_free(&writer);
    lane_reader_free(&reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_urgent_message_overtakes_bulk),
        temp_dir_test(test_close_delivers_messages_and_a_printable_reason),
        temp_dir_test(test_untrusted_peer_cannot_send_a_large_message),
        temp_dir_test(test_another_certificate_is_refused),
        temp_dir_test(test_lost_server_is_no_refusal),
        temp_dir_test(test_port_in_use_is_reported),
        cmocka_unit_test(test_lanes_survive_any_split_of_the_stream),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

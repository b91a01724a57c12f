#include "network/simulated_network.h"

#include "shared/array.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct packet {
    message *message;
    double arrives_at;
} packet;

typedef ARRAY(packet) packet_queue;

// One end of a connection.
typedef struct simulated_socket {
    connection base;
    struct simulated_socket *peer; // nullptr once either end has closed
    packet_queue lanes[LANE_COUNT], incoming;
    double link_free_at;
    double opens_at, closes_at; // infinite if that event is not due
    bool is_refusal;
    char reason[MAX_CLOSE_REASON_LENGTH + 1];
} simulated_socket;

typedef struct endpoint {
    transport base;
    network *network;
    ARRAY(simulated_socket *) sockets;
} endpoint;

static network *get_network(const simulated_socket *socket) {
    return ((endpoint *)socket->base.transport)->network;
}

static void push_packet(packet_queue *queue, packet packet) {
    assert_true(array_reserve(queue, queue->count + 1));
    queue->items[queue->count++] = packet;
}

static message *pop_packet(packet_queue *queue) {
    message *message = queue->items[0].message;
    memmove(queue->items, queue->items + 1, --queue->count * sizeof(packet));
    return message;
}

static void clear_queue(packet_queue *queue) {
    while (queue->count > 0)
        message_release(queue->items[--queue->count].message);
    array_free(queue);
    *queue = (packet_queue){};
}

static double get_last_arrival(const simulated_socket *socket) {
    return socket->incoming.count ? socket->incoming.items[socket->incoming.count - 1].arrives_at
                                  : 0;
}

// Puts queued messages in flight, as fast as the link allows.
static void transmit_messages(simulated_socket *socket) {
    constexpr double BUFFERED_SECONDS = 0.05;
    network *network = get_network(socket);
    for (lane lane = 0; lane < LANE_COUNT && socket->peer; lane++)
        while (socket->lanes[lane].count > 0 &&
               socket->link_free_at <= network->now + BUFFERED_SECONDS) {
            message *message = pop_packet(&socket->lanes[lane]);
            socket->base.queued_bytes -= message->size;
            socket->base.sent_bytes += message->size;
            socket->link_free_at = fmax(socket->link_free_at, network->now);
            if (network->bytes_per_second > 0)
                socket->link_free_at += (double)message->size / network->bytes_per_second;
            const double arrives_at = socket->link_free_at + network->delay +
                                      network->jitter * random_next_unit(&network->random);
            push_packet(&socket->peer->incoming,
                        (packet){message, fmax(arrives_at, get_last_arrival(socket->peer))});
        }
}

static void schedule_close(simulated_socket *socket, double time, const char *reason,
                           bool is_refusal) {
    socket->peer = nullptr;
    if (isfinite(socket->closes_at))
        return;
    socket->closes_at = time;
    socket->is_refusal = is_refusal;
    snprintf(socket->reason, sizeof socket->reason, "%s", reason);
}

static void send_message(connection *connection, message *message, lane lane) {
    simulated_socket *socket = (simulated_socket *)connection;
    push_packet(&socket->lanes[lane], (packet){message_retain(message)});
    connection->queued_bytes += message->size;
    transmit_messages(socket);
}

static void end_connection(simulated_socket *socket, const char *reason, bool is_refusal,
                           double peer_delay) {
    const double now = get_network(socket)->now;
    simulated_socket *peer = socket->peer;
    if (peer)
        schedule_close(peer, fmax(now + peer_delay, get_last_arrival(peer)), reason, is_refusal);
    clear_queue(&socket->incoming);
    schedule_close(socket, now, reason, is_refusal);
}

static void close_connection(connection *connection, const char *reason) {
    simulated_socket *socket = (simulated_socket *)connection;
    end_connection(socket, reason, true, get_network(socket)->delay);
}

static void destroy_socket(simulated_socket *socket) {
    end_connection(socket, "the connection was lost", false, get_network(socket)->delay);
    for (lane lane = 0; lane < LANE_COUNT; lane++)
        clear_queue(&socket->lanes[lane]);
    free(socket);
}

// Returns whether it called a handler.
static bool deliver_messages(simulated_socket *socket) {
    const transport_handlers *handlers = &socket->base.transport->handlers;
    const double now = get_network(socket)->now;
    bool has_delivered = socket->opens_at <= now;
    if (has_delivered) {
        socket->opens_at = INFINITY;
        handlers->opened(handlers->context, &socket->base);
    }
    while (isinf(socket->opens_at) && socket->incoming.count > 0 &&
           socket->incoming.items[0].arrives_at <= now) {
        message *message = pop_packet(&socket->incoming);
        socket->base.received_bytes += message->size;
        if (!socket->base.is_trusted && message->size > MAX_HANDSHAKE_MESSAGE_SIZE)
            close_connection(&socket->base, "a message exceeds the limit of a handshake");
        else
            handlers->received(handlers->context, &socket->base,
                               (karst_bytes){message->bytes, message->size});
        message_release(message);
        has_delivered = true;
    }
    return has_delivered;
}

static bool service_sockets(endpoint *endpoint) {
    const transport_handlers *handlers = &endpoint->base.handlers;
    bool has_delivered = false;
    for (size_t index = endpoint->sockets.count; index-- > 0;) {
        simulated_socket *socket = endpoint->sockets.items[index];
        const bool was_closing = socket->closes_at <= endpoint->network->now;
        transmit_messages(socket);
        has_delivered |= deliver_messages(socket);
        if (!was_closing || isfinite(socket->opens_at))
            continue;
        endpoint->sockets.items[index] = endpoint->sockets.items[--endpoint->sockets.count];
        handlers->closed(handlers->context, &socket->base, socket->reason, socket->is_refusal);
        destroy_socket(socket);
        has_delivered = true;
    }
    return has_delivered;
}

static void poll_endpoint(transport *transport, double timeout_seconds) {
    endpoint *endpoint = (struct endpoint *)transport;
    network *network = endpoint->network;
    if (service_sockets(endpoint) || timeout_seconds <= 0 || endpoint == network->listener)
        return;
    network->wait(network->context);
    service_sockets(endpoint);
}

static void destroy_endpoint(transport *transport) {
    endpoint *endpoint = (struct endpoint *)transport;
    while (endpoint->sockets.count > 0)
        destroy_socket(endpoint->sockets.items[--endpoint->sockets.count]);
    if (endpoint->network->listener == endpoint)
        endpoint->network->listener = nullptr;
    array_free(&endpoint->sockets);
    free(endpoint);
}

transport *network_open_client(network *network) {
    static const transport_operations operations = {send_message, close_connection, poll_endpoint,
                                                    destroy_endpoint};
    endpoint *endpoint = calloc(1, sizeof *endpoint);
    assert_non_null(endpoint);
    endpoint->base.operations = &operations;
    endpoint->network = network;
    return &endpoint->base;
}

transport *network_listen(network *network) {
    assert_null(network->listener);
    transport *transport = network_open_client(network);
    network->listener = (endpoint *)transport;
    return transport;
}

static simulated_socket *add_socket(endpoint *endpoint, double opens_at) {
    simulated_socket *socket = calloc(1, sizeof *socket);
    assert_true(socket && array_reserve(&endpoint->sockets, endpoint->sockets.count + 1));
    *socket = (simulated_socket){{&endpoint->base}, .opens_at = opens_at, .closes_at = INFINITY};
    return endpoint->sockets.items[endpoint->sockets.count++] = socket;
}

bool network_connect(transport *transport, const invite *, void *owner, karst_error *) {
    network *network = ((endpoint *)transport)->network;
    const double opens_at = network->now + 2 * network->delay;
    simulated_socket *socket =
        add_socket((endpoint *)transport, network->listener ? opens_at : INFINITY);
    socket->base.owner = owner;
    socket->base.is_trusted = true;
    if (network->listener) {
        socket->peer = add_socket(network->listener, network->now + network->delay);
        socket->peer->peer = socket;
    } else {
        schedule_close(socket, opens_at, "no Karst server answered", false);
    }
    return true;
}

void network_disconnect(transport *client, double server_delay) {
    const endpoint *endpoint = (struct endpoint *)client;
    for (size_t index = 0; index < endpoint->sockets.count; index++) {
        simulated_socket *socket = endpoint->sockets.items[index];
        if (socket->peer)
            clear_queue(&socket->peer->incoming);
        end_connection(socket, "the connection was lost", false, server_delay);
    }
}

static double read_clock(void *context) { return ((const network *)context)->now; }

clock_source network_get_clock(network *network) { return (clock_source){read_clock, network}; }

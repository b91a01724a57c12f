#include "net/websocket.h"

#include "common/failure.h"
#include "common/printable_text.h"
#include "net/certificate.h"
#include "net/lanes.h"
#include "platform/program/sockets.h"

#include <errno.h>
#include <libwebsockets.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PROTOCOL_NAME "karst"

enum {
    MAX_OPEN_FILES = 8192, // the library allocates tables of this size
    PING_SECONDS = 10,
    CLOSE_TIMEOUT_SECONDS = 2,
    MAX_PASSES = 16, // over the sockets in one poll; each moves one batch in each direction
    MAX_UNSENT_BYTES = 2 * MAX_BATCH_SIZE, // in the kernel, where nothing can overtake them
};

typedef struct websocket_transport {
    transport base;
    struct lws_context *context;
    lws_sorted_usec_list_t wake_timer;
    bool is_polling;
    bool has_backlog; // a socket has more to send or receive than one pass takes

    uint8_t batch[LWS_PRE + MAX_BATCH_SIZE];
} websocket_transport;

typedef struct websocket {
    connection base;
    struct lws *socket;
    lane_writer writer;
    lane_reader reader;
    fingerprint expected_fingerprint; // of an outgoing connection
    bool is_closing, is_refusal, is_write_requested;
    char reason[MAX_CLOSE_REASON_LENGTH + 1];
} websocket;

static websocket_transport *get_transport(const websocket *websocket) {
    return (websocket_transport *)websocket->base.transport;
}

// ---- Sending and closing ----

static void request_write(websocket *websocket) {
    if (!websocket->is_write_requested)
        lws_callback_on_writable(websocket->socket);
    websocket->is_write_requested = true;
}

// The first reason is kept.
static void set_reason(websocket *websocket, const char *reason, size_t length, bool is_refusal) {
    if (*websocket->reason)
        return;
    snprintf(websocket->reason, sizeof websocket->reason, "%.*s", (int)length, reason);
    replace_unprintable_characters(websocket->reason);
    websocket->is_refusal = is_refusal;
}

static void close_connection(connection *connection, const char *reason) {
    websocket *websocket = (struct websocket *)connection;
    if (websocket->is_closing)
        return;
    websocket->is_closing = true;
    set_reason(websocket, reason, strlen(reason), true);
    lws_set_timeout(websocket->socket, PENDING_TIMEOUT_USER_OK, CLOSE_TIMEOUT_SECONDS);
    request_write(websocket);
}

static void send_message(connection *connection, message *message, lane lane) {
    websocket *websocket = (struct websocket *)connection;
    if (websocket->is_closing)
        return;
    if (!lane_writer_push(&websocket->writer, message, lane)) {
        close_connection(connection, "no memory to send a message");
        return;
    }
    connection->queued_bytes += message->size;
    request_write(websocket);
}

// Returns false to close the socket.
static bool write_batch(websocket *websocket) {
    websocket->is_write_requested = false;
    uint8_t *batch = get_transport(websocket)->batch + LWS_PRE;
    const size_t size =
        lane_writer_fill(&websocket->writer, websocket->is_closing ? LANE_URGENT : LANE_BULK, batch,
                         &websocket->base.queued_bytes);
    if (size == 0 && websocket->is_closing) {
        lws_close_reason(websocket->socket, LWS_CLOSE_STATUS_NORMAL, (uint8_t *)websocket->reason,
                         strlen(websocket->reason));
        return false;
    }
    websocket->base.sent_bytes += size;
    if (size > 0 && lws_write(websocket->socket, batch, size, LWS_WRITE_BINARY) < 0)
        return false;
    get_transport(websocket)->has_backlog |= size > MAX_BATCH_SIZE / 2;
    if (websocket->base.queued_bytes > 0 || websocket->is_closing)
        request_write(websocket);
    return true;
}

// ---- Events ----

static void read_messages(websocket *websocket, karst_bytes stream) {
    connection *connection = &websocket->base;
    const transport_handlers *handlers = &connection->transport->handlers;
    connection->received_bytes += stream.size;
    get_transport(websocket)->has_backlog |= stream.size > MAX_BATCH_SIZE / 2;
    while (stream.size > 0 && !websocket->is_closing) {
        karst_bytes message;
        karst_error error;
        if (!lane_reader_read(&websocket->reader, &stream,
                              connection->is_trusted ? MAX_MESSAGE_SIZE
                                                     : MAX_HANDSHAKE_MESSAGE_SIZE,
                              &message, &error))
            close_connection(connection, error.message);
        else if (message.size > 0)
            handlers->received(handlers->context, connection, message);
    }
}

static void announce_connection(websocket *websocket) {
    const transport_handlers *handlers = &websocket->base.transport->handlers;
    socket_limit_unsent_bytes(lws_get_socket_fd(websocket->socket), MAX_UNSENT_BYTES);
    handlers->opened(handlers->context, &websocket->base);
}

static bool accept_connection(struct lws *socket) {
    websocket *accepted = malloc(sizeof *accepted);
    if (!accepted)
        return false;
    *accepted =
        (websocket){{.transport = lws_context_user(lws_get_context(socket))}, .socket = socket};
    lws_set_opaque_user_data(socket, accepted);
    lws_set_timer_usecs(socket, HANDSHAKE_TIMEOUT_SECONDS * LWS_US_PER_SEC);
    announce_connection(accepted);
    return true;
}

// Nothing but the WebSocket handshake has been sent before this check.
static void verify_server(websocket *websocket) {
    fingerprint actual;
    if (certificate_get_fingerprint(SSL_get0_peer_certificate(lws_get_ssl(websocket->socket)),
                                    &actual) &&
        memcmp(&actual, &websocket->expected_fingerprint, sizeof actual) == 0)
        announce_connection(websocket);
    else
        close_connection(&websocket->base, "the server's certificate does not match the invite");
}

static void finish_connection(websocket *websocket, struct lws *socket, const char *reason) {
    websocket_transport *transport = get_transport(websocket);
    lws_set_opaque_user_data(socket, nullptr);
    set_reason(websocket, reason, strlen(reason), false);
    websocket->is_closing = true;
    if (transport->is_polling)
        transport->base.handlers.closed(transport->base.handlers.context, &websocket->base,
                                        websocket->reason, websocket->is_refusal);
    if (!websocket->socket) // websocket_connect is still running, and frees it
        return;
    lane_writer_free(&websocket->writer);
    lane_reader_free(&websocket->reader);
    free(websocket);
}

static int handle_event(struct lws *socket, enum lws_callback_reasons event, void *, void *data,
                        size_t size) {
    enum { STATUS_SIZE = 2 }; // precedes the reason in a close frame
    websocket *websocket = socket ? lws_get_opaque_user_data(socket) : nullptr;
    if (event == LWS_CALLBACK_ESTABLISHED)
        return accept_connection(socket) ? 0 : -1;
    if (!websocket)
        return event == LWS_CALLBACK_HTTP ? -1 : 0;
    switch (event) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        verify_server(websocket);
        break;
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_CLIENT_RECEIVE:
        read_messages(websocket, (karst_bytes){data, size});
        break;
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_batch(websocket) ? 0 : -1;
    case LWS_CALLBACK_TIMER:
        if (!websocket->base.is_trusted)
            close_connection(&websocket->base, "the handshake timed out");
        break;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        websocket->is_closing = true;
        if (size > STATUS_SIZE)
            set_reason(websocket, (const char *)data + STATUS_SIZE, size - STATUS_SIZE, true);
        break;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        finish_connection(websocket, socket, "no Karst server answered");
        break;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        finish_connection(websocket, socket, "the connection was lost");
        break;
    default:
        break;
    }
    return 0;
}

// ---- The transport ----

// The timer may expire before the library starts to wait, which this then interrupts.
static void wake_service(lws_sorted_usec_list_t *timer) {
    lws_cancel_service(lws_container_of(timer, websocket_transport, wake_timer)->context);
}

static void poll_sockets(transport *base, double timeout_seconds) {
    websocket_transport *transport = (websocket_transport *)base;
    const bool waits = timeout_seconds > 0;
    // The library truncates the wait to whole milliseconds.
    const lws_usec_t microseconds = (lws_usec_t)ceil(timeout_seconds * 1000) * 1000 + 500;
    lws_sul_schedule(transport->context, 0, &transport->wake_timer, wake_service,
                     waits ? microseconds : LWS_SET_TIMER_USEC_CANCEL);
    transport->is_polling = true;
    transport->has_backlog = true;
    for (int pass = 0; pass < MAX_PASSES && transport->has_backlog; pass++) {
        transport->has_backlog = false;
        lws_service(transport->context, waits && pass == 0 ? 0 : -1);
    }
    transport->is_polling = false;
}

static void destroy_transport(transport *base) {
    websocket_transport *transport = (websocket_transport *)base;
    if (transport->context) {
        lws_sul_cancel(&transport->wake_timer);
        lws_context_destroy(transport->context);
    }
    free(transport);
}

static const transport_operations operations = {send_message, close_connection, poll_sockets,
                                                destroy_transport};
static const lws_retry_bo_t ping_policy = {.secs_since_valid_ping = PING_SECONDS,
                                           .secs_since_valid_hangup = SILENCE_TIMEOUT_SECONDS};
static const struct lws_protocols protocols[] = {
    {PROTOCOL_NAME, handle_event, .rx_buffer_size = MAX_BATCH_SIZE + 256}, {}};

// Completes `info`. Returns nullptr on failure, and leaves the cause in errno.
static websocket_transport *create_transport(struct lws_context_creation_info info) {
    websocket_transport *transport = calloc(1, sizeof *transport);
    if (!transport)
        return nullptr;
    transport->base.operations = &operations;
    lws_set_log_level(0, nullptr);
    set_open_file_limit(MAX_OPEN_FILES);
    info.user = transport;
    info.protocols = protocols;
    info.options |= LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS;
    info.alpn = "http/1.1";
    info.http_proxy_address = ""; // overrides the environment's
    info.pt_serv_buf_size = MAX_BATCH_SIZE + 1024;
    info.timeout_secs = HANDSHAKE_TIMEOUT_SECONDS;
    info.retry_and_idle_policy = &ping_policy;
    info.gid = info.uid = -1;
    if ((transport->context = lws_create_context(&info)))
        return transport;
    free(transport);
    return nullptr;
}

bool websocket_listen(transport **transport, network_address *address, const char *certificate_path,
                      karst_error *error) {
    if (strcmp(address->host, "localhost") == 0) // the library takes no names
        strcpy(address->host, "127.0.0.1");
    const bool is_ipv6 = strchr(address->host, ':');
    const bool is_wildcard = strcmp(address->host, is_ipv6 ? "::" : "0.0.0.0") == 0;
    errno = 0;
    websocket_transport *created = create_transport((struct lws_context_creation_info){
        .port = address->port,
        .iface = is_wildcard ? nullptr : address->host,
        .ssl_cert_filepath = certificate_path,
        .ssl_private_key_filepath = certificate_path,
        .ssl_options_set = SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1 | SSL_OP_NO_TLSv1_2,
        .options = LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND |
                   (is_ipv6 ? 0 : LWS_SERVER_OPTION_DISABLE_IPV6)});
    if (!created)
        return failure(error, KARST_ERROR_FILE, "cannot listen on %s: %s",
                       address_format(address).text,
                       errno ? strerror(errno) : "HOST must be an IP address of this computer");
    address->port =
        (uint16_t)lws_get_vhost_listen_port(lws_get_vhost_by_name(created->context, "default"));
    *transport = &created->base;
    return true;
}

bool websocket_open_client(transport **transport, karst_error *error) {
    websocket_transport *created =
        create_transport((struct lws_context_creation_info){.port = CONTEXT_PORT_NO_LISTEN});
    if (!created)
        return failure(error, KARST_ERROR_FILE, "cannot use the network: %s", strerror(errno));
    *transport = &created->base;
    return true;
}

bool websocket_connect(transport *base, const invite *invite, void *owner, karst_error *error) {
    websocket_transport *transport = (websocket_transport *)base;
    websocket *opened = malloc(sizeof *opened);
    if (!opened)
        return failure(error, KARST_ERROR_MEMORY, "no memory for a connection");
    *opened =
        (websocket){{base, owner, .is_trusted = true}, .expected_fingerprint = invite->fingerprint};
    const bool was_polling = transport->is_polling;
    transport->is_polling = false;
    // The fingerprint replaces the usual checks of the certificate.
    struct lws *socket = lws_client_connect_via_info(&(struct lws_client_connect_info){
        .context = transport->context,
        .address = invite->address.host,
        .port = invite->address.port,
        .ssl_connection = LCCSCF_USE_SSL | LCCSCF_ALLOW_SELFSIGNED | LCCSCF_ALLOW_INSECURE |
                          LCCSCF_ALLOW_EXPIRED | LCCSCF_SKIP_SERVER_CERT_HOSTNAME_CHECK |
                          LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
        .path = "/",
        .host = invite->address.host,
        .protocol = PROTOCOL_NAME,
        .alpn = "http/1.1",
        .opaque_user_data = opened,
        .retry_and_idle_policy = &ping_policy});
    transport->is_polling = was_polling;
    if (socket && !opened->is_closing) {
        opened->socket = socket;
        return true;
    }
    free(opened);
    return failure(error, KARST_ERROR_FILE, "cannot connect to %s: no Karst server answered",
                   address_format(&invite->address).text);
}

#include "net/uplink.h"

#include "common/failure.h"
#include "platform/program/entropy.h"

enum { RECEIPT_BYTES = 32 << 10, MAX_BACKLOG_BYTES = MAX_SERVER_RECORD_SIZE + (16 << 20) };

constexpr double RECEIPT_SECONDS = 1;

// The server sends its clock every second. Counting receipts excludes the client's own stalls.
enum { MAX_SILENT_RECEIPTS = 20 };

void uplink_close(uplink *uplink, const karst_error *cause) {
    if (uplink->state == UPLINK_CLOSING)
        return;
    uplink->error = *cause;
    uplink->may_reconnect = false;
    if (uplink->state != UPLINK_CLOSED)
        uplink->state = UPLINK_CLOSING;
    if (uplink->channel.connection)
        connection_close(uplink->channel.connection, cause->message);
    channel_consume(&uplink->channel, channel_get_backlog(&uplink->channel));
    uplink->record_size = 0;
}

static void handle_opened(void *, connection *connection) {
    uplink *uplink = connection->owner;
    uplink->channel.connection = connection;
    uplink->silent_count = 0;
    if (uplink->state == UPLINK_CLOSING)
        connection_close(connection, uplink->error.message);
    else
        uplink->state = UPLINK_OPEN;
}

static bool deliver_poses(const uplink *uplink, karst_bytes unordered, karst_error *error) {
    record record;
    size_t size;
    if (unordered.size == 0 || !uplink->desc.receive_poses)
        return true;
    if (!record_decode(unordered, MAX_MESSAGE_SIZE, &record, &size, error))
        return false;
    return size == unordered.size && record.type == RECORD_POSES
               ? uplink->desc.receive_poses(uplink->desc.context, &record, error)
               : failure(error, KARST_ERROR_DATA, "an unordered record does not hold poses");
}

static void handle_received(void *, connection *connection, karst_bytes message) {
    uplink *uplink = connection->owner;
    uplink->silent_count = 0;
    karst_bytes unordered;
    karst_error error;
    if (!channel_receive(&uplink->channel, message, &unordered, &error) ||
        !deliver_poses(uplink, unordered, &error) ||
        !(channel_get_backlog(&uplink->channel) <= MAX_BACKLOG_BYTES ||
          failure(&error, KARST_ERROR_LIMIT, "the server has sent more than a client can queue")))
        uplink_close(uplink, &error);
}

static void handle_closed(void *, connection *connection, const char *reason, bool is_refusal) {
    uplink *uplink = connection->owner;
    uplink->channel.connection = nullptr;
    if (uplink->state != UPLINK_CLOSING) {
        uplink->may_reconnect = !is_refusal || strcmp(reason, SERVER_CLOSED_REASON) == 0;
        describe_failure(&uplink->error, KARST_ERROR_FILE, "%s", reason);
    }
    uplink->state = UPLINK_CLOSED;
}

transport_handlers uplink_get_handlers(void) {
    return (transport_handlers){handle_opened, handle_received, handle_closed, nullptr};
}

bool uplink_connect(uplink *uplink, karst_error *error) {
    if (!uplink->session && !get_random_bytes(&uplink->session, sizeof uplink->session))
        return failure(error, KARST_ERROR_FILE, "the system has no source of random numbers");
    channel_free(&uplink->channel);
    uplink->has_logged_in = false;
    uplink->record_size = uplink->confirmed_size = 0;
    if (!uplink->desc.connect(uplink->desc.transport, &uplink->desc.invite, uplink, error))
        return false;
    uplink->state = UPLINK_CONNECTING;
    return true;
}

static bool answer_challenge(uplink *uplink, const record *input, karst_error *error) {
    const uplink_desc *desc = &uplink->desc;
    if (input->type != RECORD_CHALLENGE)
        return failure(error, KARST_ERROR_DATA, "the server did not begin with a challenge");
    if (!protocol_check_version(input->challenge.version, PROTOCOL_VERSION, error))
        return false;
    record output = {RECORD_LOGIN, .login = {.version = PROTOCOL_VERSION,
                                             .key = desc->identity.public_key,
                                             .signature = identity_sign(&desc->identity,
                                                                        &desc->invite.fingerprint,
                                                                        &input->challenge.value),
                                             .token = desc->invite.token,
                                             .is_headless = desc->is_headless,
                                             .session = uplink->session,
                                             .acked_sequence = uplink->acked_sequence,
                                             .baseline = karst_definition_get_baseline()}};
    memcpy(output.login.name, desc->name, sizeof output.login.name);
    channel_send(&uplink->channel, &output);
    uplink->has_logged_in = true;
    uplink_flush(uplink);
    return true;
}

bool uplink_read(uplink *uplink, record *record) {
    karst_error error;
    for (;;) {
        channel_consume(&uplink->channel, uplink->record_size);
        if (!channel_peek(&uplink->channel, MAX_SERVER_RECORD_SIZE, record, &uplink->record_size,
                          &error))
            break;
        if (uplink->record_size > 0 && record->type == RECORD_CLOCK)
            uplink->is_throttled = record->clock.is_throttled;
        if (uplink->record_size == 0 || uplink->has_logged_in)
            return uplink->record_size > 0;
        if (!answer_challenge(uplink, record, &error))
            break;
    }
    uplink_close(uplink, &error);
    return false;
}

// A large record is confirmed while it arrives, so that a slow download is not taken for a stall.
static uint64_t get_consumed_size(const uplink *uplink) {
    const channel *channel = &uplink->channel;
    return channel->consumed_size + (uplink->record_size ? 0 : channel_get_backlog(channel));
}

bool uplink_is_receipt_due(const uplink *uplink) {
    return get_consumed_size(uplink) >= uplink->confirmed_size + RECEIPT_BYTES;
}

void uplink_flush(uplink *uplink) {
    if (uplink->state != UPLINK_OPEN)
        return;
    const double now = clock_get_seconds(uplink->desc.clock);
    const bool is_periodic = now - uplink->receipt_at >= RECEIPT_SECONDS;
    if (is_periodic) {
        uplink->receipt_at = now;
        uplink->silent_count++;
    }
    if (uplink->silent_count > MAX_SILENT_RECEIPTS) {
        uplink_close(uplink, &(karst_error){KARST_ERROR_FILE, "the server has stopped answering"});
        uplink->may_reconnect = true;
        return;
    }
    if (uplink->has_logged_in && (is_periodic || uplink_is_receipt_due(uplink))) {
        if (get_consumed_size(uplink) > uplink->confirmed_size)
            uplink->confirmed_size = get_consumed_size(uplink);
        channel_send(&uplink->channel,
                     &(record){RECORD_RECEIPT, .consumed_size = uplink->confirmed_size});
    }
    if (!channel_flush(&uplink->channel, (karst_bytes){}))
        uplink_close(uplink, &(karst_error){KARST_ERROR_MEMORY, "no memory to send a message"});
}

void uplink_free(uplink *uplink) { channel_free(&uplink->channel); }

#include "net/channel.h"

#include "common/failure.h"

enum { MAX_SEGMENT_SIZE = 256 << 10, MAX_LENGTH_BITS = 21 };

static bool send_message(connection *connection, karst_bytes unordered, karst_bytes segment) {
    byte_buffer bytes = {};
    byte_buffer_append(&bytes, unordered.data, unordered.size);
    wire_insert_length(&bytes, 0);
    byte_buffer_append(&bytes, segment.data, segment.size);
    message *message = bytes.failed ? nullptr : message_create(bytes.bytes, bytes.size);
    byte_buffer_free(&bytes);
    if (!message)
        return false;
    connection_send(connection, message, segment.size ? LANE_BULK : LANE_URGENT);
    message_release(message);
    return true;
}

bool channel_flush(channel *channel, karst_bytes unordered) {
    byte_buffer *outbox = &channel->outbox;
    bool ok = !outbox->failed;
    if (unordered.size > 0 && (channel->connection->queued_bytes > 0 || outbox->size == 0)) {
        ok = ok && send_message(channel->connection, unordered, (karst_bytes){});
        unordered.size = 0;
    }
    for (size_t offset = 0; ok && offset < outbox->size; offset += MAX_SEGMENT_SIZE) {
        const size_t remaining = outbox->size - offset;
        ok = send_message(channel->connection, unordered,
                          (karst_bytes){outbox->bytes + offset, remaining < MAX_SEGMENT_SIZE
                                                                    ? remaining
                                                                    : MAX_SEGMENT_SIZE});
        unordered.size = 0;
    }
    channel->sent_size += outbox->size;
    byte_buffer_clear(outbox);
    return ok;
}

bool channel_receive(channel *channel, karst_bytes message, karst_bytes *unordered,
                     karst_error *error) {
    byte_reader reader = bytes_make_reader(message.data, message.size);
    unordered->size = bytes_read_varint(&reader, MAX_LENGTH_BITS);
    unordered->data = bytes_read(&reader, unordered->size);
    if (reader.failed)
        return failure(error, KARST_ERROR_DATA, "a message of %zu bytes is malformed",
                       message.size);
    byte_buffer_append(&channel->inbox, reader.bytes + reader.offset, bytes_get_remaining(&reader));
    return !channel->inbox.failed || failure(error, KARST_ERROR_MEMORY, "no memory for a message");
}

bool channel_peek(const channel *channel, size_t max_size, record *record, size_t *size,
                  karst_error *error) {
    *size = 0;
    return channel_get_backlog(channel) == 0 ||
           record_decode((karst_bytes){channel->inbox.bytes + channel->inbox_offset,
                                       channel_get_backlog(channel)},
                         max_size, record, size, error);
}

void channel_consume(channel *channel, size_t size) {
    channel->inbox_offset += size;
    channel->consumed_size += size;
    if (channel->inbox_offset < channel_get_backlog(channel))
        return;
    byte_buffer_remove_prefix(&channel->inbox, channel->inbox_offset);
    channel->inbox_offset = 0;
}

void channel_free(channel *channel) {
    byte_buffer_free(&channel->outbox);
    byte_buffer_free(&channel->inbox);
    *channel = (struct channel){};
}

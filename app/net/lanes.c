#include "net/lanes.h"

#include "common/failure.h"

#include <string.h>

enum { LAST_FRAGMENT = 1, LANE_SHIFT = 1, SIZE_SHIFT = 2 };

static size_t min_size(size_t first, size_t second) { return first < second ? first : second; }

bool lane_writer_push(lane_writer *writer, message *message, lane lane) {
    struct lane_queue *queue = &writer->queues[lane];
    if (queue->first > queue->messages.count / 2) {
        queue->messages.count -= queue->first;
        memmove((void *)queue->messages.items, (void *)(queue->messages.items + queue->first),
                queue->messages.count * sizeof(struct message *));
        queue->first = 0;
    }
    if (!array_reserve(&queue->messages, queue->messages.count + 1))
        return false;
    queue->messages.items[queue->messages.count++] = message_retain(message);
    return true;
}

bool lane_writer_is_empty(const lane_writer *writer, lane lane) {
    return writer->queues[lane].first == writer->queues[lane].messages.count;
}

size_t lane_writer_fill(lane_writer *writer, lane last_lane, uint8_t batch[MAX_BATCH_SIZE],
                        size_t *queued_bytes) {
    size_t batch_size = 0;
    for (lane lane = 0; lane <= last_lane; lane++) {
        struct lane_queue *queue = &writer->queues[lane];
        while (!lane_writer_is_empty(writer, lane) &&
               batch_size + FRAGMENT_HEADER_SIZE < MAX_BATCH_SIZE) {
            message *message = queue->messages.items[queue->first];
            const size_t size = min_size(message->size - queue->offset,
                                         MAX_BATCH_SIZE - FRAGMENT_HEADER_SIZE - batch_size);
            const bool is_last = queue->offset + size == message->size;
            const size_t header = size << SIZE_SHIFT | (size_t)lane << LANE_SHIFT | is_last;
            batch[batch_size++] = (uint8_t)header;
            batch[batch_size++] = (uint8_t)(header >> 8);
            memcpy(batch + batch_size, message->bytes + queue->offset, size);
            batch_size += size;
            *queued_bytes -= size;
            queue->offset = is_last ? 0 : queue->offset + size;
            queue->first += is_last;
            if (is_last)
                message_release(message);
        }
    }
    return batch_size;
}

void lane_writer_free(lane_writer *writer) {
    for (struct lane_queue *queue = writer->queues; queue < writer->queues + LANE_COUNT; queue++) {
        for (size_t index = queue->first; index < queue->messages.count; index++)
            message_release(queue->messages.items[index]);
        heap_free((void *)queue->messages.items);
    }
}

static const uint8_t *consume_bytes(karst_bytes *stream, size_t size) {
    const uint8_t *bytes = stream->data;
    *stream = (karst_bytes){bytes + size, stream->size - size};
    return bytes;
}

bool lane_reader_read(lane_reader *reader, karst_bytes *stream, size_t max_size,
                      karst_bytes *message, karst_error *error) {
    *message = (karst_bytes){};
    while (stream->size > 0 && message->size == 0) {
        if (reader->header_size < FRAGMENT_HEADER_SIZE) {
            reader->header |= (unsigned)*consume_bytes(stream, 1) << 8 * reader->header_size++;
            reader->remaining_size = reader->header >> SIZE_SHIFT;
            continue;
        }
        auto partial = &reader->partial[reader->header >> LANE_SHIFT & 1];
        if (reader->remaining_size == 0)
            return failure(error, KARST_ERROR_DATA, "a message has an empty fragment");
        if (partial->count + reader->remaining_size > max_size)
            return failure(error, KARST_ERROR_LIMIT, "a message exceeds %zu bytes", max_size);
        const size_t size = min_size(reader->remaining_size, stream->size);
        if (!array_reserve(partial, partial->count + size))
            return failure(error, KARST_ERROR_MEMORY, "no memory to receive a message");
        memcpy(partial->items + partial->count, consume_bytes(stream, size), size);
        partial->count += size;
        reader->remaining_size -= size;
        if (reader->remaining_size > 0)
            continue;
        if (reader->header & LAST_FRAGMENT) {
            *message = (karst_bytes){partial->items, partial->count};
            partial->count = 0;
        }
        reader->header = reader->header_size = 0;
    }
    return true;
}

void lane_reader_free(lane_reader *reader) {
    for (lane lane = 0; lane < LANE_COUNT; lane++)
        array_free(&reader->partial[lane]);
}

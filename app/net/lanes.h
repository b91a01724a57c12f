// Multiplexes a connection's lanes over one byte stream. A message is sent as fragments, each after
// a little-endian 16-bit header: its size times 4, plus 2 for LANE_BULK, plus 1 if it is the last.
#pragma once

#include "net/transport.h"
#include "shared/array.h"

enum { FRAGMENT_HEADER_SIZE = 2, MAX_BATCH_SIZE = 16000 }; // a batch fits one TLS record

// The zero value of each is empty.
typedef struct lane_writer {
    struct lane_queue {
        ARRAY(message *) messages;
        size_t first;  // the index of the message being sent
        size_t offset; // of its next byte
    } queues[LANE_COUNT];
} lane_writer;

typedef struct lane_reader {
    ARRAY(uint8_t) partial[LANE_COUNT]; // the start of each lane's next message
    unsigned header, header_size;       // of the current fragment, as far as it has arrived
    size_t remaining_size;              // of its bytes
} lane_reader;

// Retains `message`. Returns false if memory runs out.
[[nodiscard]] bool lane_writer_push(lane_writer *writer, message *message, lane lane);

bool lane_writer_is_empty(const lane_writer *writer, lane lane);

// Moves queued bytes to `batch`, urgent ones first, from the lanes up to `last_lane`. Returns the
// size of `batch`, and subtracts the bytes of messages in it from `queued_bytes`.
size_t lane_writer_fill(lane_writer *writer, lane last_lane, uint8_t batch[MAX_BATCH_SIZE],
                        size_t *queued_bytes);
void lane_writer_free(lane_writer *writer);

// Consumes `stream` up to the end of the next message, and sets `message`, which is valid until the
// next call. If `stream` ends first, `message` is empty. Fails if a fragment is empty or a message
// exceeds `max_size`.
[[nodiscard]] bool lane_reader_read(lane_reader *reader, karst_bytes *stream, size_t max_size,
                                    karst_bytes *message, karst_error *error);
void lane_reader_free(lane_reader *reader);

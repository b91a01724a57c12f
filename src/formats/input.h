// A sequential reader of an untrusted file, with incremental decompression. The first failure sets
// `error` and is sticky: later reads return zero or null.
#pragma once

#include "base/buffer.h"
#include "base/progress.h"
#include "shared/byte_reader.h"

#include <zlib.h>

enum { INPUT_MAX_MEBIBYTES = 768 }; // before and after decompression

typedef struct input {
    byte_reader reader; // inflating moves its bytes
    karst_error *error;
    progress_range progress; // reads report its start; decoding cells advances it

    bool inflating;
    z_stream stream;
    buffer inflated;
    size_t discarded_size;
} input;

static inline input input_make(const void *bytes, size_t size, karst_error *error) {
    return (input){.reader = bytes_make_reader(bytes, size), .error = error};
}

// Treats the remaining bytes as a gzip or zlib stream. Offsets restart at zero.
void input_inflate(input *input, heap *heap);

// May release the decompressed bytes that have been read, which invalidates earlier offsets.
void input_discard_consumed(input *input);

// Decompresses and verifies the rest of the stream. No read may follow.
[[nodiscard]] bool input_finish(input *input);
void input_close(input *input);

// Sets KARST_ERROR_DATA unless an error is already set. Always returns false.
bool input_fail(input *input, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Marks `input` as failed unless `succeeded`. The caller has already set `error`.
static inline bool input_check(input *input, bool succeeded) {
    return bytes_expect(&input->reader, succeeded);
}

// Reports `done` of `total` units of `progress`. A cancellation is a sticky failure.
static inline bool input_report_progress(input *input, size_t done, size_t total) {
    return !input->reader.failed &&
           input_check(input, progress_update(input->progress, done, total, input->error));
}

// Returns the next `count` bytes, valid until the next read, or null on failure.
const uint8_t *input_read_bytes(input *input, size_t count);

uint32_t input_read_big_endian(input *input, int width); // unsigned, of `width` bytes
int32_t input_read_int32_le(input *input);

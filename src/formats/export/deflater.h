// Compresses a stream of bytes into a file. A write error is left in the FILE.
#pragma once

#include "base/buffer.h"

#include <stdio.h>
#include <zlib.h>

enum { DEFLATER_BATCH_BYTES = 1 << 16 };

// Append to `batch`, and check `batch.failed` at the end.
typedef struct deflater {
    buffer batch; // not yet compressed
    z_stream stream;
    FILE *file;
} deflater;

// Writes gzip's framing if `is_gzip`, and otherwise zlib's. Call deflater_close even on failure.
[[nodiscard]] bool deflater_open(deflater *deflater, heap *heap, FILE *file, bool is_gzip,
                                 karst_error *error);
void deflater_close(deflater *deflater);

// Empties the batch. `flush` is as zlib's deflate takes it.
void deflater_compress(deflater *deflater, int flush);

static inline void deflater_compress_if_full(deflater *deflater) {
    if (deflater->batch.size > DEFLATER_BATCH_BYTES)
        deflater_compress(deflater, Z_NO_FLUSH);
}

// Run-length coding is far faster than matching, and suits an array that is mostly zero.
void deflater_select_run_length_coding(deflater *deflater);

// Ends the stream.
[[nodiscard]] bool deflater_finish(deflater *deflater, karst_error *error);

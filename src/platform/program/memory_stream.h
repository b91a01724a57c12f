// A stdio stream that writes to memory.
#pragma once

#include <stdio.h>

// It must not be moved while open. `text` is null-terminated.
typedef struct memory_stream {
    FILE *file;
    char *text;
    size_t size;
} memory_stream;

// Each returns false if out of memory. Flushing and closing update `text` and `size`. After
// closing, even if that fails, the caller frees `text`.
[[nodiscard]] bool memory_stream_open(memory_stream *stream);
[[nodiscard]] bool memory_stream_flush(memory_stream *stream);
[[nodiscard]] bool memory_stream_close(memory_stream *stream);

// A growable sequence of bytes. The zero value is empty.
#pragma once

#include "karst.h"

typedef struct byte_buffer {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed; // an insertion ran out of memory; stays set until byte_buffer_free
} byte_buffer;

// `bytes` must not point into `buffer`.
void byte_buffer_insert(byte_buffer *buffer, size_t offset, const void *bytes, size_t size);
void byte_buffer_append(byte_buffer *buffer, const void *bytes, size_t size);

// If that empties a large `buffer`, its memory is released.
void byte_buffer_remove_prefix(byte_buffer *buffer, size_t size);

void byte_buffer_free(byte_buffer *buffer);

static inline void byte_buffer_clear(byte_buffer *buffer) {
    byte_buffer_remove_prefix(buffer, buffer->size);
}

static inline karst_bytes byte_buffer_get_bytes(const byte_buffer *buffer) {
    return (karst_bytes){buffer->bytes, buffer->size};
}

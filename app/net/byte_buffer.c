#include "net/byte_buffer.h"

#include "shared/array.h"

#include <string.h>

enum { MAX_IDLE_CAPACITY = 64 << 10 };

void byte_buffer_insert(byte_buffer *buffer, size_t offset, const void *bytes, size_t size) {
    if (size == 0 || buffer->failed)
        return;
    if (size > buffer->capacity - buffer->size)
        buffer->bytes =
            array_grow(nullptr, buffer->bytes, &buffer->capacity, buffer->size + size, 1);
    buffer->failed = size > buffer->capacity - buffer->size;
    if (buffer->failed)
        return;
    if (offset < buffer->size)
        memmove(buffer->bytes + offset + size, buffer->bytes + offset, buffer->size - offset);
    memcpy(buffer->bytes + offset, bytes, size);
    buffer->size += size;
}

void byte_buffer_append(byte_buffer *buffer, const void *bytes, size_t size) {
    byte_buffer_insert(buffer, buffer->size, bytes, size);
}

void byte_buffer_remove_prefix(byte_buffer *buffer, size_t size) {
    buffer->size -= size;
    if (buffer->size > 0 && size > 0)
        memmove(buffer->bytes, buffer->bytes + size, buffer->size);
    if (buffer->size == 0 && buffer->capacity > MAX_IDLE_CAPACITY && !buffer->failed)
        byte_buffer_free(buffer);
}

void byte_buffer_free(byte_buffer *buffer) {
    heap_free(buffer->bytes);
    *buffer = (byte_buffer){};
}

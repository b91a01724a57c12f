#include "base/buffer.h"

#include "shared/array.h"

#include <stdckdint.h>
#include <string.h>

constexpr size_t MAX_RETAINED_CAPACITY = 8 << 20;

bool buffer_reserve(buffer *buffer, size_t size) {
    size_t min_capacity;
    if (ckd_add(&min_capacity, buffer->size, size))
        return false;
    if (!buffer->bytes || min_capacity > buffer->capacity)
        buffer->bytes = array_grow(buffer->heap, buffer->bytes, &buffer->capacity, min_capacity, 1);
    return buffer->bytes && min_capacity <= buffer->capacity;
}

void buffer_append(buffer *buffer, const void *bytes, size_t size) {
    void *appended = buffer_extend(buffer, size);
    if (appended && size)
        memcpy(appended, bytes, size);
}

void buffer_clear(buffer *buffer) {
    if (buffer->capacity > MAX_RETAINED_CAPACITY)
        buffer_free(buffer);
    buffer_truncate(buffer, 0);
}

void buffer_free(buffer *buffer) {
    heap_free(buffer->bytes);
    *buffer = (struct buffer){.heap = buffer->heap};
}

// The growable array of shared/array.h, in bytes, on a given heap. `failed` is sticky, so a writer
// checks it once, at the end.
#pragma once

#include "shared/heap.h"

// Initialize as {.heap = heap}.
typedef struct buffer {
    heap *heap;
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
} buffer;

// Ensures that appending `size` more bytes will not allocate. Returns false if out of memory, and
// then does not set `failed`.
[[nodiscard]] bool buffer_reserve(buffer *buffer, size_t size);

// Appends `size` uninitialized bytes and returns them. Returns nullptr if the buffer has failed.
[[nodiscard]] static inline void *buffer_extend(buffer *buffer, size_t size) {
    if (buffer->failed || ((!buffer->bytes || size > buffer->capacity - buffer->size) &&
                           !buffer_reserve(buffer, size))) {
        buffer->failed = true;
        return nullptr;
    }
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

void buffer_append(buffer *buffer, const void *bytes, size_t size);

// Keeps the first `size` bytes and the capacity, and resets `failed`.
static inline void buffer_truncate(buffer *buffer, size_t size) {
    buffer->size = size;
    buffer->failed = false;
}

// Both leave the buffer empty and usable. The first keeps a capacity of up to 8 MiB.
void buffer_clear(buffer *buffer);
void buffer_free(buffer *buffer);

#define BUFFER_ITEMS(type, buffer) ((type *)(void *)(buffer).bytes)
#define BUFFER_COUNT(type, buffer) ((buffer).size / sizeof(type))

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be in parentheses
#define BUFFER_APPEND(type, buffer, ...)                                                           \
    do {                                                                                           \
        type *appended = buffer_extend(buffer, sizeof(type));                                      \
        if (appended)                                                                              \
            *appended = __VA_ARGS__;                                                               \
    } while (0)

#define FOR_BUFFER(type, item, buffer)                                                             \
    for (type *item = BUFFER_ITEMS(type, buffer),                                                  \
              *item##_end = item ? item + BUFFER_COUNT(type, buffer) : item;                       \
         item != item##_end; item++)
// NOLINTEND(bugprone-macro-parentheses)

// A binary min-heap in a buffer of int64_t. Entries are ordered by priority, then by value.
#pragma once

#include "base/buffer.h"

// Sets `queue->failed` if out of memory.
static inline void priority_queue_push(buffer *queue, int32_t priority, uint32_t value) {
    const int64_t key = priority * (INT64_C(1) << 32) + value;
    if (!buffer_extend(queue, sizeof key))
        return;
    int64_t *keys = BUFFER_ITEMS(int64_t, *queue);
    size_t index = BUFFER_COUNT(int64_t, *queue) - 1;
    for (; index > 0 && keys[(index - 1) / 2] > key; index = (index - 1) / 2)
        keys[index] = keys[(index - 1) / 2];
    keys[index] = key;
}

// Returns the lowest priority, or INT32_MAX if `queue` is empty.
static inline int32_t priority_queue_peek(const buffer *queue) {
    return queue->size ? (int32_t)(*BUFFER_ITEMS(int64_t, *queue) >> 32) : INT32_MAX;
}

// Removes the first entry of `queue`, which must not be empty, and returns its value.
static inline uint32_t priority_queue_pop(buffer *queue) {
    int64_t *keys = BUFFER_ITEMS(int64_t, *queue);
    queue->size -= sizeof *keys;
    const size_t count = BUFFER_COUNT(int64_t, *queue);
    const int64_t lowest = keys[0], moved = keys[count];
    size_t index = 0;
    for (size_t child = 1; child < count; child = 2 * index + 1) {
        child += child + 1 < count && keys[child + 1] < keys[child];
        if (keys[child] >= moved)
            break;
        keys[index] = keys[child];
        index = child;
    }
    keys[index] = moved;
    return (uint32_t)lowest;
}

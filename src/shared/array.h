// The growable array.
#pragma once

#include "shared/heap.h"

// Reallocates `items` to hold at least `min_count` items, and updates `*capacity`.
// If out of memory, returns `items` and changes nothing.
[[nodiscard]] void *array_grow(heap *heap, void *items, size_t *capacity, size_t min_count,
                               size_t item_size);

// A typed array on the C library's heap, for the program. The zero value is empty. The library
// allocates from its host, and so uses base/buffer.h.
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Ensures a capacity of `min_count` items. Returns false if out of memory. Both arguments are
// evaluated more than once.
#define array_reserve(array, min_count)                                                            \
    (((array)->items && (array)->capacity >= (min_count)) ||                                       \
     ((array)->items = array_grow(nullptr, (array)->items, &(array)->capacity, (min_count),        \
                                  sizeof *(array)->items),                                         \
      (array)->capacity >= (min_count)))

#define array_free(array) heap_free((array)->items)

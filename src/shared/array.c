#include "shared/array.h"

#include <stdckdint.h>

void *array_grow(heap *heap, void *items, size_t *capacity, size_t min_count, size_t item_size) {
    constexpr size_t extra_bytes = 256;
    size_t new_capacity, size;
    if (ckd_add(&new_capacity, min_count, *capacity / 2 + extra_bytes / item_size) ||
        ckd_mul(&size, new_capacity, item_size))
        return items;
    void *grown = heap_resize(heap, items, size);
    if (!grown)
        return items;
    *capacity = new_capacity;
    return grown;
}

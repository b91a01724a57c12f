#include "shared/heap.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Precedes each block. `allocator` is a copy, since a clip may outlive its world.
typedef struct header {
    alignas(max_align_t) karst_allocator allocator;
    size_t size;    // of the whole allocation
    size_t padding; // before the header
} header;

constexpr size_t MAX_BLOCK_SIZE = SIZE_MAX / 2;

static bool has_host_allocator(heap *heap) { return heap && heap->reallocate; }

void *heap_reallocate(heap *heap, void *block, size_t old_size, size_t size) {
    if (!block && size == 0)
        return nullptr;
    if (has_host_allocator(heap))
        return heap->reallocate(heap->context, block, block ? old_size : 0, size);
    if (size > 0)
        return realloc(block, size);
    free(block);
    return nullptr;
}

static void *write_header(heap *heap, char *allocation, size_t size, size_t padding) {
    if (!allocation)
        return nullptr;
    header *start = (header *)(void *)(allocation + padding);
    *start = (header){heap ? *heap : (karst_allocator){0}, size, padding};
    return start + 1;
}

void *heap_allocate(heap *heap, size_t size) { return heap_resize(heap, nullptr, size); }

char *heap_copy_string(heap *heap, const char *text) {
    char *copy = heap_allocate(heap, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : nullptr;
}

void *heap_allocate_zeroed(heap *heap, size_t count, size_t size) {
    if (size && count > MAX_BLOCK_SIZE / size)
        return nullptr;
    size *= count;
    // Only calloc can zero pages without touching them.
    if (!has_host_allocator(heap))
        return write_header(heap, calloc(1, sizeof(header) + size), sizeof(header) + size, 0);
    void *block = heap_allocate(heap, size);
    return block ? memset(block, 0, size) : nullptr;
}

void *heap_allocate_aligned(heap *heap, size_t size) {
    if (size > MAX_BLOCK_SIZE)
        return nullptr;
    size += sizeof(header) + HEAP_ALIGNMENT;
    char *allocation = heap_reallocate(heap, nullptr, 0, size);
    size_t excess = ((uintptr_t)allocation + sizeof(header)) % HEAP_ALIGNMENT;
    return write_header(heap, allocation, size, HEAP_ALIGNMENT - excess);
}

void *heap_resize(heap *heap, void *block, size_t size) {
    if (size > MAX_BLOCK_SIZE)
        return nullptr;
    size += sizeof(header);
    if (!block)
        return write_header(heap, heap_reallocate(heap, nullptr, 0, size), size, 0);
    header *start = (header *)block - 1, old = *start;
    assert(old.padding == 0);
    return write_header(&old.allocator, heap_reallocate(&old.allocator, start, old.size, size),
                        size, 0);
}

void heap_free(void *block) {
    if (!block)
        return;
    header old = ((header *)block)[-1];
    heap_reallocate(&old.allocator, (char *)block - sizeof old - old.padding, old.size, 0);
}

void *heap_allocate_for_zstd(void *heap, size_t size) { return heap_allocate(heap, size); }

void *heap_allocate_for_zlib(void *heap, unsigned count, unsigned size) {
    return heap_allocate(heap, (size_t)count * size);
}

void heap_free_for_library(void *heap, void *block) {
    (void)heap;
    heap_free(block);
}

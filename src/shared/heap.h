// Thread-safe allocation from the host's allocator. Each block records its allocator, so freeing
// it needs no heap.
#pragma once

#include "karst.h"

// A null heap, or one without a function, is the C library's.
typedef const karst_allocator heap;

enum { HEAP_ALIGNMENT = 64 };

// Each returns nullptr only if out of memory, even for a `size` of 0.
[[nodiscard]] void *heap_allocate(heap *heap, size_t size);
[[nodiscard]] void *heap_allocate_zeroed(heap *heap, size_t count, size_t size);
[[nodiscard]] char *heap_copy_string(heap *heap, const char *text);

// The block is aligned to HEAP_ALIGNMENT, and cannot be resized.
[[nodiscard]] void *heap_allocate_aligned(heap *heap, size_t size);

// `block` may be null. On failure it stays valid.
[[nodiscard]] void *heap_resize(heap *heap, void *block, size_t size);

// `block` may be null.
void heap_free(void *block);

// Callbacks for ZSTD_customMem and z_stream, whose opaque pointer must be the heap.
void *heap_allocate_for_zstd(void *heap, size_t size);
void *heap_allocate_for_zlib(void *heap, unsigned count, unsigned size);
void heap_free_for_library(void *heap, void *block);

// Calls the allocator with no header, for a caller that tracks sizes, as Lua does. A `size` of 0
// frees `block`.
void *heap_reallocate(heap *heap, void *block, size_t old_size, size_t size);

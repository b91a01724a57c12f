// A thread-safe pool of reference-counted buffers for channels, meshes and jobs. Released buffers
// go to a free list per size class, so steady streaming never calls the heap.
#pragma once

#include "shared/heap.h"

typedef struct pool pool;

enum { POOL_ALIGNMENT = HEAP_ALIGNMENT };

[[nodiscard]] pool *pool_create(heap *heap);
void pool_destroy(pool *pool); // also frees every buffer

// Reserves address space for `bytes` in total. Pages are committed on first use.
[[nodiscard]] bool pool_reserve(pool *pool, size_t bytes);

// Returns an uninitialized buffer with one reference, or nullptr if out of memory.
[[nodiscard]] void *pool_allocate(pool *pool, size_t bytes);

// Replaces `buffer`, which may be null, with an unshared one of `bytes` that has the same first
// `kept_bytes`. The result may be `buffer` itself. On failure `buffer` stays valid.
[[nodiscard]] void *pool_resize(pool *pool, void *buffer, size_t kept_bytes, size_t bytes);
bool pool_can_reuse(const void *buffer, size_t bytes); // if true, pool_resize cannot fail

// Both accept nullptr. Releasing the last reference returns `buffer` to its free list.
void pool_retain(const void *buffer);
void pool_release(const void *buffer);

size_t pool_get_used_bytes(pool *pool);

// Returns the heap that `pool` takes its slabs from.
heap *pool_get_heap(const pool *pool);

// Returns a heap that allocates from `pool`, for a `buffer` that grows during streaming.
heap *pool_get_allocator(const pool *pool);

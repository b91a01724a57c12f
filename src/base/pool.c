#include "base/pool.h"
#include "platform/memory.h"
#include "platform/thread.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(address, size) (void)0
#endif

enum { SIZE_CLASS_COUNT = 26, SLAB_BYTES = 16 << 20, HEADROOM_BYTES = 16 << 20 };

// In each size class from LARGE_BYTES up, only this many free buffers keep their pages.
enum { LARGE_BYTES = 128 << 10, MAX_RESIDENT_FREE_BUFFERS = 4 };

typedef struct header {
    alignas(POOL_ALIGNMENT) pool *pool;
    struct header *next_free;
    atomic_int references;
    int size_class;
    bool is_discarded; // free, and its pages are returned to the system
} header;

typedef struct slab {
    alignas(POOL_ALIGNMENT) struct slab *next;
    size_t size, used_bytes;
} slab;

struct pool {
    heap *heap;
    karst_allocator allocator;
    mutex lock;
    slab *slabs;
    header *free[SIZE_CLASS_COUNT];
    size_t reserved;
    atomic_size_t used;
};

static size_t get_class_bytes(int size_class) { return (size_t)POOL_ALIGNMENT << size_class; }
static header *get_header(const void *buffer) { return (header *)buffer - 1; }

static void *reallocate_from_pool(void *pool, void *buffer, size_t old_size, size_t size) {
    if (size > 0)
        return pool_resize(pool, buffer, old_size, size);
    pool_release(buffer);
    return nullptr;
}

pool *pool_create(heap *heap) {
    pool *pool = heap_allocate_zeroed(heap, 1, sizeof *pool);
    if (!pool)
        return nullptr;
    pool->heap = heap;
    pool->allocator = (karst_allocator){.reallocate = reallocate_from_pool, .context = pool};
    mutex_init(&pool->lock);
    return pool;
}

void pool_destroy(pool *pool) {
    if (!pool)
        return;
    for (slab *slab = pool->slabs, *next; slab; slab = next) {
        next = slab->next;
        ASAN_UNPOISON_MEMORY_REGION(slab + 1, slab->used_bytes);
        heap_free(slab);
    }
    mutex_destroy(&pool->lock);
    heap_free(pool);
}

static slab *add_slab(pool *pool, size_t bytes) {
    size_t size = (bytes + SLAB_BYTES - 1) / SLAB_BYTES * SLAB_BYTES;
    // A slab is never freed, so it must leave HEADROOM_BYTES of the heap for saving.
    void *headroom = heap_allocate(pool->heap, HEADROOM_BYTES);
    slab *added = headroom ? heap_allocate_aligned(pool->heap, sizeof *added + size) : nullptr;
    heap_free(headroom);
    if (!added)
        return nullptr;
    *added = (slab){.next = pool->slabs, .size = size};
    pool->reserved += size;
    return pool->slabs = added;
}

bool pool_reserve(pool *pool, size_t bytes) {
    mutex_lock(&pool->lock);
    bool reserved = bytes <= pool->reserved || add_slab(pool, bytes - pool->reserved);
    mutex_unlock(&pool->lock);
    return reserved;
}

static header *allocate_from_slab(pool *pool, size_t bytes) {
    slab *slab = pool->slabs;
    while (slab && slab->size - slab->used_bytes < bytes)
        slab = slab->next;
    if (!slab)
        slab = add_slab(pool, bytes);
    if (!slab)
        return nullptr;
    header *block = (void *)((char *)(slab + 1) + slab->used_bytes);
    slab->used_bytes += bytes;
    return block;
}

void *pool_allocate(pool *pool, size_t bytes) {
    if (bytes > get_class_bytes(SIZE_CLASS_COUNT - 1))
        return nullptr;
    int size_class = 0;
    while (get_class_bytes(size_class) < bytes)
        size_class++;

    mutex_lock(&pool->lock);
    header *block = pool->free[size_class];
    if (block)
        pool->free[size_class] = block->next_free;
    else
        block = allocate_from_slab(pool, sizeof(header) + get_class_bytes(size_class));
    mutex_unlock(&pool->lock);
    if (!block)
        return nullptr;

    *block = (header){.pool = pool, .references = 1, .size_class = size_class};
    pool->used += get_class_bytes(size_class);
    ASAN_POISON_MEMORY_REGION(block + 1, get_class_bytes(size_class));
    ASAN_UNPOISON_MEMORY_REGION(block + 1, bytes);
    return block + 1;
}

bool pool_can_reuse(const void *buffer, size_t bytes) {
    return buffer && get_header(buffer)->references == 1 &&
           bytes <= get_class_bytes(get_header(buffer)->size_class);
}

void *pool_resize(pool *pool, void *buffer, size_t kept_bytes, size_t bytes) {
    if (pool_can_reuse(buffer, bytes)) {
        ASAN_UNPOISON_MEMORY_REGION(buffer, bytes);
        return buffer;
    }
    void *resized = pool_allocate(pool, bytes);
    if (resized && buffer) {
        memcpy(resized, buffer, kept_bytes < bytes ? kept_bytes : bytes);
        pool_release(buffer);
    }
    return resized;
}

void pool_retain(const void *buffer) {
    if (buffer)
        atomic_fetch_add_explicit(&get_header(buffer)->references, 1, memory_order_relaxed);
}

// Keeps a burst of allocations from raising the resident size permanently.
static void discard_older_free_buffer(header *entry) {
    for (int skipped = 0; entry && skipped < MAX_RESIDENT_FREE_BUFFERS; skipped++)
        entry = entry->next_free;
    if (!entry || entry->is_discarded)
        return;
    memory_discard_pages(entry + 1, get_class_bytes(entry->size_class));
    entry->is_discarded = true;
}

void pool_release(const void *buffer) {
    if (!buffer)
        return;
    header *released = get_header(buffer);
    int references = atomic_fetch_sub(&released->references, 1);
    assert(references > 0);
    if (references > 1)
        return;
    pool *pool = released->pool;
    ASAN_POISON_MEMORY_REGION(buffer, get_class_bytes(released->size_class));
    pool->used -= get_class_bytes(released->size_class);
    mutex_lock(&pool->lock);
    released->next_free = pool->free[released->size_class];
    pool->free[released->size_class] = released;
    if (get_class_bytes(released->size_class) >= LARGE_BYTES)
        discard_older_free_buffer(released);
    mutex_unlock(&pool->lock);
}

size_t pool_get_used_bytes(pool *pool) { return pool->used; }
heap *pool_get_heap(const pool *pool) { return pool->heap; }
heap *pool_get_allocator(const pool *pool) { return &pool->allocator; }

#include "support/alloc_faults.h"

#include "support/test.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool is_enabled, is_persistent;
static atomic_long first_failure_index, request_count, live_block_count;
static sqlite3_mem_methods sqlite_heap;
static _Thread_local bool uncounted;
static int lua_stride, lua_request_count;

static bool should_succeed(void) {
    if (!is_enabled)
        return true;
    if (uncounted)
        return request_count <= first_failure_index || !is_persistent;
    long request = request_count++;
    return request < first_failure_index || (request > first_failure_index && !is_persistent);
}

void alloc_faults_enable(long success_count, bool persistent) {
    request_count = lua_request_count = 0;
    first_failure_index = success_count;
    is_persistent = persistent;
    is_enabled = true;
}

long alloc_faults_disable(void) {
    is_enabled = false;
    return request_count;
}

long alloc_faults_count_live_blocks(void) { return live_block_count; }

// ---- The host's allocator ----

static void *reallocate(void *context, void *block, size_t old_size, size_t size) {
    (void)context, (void)old_size;
    if (size == 0) {
        live_block_count--;
        free(block);
        return nullptr;
    }
    if (!should_succeed())
        return nullptr;
    live_block_count += !block;
    return realloc(block, size);
}

karst_allocator alloc_faults_get_allocator(void) {
    return (karst_allocator){.reallocate = reallocate};
}

// ---- SQLite's allocator ----

static void *sqlite_allocate(int size) {
    if (!should_succeed())
        return nullptr;
    live_block_count++;
    return sqlite_heap.xMalloc(size);
}

static void *sqlite_resize(void *block, int size) {
    return should_succeed() ? sqlite_heap.xRealloc(block, size) : nullptr;
}

static void sqlite_free(void *block) {
    live_block_count--;
    sqlite_heap.xFree(block);
}

void alloc_faults_install(int stride) {
    lua_stride = stride;
    assert_int_equal(sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_heap), SQLITE_OK);
    sqlite3_mem_methods counted = sqlite_heap;
    counted.xMalloc = sqlite_allocate;
    counted.xRealloc = sqlite_resize;
    counted.xFree = sqlite_free;
    assert_int_equal(sqlite3_config(SQLITE_CONFIG_MALLOC, &counted), SQLITE_OK);
}

// ---- The engine's pool and heap ----

// NOLINTBEGIN(bugprone-reserved-identifier): the linker gives these names
void *__real_pool_allocate(pool *pool, size_t bytes);
void *__real_pool_resize(pool *pool, void *buffer, size_t preserved_bytes, size_t bytes);
void *__real_heap_reallocate(heap *heap, void *block, size_t old_size, size_t size);

// Only Lua calls this from outside heap.c.
void *__wrap_heap_reallocate(heap *heap, void *block, size_t old_size, size_t size) {
    uncounted = size > 0 && lua_request_count++ % lua_stride != 0;
    void *result = __real_heap_reallocate(heap, block, old_size, size);
    uncounted = false;
    return result;
}

// The pool rarely allocates from the heap, so its callers need their own injected failures.
void *__wrap_pool_allocate(pool *pool, size_t bytes) {
    return should_succeed() ? __real_pool_allocate(pool, bytes) : nullptr;
}

void *__wrap_pool_resize(pool *pool, void *buffer, size_t preserved_bytes, size_t bytes) {
    return pool_can_reuse(buffer, bytes) || should_succeed()
               ? __real_pool_resize(pool, buffer, preserved_bytes, bytes)
               : nullptr;
}
// NOLINTEND(bugprone-reserved-identifier)

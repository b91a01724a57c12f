#include "world/memory/memory.h"
#include "platform/memory.h"

static constexpr size_t MAX_DEFAULT_BUDGET = (size_t)2 << 30;

// About as much as is saved in half a second, which bounds the time to close a world.
static constexpr size_t MAX_PENDING_BYTES = 128 << 20;

// A third, because a large edit may exceed the budget by half and the host needs memory too.
size_t memory_get_default_budget(void) {
    const size_t budget = get_memory_limit() / 3;
    return budget < MAX_DEFAULT_BUDGET ? budget : MAX_DEFAULT_BUDGET;
}

bool memory_open(world_memory *memory, karst_allocator allocator, size_t budget,
                 karst_error *error) {
    *memory->heap = allocator;
    memory->budget = budget ? budget : memory_get_default_budget();
    memory->max_pending_bytes =
        memory->budget / 4 < MAX_PENDING_BYTES ? memory->budget / 4 : MAX_PENDING_BYTES;
    memory->pool = pool_create(memory->heap);
    return memory->pool || fail_memory(error);
}

void memory_close(world_memory *memory) { pool_destroy(memory->pool); }

// A world's allocator, buffer pool and memory limits. The fields are constant once it is open.
#pragma once

#include "base/pool.h"
#include "base/result.h"

typedef struct world_memory {
    karst_allocator heap[1]; // an array, so that it decays to a pointer
    pool *pool;
    size_t budget;
    size_t max_pending_bytes; // of an edit before it streams, and of unsaved data
} world_memory;

size_t memory_get_default_budget(void);

// A `budget` of 0 selects the default.
[[nodiscard]] bool memory_open(world_memory *memory, karst_allocator allocator, size_t budget,
                               karst_error *error);

// Frees every buffer of the pool, including resident chunks and records.
void memory_close(world_memory *memory);

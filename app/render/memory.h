// Prefetching, and the out-of-memory error.
#pragma once

#include "common/failure.h"
#include "shared/array.h"

#include <stdlib.h>

#define failure_of_memory(error) failure(error, KARST_ERROR_MEMORY, "out of memory")

static inline void prefetch(const void *start, size_t bytes) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

#include "platform/program/process_memory.h"

#include <malloc.h>
#include <sys/resource.h>

size_t get_peak_resident_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * 1024;
}

// Only glibc has these settings.

void allocator_use_single_arena(void) {
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
#endif
}

void allocator_set_thresholds([[maybe_unused]] int mapping_bytes, [[maybe_unused]] int trim_bytes) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, mapping_bytes);
    mallopt(M_TRIM_THRESHOLD, trim_bytes);
#endif
}

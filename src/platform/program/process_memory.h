// The process's memory use, and the settings of the C library's allocator.
#pragma once

#include <stddef.h>

size_t get_peak_resident_bytes(void);

// Makes all threads share one arena, since each arena reserves 64 MiB of address space.
void allocator_use_single_arena(void);

// Blocks of at least `mapping_bytes` return to the system when freed, and the heap shrinks only
// once `trim_bytes` at its end are free.
void allocator_set_thresholds(int mapping_bytes, int trim_bytes);

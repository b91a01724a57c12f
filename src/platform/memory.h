// Memory limits, and advice to the virtual memory system.
#pragma once

#include <stddef.h>

// Returns the installed memory in bytes, or the container's or process's limit if that is lower.
size_t get_memory_limit(void);

// Hints that all `size` bytes are about to be written, so that they may get huge pages.
void memory_advise_fill(void *bytes, size_t size);

// Returns the whole pages within the range to the system. It stays usable, with unspecified
// contents.
void memory_discard_pages(void *bytes, size_t size);

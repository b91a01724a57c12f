// The system's random number generator.
#pragma once

#include <stddef.h>

// `size` is at most 256.
[[nodiscard]] bool get_random_bytes(void *bytes, size_t size);

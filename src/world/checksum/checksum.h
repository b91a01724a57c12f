// The checksum of a box of cells and their light, computed on the workers.
#pragma once

#include "world/cache/chunk_cache.h"

// Implements karst_checksum. Like any read, it excludes pending brush operations.
[[nodiscard]] bool checksum_compute(chunk_cache *cache, karst_box box, karst_progress progress,
                                    uint64_t *sum, karst_error *error);

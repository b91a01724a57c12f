// Keeps servers' definitions in a directory, by hash. A failure only causes another download.
#pragma once

#include "net/protocol.h"

// Returns whether it has set `definition`. The caller frees that in either case.
[[nodiscard]] bool definition_cache_load(const char *directory, const definition_hash *hash,
                                         byte_buffer *definition);

void definition_cache_store(const char *directory, const definition_hash *hash,
                            karst_bytes definition);

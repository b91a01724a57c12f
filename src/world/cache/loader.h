// Loads the chunks of one column from the store, or generates them, on any thread.
#pragma once

#include "world/cache/chunk_cache.h"

typedef struct loader {
    const chunk_cache *cache; // only its pointers to other parts
    thread_context *scratch;
    int x, z;
    column_mask stored;
    bool has_generated_range; // computed only if a chunk is not stored
    chunk_y_range generated;
    karst_error *error;
} loader;

loader loader_begin(const chunk_cache *cache, int thread, int x, int z, column_mask stored,
                    karst_error *error);

// Returns whether the chunk at `chunk_y` is known to be air, without generating it.
bool loader_is_air(loader *loader, int chunk_y);

// Returns nullptr on failure. A corrupt chunk is returned with `is_corrupt` and `error` set.
chunk *loader_load_chunk(loader *loader, int chunk_y);

void chunk_report_corruption(const chunk_cache *cache, const chunk *chunk, karst_error *error);
void chunk_free(chunk *chunk);

// Distinguishes the blocks and water that edits placed from those that the terrain generated.
#pragma once

#include "grid/metadata_list.h"
#include "world/cache/chunk_cache.h"

typedef struct chunk_provenance {
    cell_bitmap placed; // blocks that differ from the generated ones
    cell_bitmap built;  // those, and the generated blocks that are neither terrain nor plants
    cell_bitmap poured; // water where none was generated
} chunk_provenance;

// Generates the chunk at `position` again, and compares it with `cells`, its current contents.
[[nodiscard]] bool provenance_compute(chunk_provenance *provenance, const chunk_cache *cache,
                                      int3 position, const chunk_cells *cells, karst_error *error);

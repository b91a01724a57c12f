// Finds the blocks that are connected to one block, with a bounded flood fill.
#pragma once

#include "edit/selection.h"
#include "world/cache/chunk_cache.h"

// Adds the blocks to the empty `selection`. The fields of `desc` must be valid, and not defaults.
[[nodiscard]] bool connected_find_blocks(karst_selection *selection, chunk_cache *cache,
                                         const karst_connected_desc *desc, progress_range progress,
                                         karst_error *error);

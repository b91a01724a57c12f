// Converts a recipe's outputs to the channels of a chunk.
#pragma once

#include "terrain/evaluator.h"

// In both functions, the batch of `evaluator` must be a slice of the chunk's column.

// Conservative test: returns true only if every cell from y = `low` to `high` is empty, ignoring
// cover.
bool terrain_is_empty(const recipe *recipe, evaluator *evaluator, int low, int high);

// `cells` must be all air on entry. Returns false if out of memory.
[[nodiscard]] bool terrain_fill_chunk(const recipe *recipe, evaluator *evaluator, simd_level simd,
                                      int chunk_y, pool *pool, chunk_cells *cells);

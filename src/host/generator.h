// Terrain from a host's callback instead of a recipe.
#pragma once

#include "grid/block_table.h"
#include "grid/cells.h"

// Per-thread scratch memory. Callbacks with a name but no `fill` denote a generator that the world
// requires and the host did not supply.
typedef struct host_generator host_generator;

// Returns nullptr if out of memory.
[[nodiscard]] host_generator *host_generator_create(karst_generator callbacks, int64_t seed,
                                                    const block_table *blocks, simd_level simd);
void host_generator_destroy(host_generator *generator);

// Narrows `box` to the y range in which cells of `cell_size` may be non-air. The result may be
// empty.
karst_box host_generator_get_bounds(const host_generator *generator, karst_box box, int cell_size);

// Fills the saved channels of `cells`, which must be all air on entry, with samples `cell_size`
// apart starting at `origin`.
[[nodiscard]] bool host_generator_run(host_generator *generator, int3 origin, int cell_size,
                                      pool *pool, chunk_cells *cells, karst_error *error);

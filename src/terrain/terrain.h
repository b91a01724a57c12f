// Terrain generation: a pure function of recipe, seed and position.
#pragma once

#include "base/blob.h"
#include "grid/block_table.h"
#include "grid/cells.h"

// A compiled recipe. It is immutable once opened, so threads may share it.
typedef struct recipe recipe;

enum { MAX_RECIPE_BYTES = 1 << 20 };

// Validates `stored`, and adds the blocks that it names to `blocks`.
[[nodiscard]] bool recipe_open(recipe **recipe, blob stored, int64_t seed, block_table *blocks,
                               karst_error *error);
void recipe_close(recipe *recipe);
const char *recipe_get_name(const recipe *recipe);

typedef enum spawn_rule {
    SPAWN_ON_SURFACE, // on a dry surface under open sky near `position`, with an open view
    SPAWN_IN_CAVE,    // on the floor of a large cave, nearest to `position`
    SPAWN_EXACTLY,    // at `position`
    SPAWN_NEAREST,    // on the dry surface under open sky that is nearest to `position`
    SPAWN_RULE_COUNT,
} spawn_rule;

typedef struct spawn_hint {
    spawn_rule rule;
    karst_point position;
} spawn_hint;

spawn_hint recipe_get_spawn(const recipe *recipe);

// Per-thread scratch memory for a recipe. It caches the last column, so calls for one column should
// be consecutive. Generation allocates only from the pool.
typedef struct generator generator;

// nullptr if out of memory
[[nodiscard]] generator *generator_create(const recipe *recipe, simd_level simd);
void generator_destroy(generator *generator);

// An inclusive range of chunk y coordinates; empty if `low` > `high`.
typedef struct chunk_y_range {
    int low, high;
} chunk_y_range;

// Returns the range outside which the chunk column at `x`, `z` has no block, ground or water.
chunk_y_range generator_get_y_range(generator *generator, int x, int z);

// Fills the saved channels of `cells`, which must be all air on entry. Returns false if out of
// memory.
[[nodiscard]] bool generator_run(generator *generator, int3 chunk, pool *pool, chunk_cells *cells);

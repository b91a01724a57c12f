// The templates of the trees that can be planted in any world, whatever its recipe.
#pragma once

#include "terrain/terrain.h"

// In the order of the rules in content/vegetation.lua.
typedef enum tree_kind : uint8_t {
    OAK,
    GREAT_OAK,
    MAPLE,
    BIRCH,
    CHERRY,
    PINE,
    SNOWY_PINE,
    ACACIA,
    PALM,
    CACTUS,
} tree_kind;

// It starts zeroed.
typedef struct tree_library {
    blob stored;
    recipe *recipe;
    uint32_t generation; // of the block table, when `recipe` was opened
} tree_library;

void tree_library_close(tree_library *library);

// Makes `library->recipe` valid, and compiles it on first use. It may register blocks in `blocks`.
[[nodiscard]] bool tree_library_load(tree_library *library, block_table *blocks,
                                     karst_error *error);

// Applies a grid transform to a block's name and state.
#pragma once

#include "grid/block_table.h"

// Finds `block` with `transform` applied to its state. Foreign names follow Minecraft's rules.
[[nodiscard]] bool transform_block(block_table *blocks, karst_block block, grid_transform transform,
                                   karst_block *transformed, karst_error *error);

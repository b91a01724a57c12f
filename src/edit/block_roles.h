// Tells the blocks of nature from those of buildings. It uses only properties that the packs of
// every release have.
#pragma once

#include "grid/block_table.h"

typedef enum block_role : uint8_t {
    ROLE_BUILT,
    ROLE_AIR,
    ROLE_PLANT,
    ROLE_LEAVES,
    ROLE_TRUNK,
    ROLE_TERRAIN, // a cube that has an equivalent ground material
} block_role;

// Returns the index of the ground material that is equivalent to the cube `variant`, or -1.
int find_terrain_material(const block_table *blocks, const block_variant *variant);

block_role classify_block(const block_table *blocks, karst_block block);

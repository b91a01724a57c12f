// Hosts may supply water as a block or as a level. The engine stores only levels, and no water
// inside cubes.
#pragma once

#include "grid/block_table.h"

static inline void normalize_water(const block_table *table, karst_block *blocks, uint8_t *water,
                                   int count) {
    for (int index = 0; index < count; index++) {
        if (blocks[index] == table->water) {
            blocks[index] = KARST_AIR;
            water[index] = KARST_WATER_SOURCE;
        } else if (water[index] && variant_is_cube(block_table_get_variant(table, blocks[index]))) {
            water[index] = 0;
        } else if (water[index] > KARST_WATER_SOURCE) {
            water[index] = KARST_WATER_SOURCE;
        }
    }
}

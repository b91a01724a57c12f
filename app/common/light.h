// Combines the light values of several cells.
#pragma once

#include "karst.h"

static inline uint8_t get_max_level(uint8_t a, uint8_t b) { return a > b ? a : b; }

// Returns the per-channel maximum of `a` and `b`.
static inline karst_light light_get_max(karst_light a, karst_light b) {
    return (karst_light){get_max_level(a.sky, b.sky), get_max_level(a.red, b.red),
                         get_max_level(a.green, b.green), get_max_level(a.blue, b.blue)};
}

// Returns false if the chunks around `cell` are not loaded.
static inline bool peek_cell(karst_world *world, karst_cell cell, karst_contents *contents,
                             karst_light *light) {
    // Light depends on all neighbouring chunks.
    const int32_t radius = KARST_CHUNK_SIZE;
    karst_box around = {{cell.x - radius, cell.y - radius, cell.z - radius},
                        {cell.x + radius, cell.y + radius, cell.z + radius}};
    return karst_is_loaded(world, around) && karst_get(world, cell, contents, nullptr) &&
           karst_get_light(world, cell, light, nullptr);
}

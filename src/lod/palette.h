// The mean colours of blocks and materials, for LOD meshes.
#pragma once

#include "grid/block_table.h"
#include "lod/terrain.h"

#include <stdlib.h>

// Initialize as {.blocks = blocks}. Each tile's mean colour is computed on first use.
typedef struct lod_palette {
    const block_table *blocks;
    bool measured[MAX_TILES];
    karst_colour tiles[MAX_TILES];
} lod_palette;

lod_appearance get_block_appearance(lod_palette *palette, karst_block block);
lod_appearance get_material_appearance(lod_palette *palette, karst_material material);

// Returns false for air and for non-solid shapes such as plants and torches.
bool is_visible_in_lod(const lod_palette *palette, karst_block block);

static inline int compute_colour_distance(karst_colour a, karst_colour b) {
    return abs(a.red - b.red) + abs(a.green - b.green) + abs(a.blue - b.blue);
}

static inline karst_colour mix_colours(karst_colour a, karst_colour b, float weight_of_b) {
    return (karst_colour){(uint8_t)(a.red + (int)((float)(b.red - a.red) * weight_of_b)),
                          (uint8_t)(a.green + (int)((float)(b.green - a.green) * weight_of_b)),
                          (uint8_t)(a.blue + (int)((float)(b.blue - a.blue) * weight_of_b))};
}

static inline karst_colour darken_colour(karst_colour colour, float amount) {
    return mix_colours(colour, (karst_colour){0}, amount);
}

// Pairs ground materials with blocks, for every pack. A material and a block of the same name
// correspond. Any other takes the closest match by sound set and mean colour.
#pragma once

#include "grid/block_table.h"

#define TERRAIN_CATEGORY "terrain"

typedef struct material_map {
    const content *content;
    bool has_colour[MAX_TILES];
    karst_colour tile_colours[MAX_TILES]; // the mean of each tile, computed on first use
    bool has_homonym[MAX_MATERIALS];      // a block has the material's name
} material_map;

void material_map_open(material_map *map, const content *content);

// Whether `def`, which may be null, is a plain opaque cube. No other block has a material.
bool def_has_material(const block_def *def);

// `variant` must have a material.
karst_material material_map_find_material(material_map *map, const block_variant *variant);

// Sets `block` to the default state of the block for `material`.
[[nodiscard]] bool material_map_find_block(material_map *map, block_table *blocks,
                                           karst_material material, karst_block *block,
                                           karst_error *error);

// Whether `variant` is in the category of the blocks that terrain is made of.
static inline bool variant_is_terrain(const block_variant *variant) {
    return variant->def && strcmp(variant->def->category, TERRAIN_CATEGORY) == 0;
}

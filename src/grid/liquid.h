// Liquids other than water. A liquid is an invisible, watertight block whose state is its level, so
// it is stored, copied and replicated as any block is. grid/liquid_layer.h makes it flow.
#pragma once

#include "grid/block_table.h"

enum { MAX_LIQUID_RANGE = WATER_FALLING, MAX_LIQUID_VISCOSITY = 50, MAX_LIQUID_REACTIONS = 8 };

// Where the liquid meets the liquid or water `other`, the cell becomes the block `product`.
typedef struct liquid_reaction {
    char other[NAME_SIZE], product[NAME_SIZE];
} liquid_reaction;

typedef struct liquid_def {
    karst_shape_desc shape; // the block's `shape_desc` points here
    int range;              // in cells, on a level floor
    int viscosity;          // flow ticks per step
    int reaction_count;
    liquid_reaction reactions[MAX_LIQUID_REACTIONS];
} liquid_def;

// Makes `def` a liquid, and returns its zeroed parameters, or nullptr if out of memory.
[[nodiscard]] liquid_def *def_make_liquid(block_def *def, content *content, karst_error *error);

// Returns nullptr if `def` is null, water, or no liquid.
const liquid_def *def_get_liquid(const block_def *def);

// Returns the product of the liquid `def` with `other`, or nullptr if they do not react.
const char *liquid_find_product(const block_def *def, const block_def *other);

// Every liquid has an id in this range, so CHANNEL_LIGHT_MODIFIER includes its cells.
static inline bool block_may_be_liquid(karst_block block) {
    return block >= FIRST_TRANSPARENT_EMISSIVE_ID && block < FIRST_OPAQUE_ID;
}

// Returns the variant of `block` if it is a liquid, or nullptr.
static inline const block_variant *block_get_liquid(const block_table *blocks, karst_block block) {
    if (!block_may_be_liquid(block))
        return nullptr;
    const block_variant *variant = block_table_get_variant(blocks, block);
    return variant->info.shape == KARST_SHAPE_WATER ? variant : nullptr;
}

// A level is from 1 to KARST_WATER_SOURCE, which is the default state.
static inline int liquid_get_level(const block_variant *variant) {
    return KARST_WATER_SOURCE - variant->state.values[0];
}
static inline block_state liquid_make_state(int level) {
    return (block_state){.values = {(uint8_t)(KARST_WATER_SOURCE - level)}};
}

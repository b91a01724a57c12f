// The volume that blocks fill in and around a chunk, in sixteenths of a cell. Plants and water have
// no volume.
#pragma once

#include "mesh/input.h"

// Boxes are rounded outwards to sixteenths of a cell.
enum {
    CELL_STEPS = MODEL_UNIT / MODEL_SIXTEENTH,
    STEP_UNITS = KARST_GROUND_UNIT / CELL_STEPS,
};

typedef struct block_masks {
    const mesher_input *input;
    padded_mask full, shaped; // cells that are wholly and partly filled
} block_masks;

typedef struct occupancy {
    model_box_list volume;
    bool is_skirt;      // the cell holds the extension of the boxes of `volume` that start at y = 0
    uint32_t planes[3]; // a bit for each sixteenth at which the cell or a box has a side
} occupancy;

bool variant_has_volume(const block_variant *variant);

void block_masks_build(block_masks *masks, const mesher_input *input);

// `cell` is in the chunk or adjacent to it.
occupancy get_occupancy(const block_masks *masks, int3 cell);

// `at` is the low corner of a sixteenth of the cell.
bool occupancy_is_filled(const occupancy *occupancy, const int at[3]);

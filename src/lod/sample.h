// Samples LOD terrain directly from a recipe, without generating chunks.
#pragma once

#include "lod/terrain.h"
#include "terrain/evaluator.h"

enum { MAX_CHANGES = 4 * MAX_SPANS };

// One bit per rle_channel_id that occupies a cell.
typedef uint8_t occupancy;

// A column's occupancy changes to `below` within the LOD cell above `y`.
typedef struct occupancy_change {
    int16_t y;
    occupancy below;
} occupancy_change;

// Scratch memory; it needs no initialization.
typedef struct sampler {
    lod_terrain *terrain;
    const recipe *recipe;
    evaluator *evaluator;
    batch *batch;
    occupancy latest[COLUMN_COUNT];
    int change_counts[COLUMN_COUNT];
    occupancy_change changes[MAX_CHANGES][COLUMN_COUNT];
} sampler;

// Fills the channels of `terrain`, and leaves the batch of `evaluator` positioned on its columns.
void lod_sample_recipe(sampler *sampler, const recipe *recipe, evaluator *evaluator,
                       lod_terrain *terrain);

// After lod_sample_recipe: moves each column's sample to its entry of `heights`, to evaluate other
// fields there.
void sampler_set_heights(sampler *sampler, const int heights[COLUMN_COUNT]);

// Scales models and height maps.
#pragma once

#include "edit/heightmap.h"
#include "formats/model.h"

// Returns `extent` scaled so that its longest side is `size`. No side is less than 1.
int3 scale_extent(int3 extent, int size);

// Fills the samples of `to`, which has its own size, from those of `from`.
[[nodiscard]] bool resample_height_map(const heightmap *from, heightmap *to, heap *heap,
                                       progress_range progress, karst_error *error);

// Scales the occupied cells of `model` so that their longest side is `size`. A new cell is occupied
// if any that it covers is, so thin walls stay closed. Voids and metadata are dropped.
[[nodiscard]] bool resample_model(model *model, int size, input *file, progress_range progress);

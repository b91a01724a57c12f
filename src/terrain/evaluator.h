// Lazily evaluates a recipe's fields on a batch of cells, with memoization. Y-invariant fields stay
// valid while only the batch's y changes. Interval analysis prunes nodes that cannot affect the
// result.
#pragma once

#include "terrain/arithmetic.h"

typedef struct evaluator evaluator;

// nullptr if out of memory
[[nodiscard]] evaluator *evaluator_create(const recipe *recipe, simd_level simd);
void evaluator_destroy(evaluator *evaluator);

// Invalidates all values, and returns the batch for the caller to fill or reposition.
batch *evaluator_reset(evaluator *evaluator);

// Sets the sample spacing, which defaults to 1. Call it before requesting any value.
void evaluator_set_cell_size(evaluator *evaluator, int cell_size);

// Declares that every cell of the batch stays within `low` to `high` inclusive.
void evaluator_set_y_bounds(evaluator *evaluator, int low, int high);

// Sets the batch origin's `y`, and recomputes the values returned since evaluator_set_y_bounds.
void evaluator_set_y(evaluator *evaluator, int y);

// Returns bounds on node `index` that hold for every cell of the batch, at any y within the y
// bounds.
range evaluator_get_range(evaluator *evaluator, int index);

field_values evaluator_get_values(evaluator *evaluator, int index);

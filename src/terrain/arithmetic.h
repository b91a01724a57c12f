// A recipe's operations, each applied to a batch of values.
#pragma once

#include "terrain/recipe.h"

// A field's values for a batch. A constant field stores only one vector.
typedef struct field_values {
    const float *values;
    int step; // floats from one vector to the next: LANES, or 0
} field_values;

static inline float field_get_value(field_values field, int index) {
    return field.values[field.step ? index : 0];
}

// `count` must be a multiple of LANES. `results` may alias an input.
SIMD_DECLARE(void, arithmetic_apply, operation op, const field_values inputs[MAX_INPUTS], int count,
             float *results);
SIMD_DECLARE(void, spline_apply, const spline *spline, field_values input, range input_range,
             int count, float *results);
SIMD_DECLARE(range, values_compute_range, const float *values, int count);

// Writes the cell-centre coordinates `origin` + `offsets` + 0.5 to `results`.
SIMD_DECLARE(void, coordinates_sample, int32_t origin, const uint32_t *offsets, int count,
             float *results);

// Converts `values` to `elements` of channel `id`: distances to densities, or ids to integers.
SIMD_DECLARE(void, values_to_channel, channel_id id, const float *values, int count,
             void *elements);

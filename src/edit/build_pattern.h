// Chooses a pattern's entry for a cell, in integer arithmetic.
#pragma once

#include "edit/build_geometry.h"

typedef struct pattern_sampler {
    int entry_count;
    int64_t weight_sums[KARST_MAX_PATTERN_ENTRIES]; // up to and including each entry
    uint32_t seed;
    karst_axis gradient;
    bool is_reversed;                    // the gradient runs towards lower coordinates
    int gradient_start, gradient_length; // in cells; the first is the side of the shape's `from`
} pattern_sampler;

// Validates `pattern`, except for its blocks.
[[nodiscard]] bool sampler_prepare(pattern_sampler *sampler, const karst_pattern *pattern,
                                   const build_geometry *geometry, karst_error *error);

int sampler_choose_entry(const pattern_sampler *sampler, int3 cell);

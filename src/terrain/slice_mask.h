// Bit masks of one slice of cells: a word for each row, with bit x for each cell.
#pragma once

#include "terrain/arithmetic.h"

typedef struct slice_mask {
    uint32_t rows[CHUNK_SIZE];
} slice_mask;

// Sets `solid` to the cells with ground or a cube. The channels of `slice` hold one slice only.
SIMD_DECLARE(void, slice_find_solid, const recipe *recipe, const chunk_cells *slice,
             slice_mask *solid);

// Writes a water source where `wet` is positive and `solid` is clear, and zero elsewhere.
SIMD_DECLARE(void, slice_fill_water, field_values wet, const slice_mask *solid, uint8_t *water);

// Clears the bits of `rows` where `field` is not positive. Returns true if any remain.
SIMD_DECLARE(bool, slice_keep_positive, field_values field, slice_mask *rows);

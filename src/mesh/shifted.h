// Masks laid out so that one vector load reads a band: eight rows, adjacent in z.
#pragma once

#include "base/simd.h"
#include "mesh/rows.h"

// A padded_mask as three chunk masks, in which bit x is cell x - 1, x and x + 1. A step along x
// thereby becomes an array offset, like steps along y and z.
typedef struct shifted_mask {
    alignas(32) uint32_t rows[3 * PADDED_ROWS];
} shifted_mask;

SIMD_INLINE int get_axis_stride(int axis) {
    return axis == 0 ? PADDED_ROWS : axis == 1 ? SLICE_STRIDE : 1;
}

SIMD_INLINE const uint32_t *get_shifted_row(const shifted_mask *mask, int row) {
    return &mask->rows[PADDED_ROWS + row];
}

SIMD_INLINE u32x8 load_rows(const uint32_t *rows, int row) { return SIMD_LOAD(u32x8, rows + row); }

// Iterates over the first row of each band in slice `y`.
#define FOR_BANDS(row, y)                                                                          \
    _Pragma("GCC unroll 4") for (int row = get_padded_row(y, 0);                                   \
                                 row < get_padded_row(y, CHUNK_SIZE); row += ROW_LANES)

// Converts slices `low` to `high` of `padded`, including their borders.
static inline void shift_mask(const padded_mask *padded, int low, int high, shifted_mask *shifted) {
    for (int row = get_padded_row(low, -ROW_LANES); row <= get_padded_row(high, CHUNK_SIZE);
         row += ROW_LANES) {
        u64x4 first = SIMD_LOAD(u64x4, &padded->rows[row]),
              second = SIMD_LOAD(u64x4, &padded->rows[row + 4]);
#pragma GCC unroll 3
        for (int copy = 0; copy < 3; copy++)
            SIMD_STORE(u32x8, &shifted->rows[copy * PADDED_ROWS + row],
                       narrow_u64(first >> copy, second >> copy));
    }
}

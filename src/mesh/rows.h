// Bit masks over a chunk and its border, with one word per row along x. All are indexed by
// get_padded_row, so they have the same strides.
#pragma once

#include "base/bits.h"
#include "base/coords.h"

enum {
    ROW_LANES = 8, // rows in a vector
    SLICE_STRIDE = CHUNK_SIZE + ROW_LANES,
    PADDING_SLICES = 4, // below and above, so that neighbour reads need no bounds check
    PADDED_ROWS = (CHUNK_SIZE + 2 * PADDING_SLICES) * SLICE_STRIDE,
};

// `z` ranges from -1 to 32.
static inline int get_padded_row(int y, int z) {
    return (y + PADDING_SLICES) * SLICE_STRIDE + ROW_LANES + z;
}

// Bit x is cell x, from 0 to 31.
typedef struct chunk_mask {
    alignas(32) uint32_t rows[PADDED_ROWS];
} chunk_mask;

// Bit x + 1 is cell x, from -1 to 32.
typedef struct padded_mask {
    alignas(32) uint64_t rows[PADDED_ROWS];
} padded_mask;

static constexpr uint64_t PADDED_ROW_FULL = (UINT64_C(1) << (CHUNK_SIZE + 2)) - 1;

static inline bool padded_mask_test(const padded_mask *mask, int3 cell) {
    return mask->rows[get_padded_row(cell.y, cell.z)] >> (cell.x + 1) & 1;
}

// A chunk_mask with a set of occupied slices. The rows of other slices are undefined.
typedef struct sparse_mask {
    chunk_mask cells;
    uint32_t slices;
} sparse_mask;

static inline void sparse_mask_add(sparse_mask *mask, int y, int z, uint32_t cells) {
    if (!(mask->slices >> y & 1))
        for (int row = 0; row < CHUNK_SIZE; row++)
            mask->cells.rows[get_padded_row(y, row)] = 0;
    mask->slices |= 1U << y;
    mask->cells.rows[get_padded_row(y, z)] |= cells;
}

static inline uint32_t sparse_mask_get_row(const sparse_mask *mask, int y, int z) {
    return mask->slices >> y & 1 ? mask->cells.rows[get_padded_row(y, z)] : 0;
}

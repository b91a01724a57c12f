// A set of chunk y coordinates within one column.
#pragma once

#include "base/coords.h"

typedef struct column_mask {
    uint64_t words[CHUNKS_PER_COLUMN / 64];
} column_mask;

static inline bool column_mask_contains(column_mask mask, int chunk_y) {
    return mask.words[(chunk_y - MIN_CHUNK_Y) / 64] >> (chunk_y - MIN_CHUNK_Y) % 64 & 1;
}

static inline void column_mask_add(column_mask *mask, int chunk_y) {
    mask->words[(chunk_y - MIN_CHUNK_Y) / 64] |= (uint64_t)1 << (chunk_y - MIN_CHUNK_Y) % 64;
}

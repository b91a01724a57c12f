// Vector loads of a chunk's mask channels.
#pragma once

#include "base/simd.h"
#include "grid/cells.h"

SIMD_INLINE u64x4 mask_load_four_rows(cell_channel mask, int row) {
    if (mask.buffer)
        return widen_u32(SIMD_LOAD(u32x4, (const uint32_t *)mask.buffer + row));
    return (u64x4){0} + (uint32_t)mask.fill;
}

// What the inventory hook must know about an undo step. It is saved as the step's tag, so the
// layout is part of the world format.
#pragma once

#include "karst.h"

enum step_tag_flag : uint64_t {
    TAG_CHARGES_CONTENTS = 1 << 0, // of the inventories of the blocks that it adds and removes
    TAG_MINES_BLOCK = 1 << 1,      // drops replace the block in the tag's cell
    TAG_MINES_GROUND = 1 << 2,
};

// The other fields: a bit for each drop that was given, a cell, and a hash of those drops.
enum { TAG_DROPS_SHIFT = 4, TAG_CELL_SHIFT = 8, TAG_HASH_SHIFT = 32 };

constexpr uint64_t TAG_CELL_MASK = UINT64_C(0xffffff) << TAG_CELL_SHIFT;

// Distinguishes the cells that one dig can change.
static inline uint64_t step_tag_from_cell(karst_cell cell) {
    const uint64_t y = (uint64_t)(cell.y - KARST_MIN_Y);
    return (y << 12 | ((uint32_t)cell.z & 63) << 6 | ((uint32_t)cell.x & 63)) << TAG_CELL_SHIFT;
}

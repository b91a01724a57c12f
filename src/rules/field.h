// A field is a chunk's ground with a border, from cell -1 to cell 33 on each axis: all that a brush
// or marching cubes reads for that chunk. It is rows along x, ordered by z and then by y. A row is
// a word for each sample, and then two in which bit x + 1 says that a block covers cell x.
#pragma once

#include "karst.h"
#include "rules/dialect.h"

#define FIELD_ROW (KARST_FIELD_SIDE + 2)
#define FIELD_LAYER (KARST_FIELD_SIDE * FIELD_ROW)
#define FIELD_WORDS (KARST_FIELD_SIDE * FIELD_LAYER)
#define FIELD_COVER (KARST_FIELD_SIDE - 1) // from a row's cell 0

RULE int field_index(int x, int y, int z) {
    return (y + 1) * FIELD_LAYER + (z + 1) * FIELD_ROW + x + 1;
}

// From the most significant bit, a sample holds density, material, and 16 bits of light. So the
// minimum of two samples has the lower density.
#define SAMPLE_OF(density, material, light) ((density) * (1 << 24) + ((material) << 16) + (light))
RULE ints density_of(ints word) { return word >> 24; }
RULE ints material_of(ints word) { return word >> 16 & 0xFF; }
RULE ints light_of(ints word) { return word & 0xFFFF; }

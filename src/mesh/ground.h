// Marching cubes between cell centres. A chunk owns the cubes whose lowest corner is one of its
// cells, so its vertices lie between the centres of cells 0 and 32.
#pragma once

#include "base/simd.h"
#include "mesh/ground_cases.h"
#include "mesh/input.h"

enum {
    GROUND_LANES = 8,
    SAMPLE_SIDE = CHUNK_SIZE + 1,
    MAX_AXIS_EDGES = CHUNK_SIZE * SAMPLE_SIDE * SAMPLE_SIDE,
    MAX_GROUND_INDICES = 3 * CASE_MAX_TRIANGLES * CHUNK_CELLS,
    GROUND_PADDING = 16, // vector stores overrun the end of a list

    // A volume holds cells -1 to 33 of a channel, because gradients read one cell past the samples.
    VOLUME_SIDE = SAMPLE_SIDE + 2,
    VOLUME_ROW = VOLUME_SIDE + 1,
    VOLUME_SLICE = VOLUME_SIDE * VOLUME_ROW,
    VOLUME_ORIGIN = VOLUME_SLICE + VOLUME_ROW + 1,
    VOLUME_BYTES = VOLUME_SIDE * VOLUME_SLICE + GROUND_PADDING,

    // A packed position holds x, z and y in six bits each, from bit 0.
    POSITION_Z_SHIFT = 6,
    POSITION_Y_SHIFT = 12,
    POSITION_MASK = (1 << POSITION_Z_SHIFT) - 1,
    TWO_SLICES = 2 << POSITION_Y_SHIFT,
};

typedef struct ground_mesher {
    ground_case cases[CASE_COUNT];
    // Per case and index: the offset into `vertex_at` from four times the cube's packed position.
    uint16_t lookups[CASE_COUNT][sizeof(ground_case)];

    uint8_t density[VOLUME_BYTES], materials[VOLUME_BYTES];
    uint32_t edges[3][MAX_AXIS_EDGES + GROUND_PADDING]; // packed positions, per axis
    uint32_t vertex_at[4 * TWO_SLICES];                 // indexed by packed position and axis

    // Scratch memory for one slice.
    uint32_t cubes[CHUNK_ROWS + GROUND_PADDING]; // packed positions
    uint32_t cube_cases[CHUNK_ROWS + GROUND_PADDING];
    // indices into `vertex_at`
    uint16_t slots[3 * CASE_MAX_TRIANGLES * CHUNK_ROWS + GROUND_PADDING];

    karst_ground_vertex vertices[3 * MAX_AXIS_EDGES + GROUND_PADDING];
    uint32_t indices[MAX_GROUND_INDICES + GROUND_PADDING];
    uint32_t blended_indices[MAX_GROUND_INDICES + GROUND_PADDING];
} ground_mesher;

SIMD_INLINE i32x8 get_volume_offsets(i32x8 positions) {
    return (positions >> POSITION_Y_SHIFT) * VOLUME_SLICE +
           (positions >> POSITION_Z_SHIFT & POSITION_MASK) * VOLUME_ROW +
           (positions & POSITION_MASK);
}

// Builds the lookup tables. `mesher` must be zero-initialized.
void ground_mesher_init(ground_mesher *mesher);

// Writes the ground vertices and indices into `mesher`, and their counts into `mesh`.
SIMD_DECLARE(void, ground_build, ground_mesher *mesher, const mesher_input *input,
             karst_mesh *mesh);

// Stages of ground_build. The first copies the cells around sample slices `low` to `high`; the
// second writes the vertices of `count` edges along `axis`.
SIMD_DECLARE(void, ground_gather, ground_mesher *mesher, const mesher_input *input, int low,
             int high);
SIMD_DECLARE(void, ground_write_vertices, const ground_mesher *mesher, const mesher_input *input,
             int axis, int count, karst_ground_vertex *vertices);

// The last stage: of the `count` `vertices` along `axis`, measures `material_coverage` in those in
// which it is 1. It overwrites `mesher->blended_indices`.
SIMD_DECLARE(void, ground_write_coverage, ground_mesher *mesher, int axis, int count,
             karst_ground_vertex *vertices);

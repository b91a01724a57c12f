// The seam, where the ground's surface meets a block or a face of the export's box. It is a set of
// marching cubes, each of which spans eight cell centres and is indexed by the lowest.
#pragma once

#include "formats/surface/contour.h"
#include "formats/surface/export_walk.h"

enum { SEAM_PADDING = 2, SEAM_SIZE = CHUNK_SIZE + 2 * SEAM_PADDING };

// Bit x + SEAM_PADDING of a row is cell or cube x.
typedef struct wide_mask {
    uint64_t rows[SEAM_SIZE][SEAM_SIZE];
} wide_mask;

typedef struct seam {
    wide_mask buried; // cells, also outside the box
    wide_mask cubes;
    wide_mask cells; // those at a corner of one of `cubes`
    bool has_ground; // some cell is buried
} seam;

static inline uint64_t wide_mask_get_row(const wide_mask *mask, int y, int z) {
    return mask->rows[y + SEAM_PADDING][z + SEAM_PADDING];
}

static inline bool wide_mask_test(const wide_mask *mask, int3 at) {
    return wide_mask_get_row(mask, at.y, at.z) >> (at.x + SEAM_PADDING) & 1;
}

// Finds the cubes and the cells of the seam from -1 to CHUNK_SIZE on every axis.
void seam_find(seam *seam, const export_chunk *chunk);

// Returns the density at `position`, trilinear between cell centres. The coordinates of `position`
// are multiples of STEP_UNITS.
density_node sample_ground_node(const export_chunk *chunk, int3 position);

// Emits the ground's surface in the chunk's cubes that are inside the box and not in `seam`. These
// are the game's triangles, except in cubes that share an edge with the seam.
[[nodiscard]] bool mesh_ground_outside_seam(export_chunk *chunk, const seam *seam,
                                            triangle_sink sink, karst_error *error);

// Carving: removes the ground from the cells of a structure, and hides the cut inside its walls.
//
// A ground vertex lies between two cell centres, nearer to the one whose density is nearer to zero.
// A buried wall cell gets the smallest positive density, so the surface ends at the centre of the
// wall, where it is visible from neither side. Where no wall separates an interior cell from the
// ground, as in a doorway or a room with no floor, the surface follows the face of that cell.
#pragma once

#include "edit/patch_builder.h"

typedef enum carve_role : uint8_t {
    CARVE_OUTSIDE,  // keeps its ground
    CARVE_WALL,     // holds an opaque cube after the edit: a wall, a floor or a roof
    CARVE_INTERIOR, // any other cell of the structure: air, a window, a door or furniture
} carve_role;

// Returns the role of a cell of the structure that holds `block` after the edit.
static inline carve_role carve_get_block_role(karst_block block) {
    return block_is_opaque(block) ? CARVE_WALL : CARVE_INTERIOR;
}

// `get_role` must be a pure function of `cell`, in world coordinates. It is called only in or near
// ground, for cells up to one beyond the part that is carved.
typedef struct carve_structure {
    carve_role (*get_role)(const void *context, int3 cell);
    const void *context;
} carve_structure;

// Carves `part` of the open chunk of `builder`, whose edit must read neighbours. Call it after the
// edit has written its blocks. It writes the density, which the edit must not, and clears the water
// that buried cells hold for the shoreline.
void carve_write(carve_structure structure, patch_builder *builder, karst_box part);

// Returns the distance from the centre of `cell` to the nearest face of `box`, in density units.
static inline int get_inset_density(karst_box box, int3 cell) {
    int3 nearest = int3_min(int3_subtract(cell, box.low), int3_subtract(box.high, cell));
    int cells = min_int(min_int(nearest.x, nearest.y), min_int(nearest.z, CHUNK_SIZE));
    return cells * DENSITY_PER_CELL + DENSITY_PER_CELL / 2;
}

// ---- The steps of carve_write, for an edit that also changes the density itself ----

enum { DENSITY_GRID_SIDE = CHUNK_SIZE + 2 };

// The density in `part` of one chunk, and in a border of one cell around it.
typedef struct density_grid {
    karst_box part;
    int8_t samples[DENSITY_GRID_SIDE][DENSITY_GRID_SIDE][DENSITY_GRID_SIDE]; // by y, z and x
} density_grid;

// `cell` is in world coordinates. Samples are consecutive along x.
static inline int8_t *density_grid_get_sample(density_grid *grid, int3 cell) {
    const int3 offset = int3_subtract(cell, grid->part.low);
    return &grid->samples[offset.y + 1][offset.z + 1][offset.x + 1];
}

void density_grid_read(density_grid *grid, const patch_builder *builder, karst_box part);

// Carves `grid->part`. The border is unchanged.
void density_grid_carve(density_grid *grid, carve_structure structure);

// Writes `grid->part`. Sets the water in the cells that it uncovers to `water_level`, unless the
// edit has already changed it.
void density_grid_write(density_grid *grid, patch_builder *builder, uint8_t water_level);

// LOD ground: marching cubes between the columns, with the full-detail mesher's case table.
#pragma once

#include "lod/simplify.h"
#include "lod/tile.h"
#include "mesh/ground_cases.h"

enum { TILE_SAMPLES = TILE_CELLS + 1 };

typedef struct lod_ground {
    ground_case cases[CASE_COUNT];              // from ground_cases_derive
    uint32_t solid[TILE_SAMPLES][TILE_SAMPLES]; // by z and x, with bit y for each sample
    bool is_all_solid;
    uint16_t vertex_at[TILE_SAMPLES][TILE_SAMPLES][TILE_SAMPLES][3]; // by z, x, y and axis
    uint32_t seam_vertex_at[TILE_SAMPLES][TILE_SAMPLES]; // for the current seam, by v and u
    simplifier surface;
} lod_ground;

// lod_ground_add must precede lod_ground_add_seam and every other addition to `tile`.
void lod_ground_add(lod_ground *ground, lod_tile *tile);
void lod_ground_add_seam(lod_ground *ground, lod_tile *tile, karst_face face);

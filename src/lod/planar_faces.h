// The axis-aligned faces of LOD terrain: cube terraces and water.
#pragma once

#include "lod/tile.h"

void planar_add_faces(lod_tile *tile, karst_face face);
void planar_add_water(lod_tile *tile);

// Adds the cross-section of the cubes on the tile's side `face`.
void planar_add_seam(lod_tile *tile, karst_face face);

// Meshes the boxes of LOD terrain: proxies of scattered templates, and built structures.
#pragma once

#include "lod/tile.h"

void box_mesh_add_cones(lod_tile *tile);
void box_mesh_add_faces(lod_tile *tile, karst_face face);

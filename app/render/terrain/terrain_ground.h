// Ground meshes that a compute kernel writes into the arenas, separately from the rest of a chunk.
#pragma once

#include "render/terrain/terrain.h"

// Allocates `vertices->count` and `indices->count` elements, and sets each range's `first`.
bool terrain_allocate_ground(terrain *terrain, karst_cell origin, karst_range *vertices,
                             karst_range *indices, karst_error *error);
void terrain_release_ground(terrain *terrain, gpu_ground ground);

// Returns the ground in `slot`, or an empty one if the slot has no chunk.
gpu_ground terrain_get_ground(const terrain *terrain, uint32_t slot);

// Detaches the ground from its chunk. The caller then owns its arena ranges.
gpu_ground terrain_detach_ground(terrain *terrain, uint32_t slot);

// Replaces the chunk's ground. Takes ownership of `ground`'s arena ranges, even on failure.
bool terrain_attach_ground(terrain *terrain, uint32_t slot, karst_cell origin, gpu_ground ground,
                           karst_error *error);

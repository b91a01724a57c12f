// The block mesher's first stage: classifies the chunk's cells into bit masks.
#pragma once

#include "mesh/input.h"
#include "mesh/shifted.h"

typedef struct block_masks {
    // Block ids with skirts filled in. A cell's id is ids[cell_index & index_mask].
    const karst_block *ids;
    int index_mask;
    shifted_mask solid;
    // Per face: the cells whose neighbour in that direction has the same id. Valid only where faces
    // exist, and across the chunk border only for transparent cubes.
    chunk_mask same_id[KARST_FACE_COUNT];
    sparse_mask cubes[KARST_OPACITY_COUNT];
    sparse_mask models[KARST_OPACITY_COUNT];
    karst_block copied_ids[CHUNK_CELLS]; // used if the block channel is uniform or has skirts
} block_masks;

SIMD_DECLARE(void, block_masks_build, const mesher_input *input, block_masks *masks);

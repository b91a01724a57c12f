// Converts packed meshes to the per-attribute vertex arrays that most engines accept.
#pragma once

#include "base/buffer.h"
#include "base/coords.h"
#include "grid/block_table.h"

typedef struct array_builder {
    const block_table *blocks;
    // maps a mesh's block numbers to ids in `blocks`; null for the identity
    const karst_block *ids;
    buffer vertices, triangles;
    buffer latest_copies; // per ground vertex of the current mesh: its last copy's index + 1
    int3 origin;          // of the current mesh
} array_builder;

array_builder arrays_begin(const block_table *blocks, const karst_block *ids);
void arrays_add(array_builder *builder, const karst_mesh *mesh, int3 origin);

// Returns the result in `arrays` and frees `builder`. If `arrays` is null, it only frees, and
// returns false.
bool arrays_end(array_builder *builder, karst_arrays **arrays, karst_error *error);

// Builds level-of-detail terrain and its meshes: generate a stack, overlay each edited chunk, then
// mesh each tile. The result is a pure function of the recipe, the edits and the position.
#pragma once

#include "lod/terrain.h"
#include "terrain/terrain.h"

// Per-thread scratch memory. Building allocates only from the pool.
typedef struct lod_builder lod_builder;

// nullptr if out of memory
[[nodiscard]] lod_builder *lod_builder_create(const recipe *recipe, pool *pool, simd_level simd);
void lod_builder_destroy(lod_builder *builder);

void lod_generate(lod_builder *builder, lod_terrain *terrain);
void lod_overlay_edits(lod_builder *builder, lod_terrain *terrain, int3 chunk,
                       const chunk_cells *generated, const chunk_cells *edited);

// Meshes tile `row` of a finalized `terrain`. `mesh` is valid until the next call. Returns false if
// memory ran out, here or while `terrain` was built.
[[nodiscard]] bool lod_build_mesh(lod_builder *builder, const lod_terrain *terrain, int row,
                                  karst_mesh *mesh);

// Builds a chunk's mesh from its cells and light.
#pragma once

#include "grid/block_table.h"
#include "grid/cells.h"
#include "grid/light_volume.h"
#include "mesh/field.h"

// Per-thread scratch memory. Meshing allocates only when a chunk's model vertices outgrow their
// buffer.
typedef struct mesher mesher;

[[nodiscard]] mesher *mesher_create(heap *heap, simd_level simd); // nullptr if out of memory
void mesher_destroy(mesher *mesher);

// If `shaded` is false, cubes get no occlusion or light, so more faces merge, and `quad_lights` is
// null, and the boxes of each model form a closed surface. The default is true.
void mesher_set_shaded(mesher *mesher, bool shaded);

// If `instanced` is true, models with many faces become `model_instances`. The default is false.
void mesher_set_instanced(mesher *mesher, bool instanced);

// A chunk's mesh depends on no cell further from it than this.
enum { MESH_PADDING = 2 };

// Conservative test: returns true only if the centre chunk of `around` has an empty mesh. It reads
// only uniform channels, so it is cheap enough to call before queuing a job.
bool mesh_is_trivially_empty(const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS]);

// Meshes the centre chunk of `around`. The result points into `mesher` and is valid until its next
// use. The output is deterministic.
karst_mesh mesher_run(mesher *mesher, const neighbourhood *around, const light_volume *light,
                      const block_table *blocks);

// Like mesher_run, but writes the ground to `field` for a compute back end instead of meshing it.
karst_mesh mesher_run_to_field(mesher *mesher, const neighbourhood *around,
                               const light_volume *light, const block_table *blocks,
                               ground_field *field);

// Writes every slice of `field`, and builds no mesh.
void mesher_build_full_field(mesher *mesher, const neighbourhood *around, const light_volume *light,
                             const block_table *blocks, ground_field *field);

// Returns true if the last run ran out of memory, leaving its mesh incomplete.
bool mesher_has_failed(const mesher *mesher);

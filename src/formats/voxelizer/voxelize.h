// Converts a triangle mesh to coloured blocks or to smooth ground.
#pragma once

#include "edit/clip.h"
#include "formats/voxelizer/triangle_mesh.h"

enum { VOXELIZE_DEFAULT_SIZE = 64, VOXELIZE_MAX_SIZE = 4096 };

// Fills the cells, `box` and `model` of the empty `clip`. Uses `layers`, `size` and `fill` of
// `desc`.
[[nodiscard]] bool voxelize_mesh(const triangle_mesh *mesh, const karst_import_desc *desc,
                                 block_table *blocks, karst_clip *clip, progress_range progress,
                                 karst_error *error);

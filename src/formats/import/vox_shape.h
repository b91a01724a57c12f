// Reads a .vox file as the model of one block.
#pragma once

#include "base/blob.h"

// Storage for the voxels and colours of a karst_case_desc.
typedef struct vox_shape {
    uint8_t voxels[KARST_MAX_VOXEL_SIDE * KARST_MAX_VOXEL_SIDE * KARST_MAX_VOXEL_SIDE];
    karst_colour colours[UINT8_MAX];
} vox_shape;

// Sets the voxels of `item` to the occupied bounds of `file`, in the zeroed `storage`. A model
// longer than KARST_MAX_VOXEL_SIDE is reduced to that.
[[nodiscard]] bool vox_shape_read(vox_shape *storage, karst_case_desc *item, heap *heap, blob file,
                                  karst_progress progress, karst_error *error);

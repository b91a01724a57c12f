// Meshes water. Level surfaces become merged quads; all other faces go to the model stream.
#pragma once

#include "grid/water_reader.h"
#include "mesh/model_stream.h"

typedef struct water_masks {
    padded_mask wet;     // cells that water fills to a level, and that have no opaque cube or skirt
    padded_mask sources; // wet cells with a source
    padded_mask surface; // wet cells with open air above
    padded_mask streams; // cells that water_is_stream accepts, which are not in `wet`
    uint64_t wet_slices, stream_slices;     // bit y + 1 is set if slice y may have any
    sparse_mask level;                      // surfaces that are flat at the height of a source
    sparse_mask unmerged[KARST_FACE_COUNT]; // per direction, the cells with a model face
} water_masks;

SIMD_DECLARE(void, water_masks_build, const mesher_input *input, water_masks *water);

// Returns a reader of the cells of `input`, in coordinates relative to its centre chunk.
water_reader water_make_reader(const mesher_input *input);

// Appends `quad` of `cell`, with the shading of the cube face that borders `front`. A face that
// `is_flowing` gets a style, which tells a renderer to animate it downhill. Returns its vertices,
// or nullptr if out of memory.
karst_model_vertex *water_add_quad(model_stream *stream, int3 cell, const model_quad *quad,
                                   int3 front, bool is_flowing);

// Appends the faces in `unmerged`.
void water_build(model_stream *stream, const water_masks *water);

// Meshes the blocks that are not cubes, from the faces that their models precompute.
#pragma once

#include "mesh/model_stream.h"

static inline const block_variant *input_get_variant(const mesher_input *input, int3 cell) {
    return block_table_get_variant(input->blocks, input_get_block(input, cell));
}

// Returns the form of `model` for the neighbours of `cell`.
static inline const model_form *resolve_form(const mesher_input *input, int3 cell,
                                             const block_model *model) {
    unsigned connections = 0;
    FOR_BITS (face, model->arm_faces) {
        const int3 neighbour = int3_add(cell, get_face_normal((karst_face)face));
        if (model_connects_to(model, (karst_face)face, input_get_variant(input, neighbour)->model))
            connections |= 1U << face;
    }
    return model_get_form(model, connections);
}

// Returns true if a block of `variant` gets a foundation skirt: an extension into the ground in the
// cell `below`.
static inline bool block_has_skirt(const mesher_input *input, int3 below,
                                   const block_variant *variant) {
    return padded_mask_test(&input->inside_ground, below) && variant->model->has_skirt &&
           input_get_block(input, below) == KARST_AIR && !variant->def->shades;
}

// Appends the faces of the blocks in `cells` to `stream`.
SIMD_DECLARE(void, models_build, model_stream *stream, const sparse_mask *cells);

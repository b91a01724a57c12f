// The input of every meshing stage: a chunk, its neighbours, and masks that include its border.
#pragma once

#include "grid/block_table.h"
#include "grid/cells.h"
#include "grid/light_volume.h"
#include "mesh/ao_mask.h"
#include "mesh/rows.h"

// The slices of a padded_mask in which some cell is set, and in which all are. Bit y + 1 is slice
// y.
typedef struct slice_summary {
    uint64_t some, all;
} slice_summary;

typedef struct mesher_input {
    // The masks cover cells -1 to 32 on every axis.
    padded_mask inside_ground;
    padded_mask solid; // opaque cubes and their skirts, which cull faces and occlude corners
    padded_mask solid_or_ground;
    const padded_mask *blocks_light; // `solid_or_ground`, or `solid` if there is no ground
    slice_summary opaque_slices, inside_ground_slices;
    bool has_skirts;
    // By axis: the cells with a closed opaque face between them and the next cell on that axis.
    padded_mask barriers[3];
    bool has_barriers;

    const neighbourhood *around;
    const light_volume *light;
    const block_table *blocks;

    // Constant tables, indexed by AO mask.
    light_weights light_weights[AO_MASK_COUNT];
    uint8_t occlusions[AO_MASK_COUNT];
} mesher_input;

// Builds the masks of `input` from its `around`. They must be zeroed before the first call.
SIMD_DECLARE(void, mesher_input_gather, mesher_input *input);

static inline const chunk_cells *input_get_centre(const mesher_input *input) {
    return &input->around->chunks[NEIGHBOURHOOD_CENTRE];
}

static inline karst_block input_get_block(const mesher_input *input, int3 cell) {
    return cells_get_block(neighbourhood_get_chunk(input->around, cell), get_cell_index(cell));
}

static inline int input_get_density(const mesher_input *input, int3 cell) {
    return cells_get_density(neighbourhood_get_chunk(input->around, cell), get_cell_index(cell));
}

// Returns true if a closed opaque face of a model lies on side `face` of `cell`.
static inline bool input_has_barrier(const mesher_input *input, int3 cell, karst_face face) {
    return padded_mask_test(&input->barriers[face / 2],
                            face % 2 ? cell : int3_add(cell, get_face_normal(face)));
}

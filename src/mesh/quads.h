// Finds the visible faces of cubes, and merges them into rectangles.
#pragma once

#include "mesh/blocks.h"
#include "mesh/shading.h"

// Worst case: all faces of all cells, as in a checkerboard of two transparent blocks, plus water
// surfaces.
enum { MAX_QUADS = (KARST_FACE_COUNT + 1) * CHUNK_CELLS, POSITION_BITS = 5 };

// A row's first cell as a packed quad position, a cell index and a light volume index.
typedef struct row_start {
    uint16_t position, cell;
    uint32_t light;
} row_start;

typedef struct face_list {
    chunk_mask faces;
    uint16_t rows[CHUNK_ROWS + ROW_LANES]; // the rows that contain a face
} face_list;

typedef struct quad_mesher {
    // Constant after quad_mesher_init.
    uint16_t set_bits[1 << ROW_LANES][ROW_LANES]; // the indices of each byte's set bits
    row_start row_starts[PADDED_ROWS];

    shifted_mask inside_ground;
    padded_mask padded_gradient;
    shifted_mask gradient; // light-passing cells that are neither dark nor in full sun

    // Scratch masks for one direction. Faces join into strips, and strips of equal extent stack
    // into quads. The first four masks are zero outside the bands that have faces.
    chunk_mask may_join;     // uniformly lit faces whose occlusion is constant along the strip axis
    chunk_mask may_stack;    // likewise along the stack axis
    chunk_mask joined;       // merged with the preceding face
    chunk_mask stacked;      // last face of a strip that is merged with the preceding strip
    chunk_mask differs;      // the strip differs from the preceding strip up to this face
    face_list uniform_faces; // uniformly lit faces; after stacking, one per quad
    face_list varying_faces; // faces with a light gradient, which never merge
    uint16_t bands[CHUNK_ROWS / ROW_LANES + 1]; // first row of each band that has faces

    uint32_t count;
    karst_quad quads[MAX_QUADS];
    karst_quad_light lights[MAX_QUADS];
} quad_mesher;

static inline void quad_mesher_init(quad_mesher *mesher) {
    for (unsigned byte = 0; byte < COUNT_OF(mesher->set_bits); byte++) {
        uint16_t *bit_index = mesher->set_bits[byte];
        FOR_BITS (bit, byte)
            *bit_index++ = (uint16_t)bit;
    }
    for (int y = 0; y < CHUNK_SIZE; y++)
        for (int z = 0; z < CHUNK_SIZE; z++)
            mesher->row_starts[get_padded_row(y, z)] =
                (row_start){(uint16_t)(y << POSITION_BITS | z << 2 * POSITION_BITS),
                            (uint16_t)get_cell_index((int3){0, y, z}),
                            (uint32_t)light_get_index((int3){0, y, z})};
}

// Sets the quads of `mesh`, with shading only if its `quad_lights` is non-null. `level_water` marks
// the cells that get a water quad on top.
SIMD_DECLARE(void, quads_build, quad_mesher *mesher, const mesher_input *input,
             const block_masks *masks, const sparse_mask *level_water, karst_mesh *mesh);

// An AO mask is the 3×3 cells in front of a face as bits: bit 3 * v + u, where u runs along the
// face's width and v along its height, as in karst_quad.
#pragma once

#include <stdint.h>

enum { AO_MASK_COUNT = 1 << 9 };

typedef struct light_weights {
    // All ones for each cell whose light contributes: the sides at -u, +u, -v and +v, then the
    // diagonals by corner. A diagonal is excluded if both its sides block light, which prevents
    // leaks.
    uint16_t contributes[8];
    uint16_t weights[8]; // 256 / the number of contributing cells, twice per corner
} light_weights;

// `blocker_mask` is the AO mask of the cells that block light.
light_weights compute_light_weights(unsigned blocker_mask);

// Returns two bits per corner, as in karst_quad, for the AO mask `solid`.
uint8_t compute_occlusion(unsigned solid);

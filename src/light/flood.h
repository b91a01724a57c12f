// Computes one chunk's light from its neighbours' cells and skylight heightmaps alone. Light
// reaches zero within 15 cells, so the result is independent of load order, and an edit invalidates
// only the chunks within LIGHT_PADDING of it.
#pragma once

#include "light/modifiers.h"
#include "light/sky.h"

typedef struct light_input {
    neighbourhood around;
    const sky_heightmap *skies[9]; // [(dz + 1) * 3 + dx + 1]
    int base_y;                    // world y of the centre chunk's lowest cells
} light_input;

// A band is four rows of the padded region, adjacent in z, with one bit per cell.
enum { BAND_ROWS = 4, BAND_COUNT = REGION_SIDE / BAND_ROWS, LEVEL_BITS = 4 };

typedef struct band {
    uint64_t passable[BAND_ROWS];      // light may enter
    uint64_t inside_ground[BAND_ROWS]; // light may enter but does not propagate
    uint64_t visited[BAND_ROWS];
    uint64_t levels[LEVEL_BITS][BAND_ROWS]; // bit planes of each visited cell's level
} band;

// Per-thread scratch memory. It must be zero-initialized; each flood clears the bits that it sets.
typedef struct flood_scratch {
    band bands[REGION_SIDE][BAND_COUNT];
    // The frontiers of two consecutive levels, padded with an empty band and slice at each end.
    uint64_t frontiers[2][REGION_SIDE + 2][REGION_SIDE + 2 * BAND_ROWS];
    light_barriers barriers;
    light_source_list sources;
} flood_scratch;

// Writes every cell of `light` for the centre chunk of `input`.
SIMD_DECLARE(void, light_flood, flood_scratch *scratch, const light_input *input,
             const block_table *blocks, light_volume *light);

// Like light_flood, but writes only the first cell of each uniform slice of `light`.
SIMD_DECLARE(void, light_flood_sparse, flood_scratch *scratch, const light_input *input,
             const block_table *blocks, light_volume *light);

// The light of one chunk with one cell of padding: the output of the light kernel, and the input of
// the meshers.
#pragma once

#include "base/coords.h"

enum { LIGHT_SIDE = CHUNK_SIZE + 2, LIGHT_ROW = 48 };

// Four bits each, from bit 0: sky, red, green, blue.
typedef uint16_t packed_light;

// A cell inside the ground holds light copied from outside it, and an opaque block only its own
// emission.
typedef struct light_volume {
    packed_light cells[LIGHT_SIDE][LIGHT_SIDE][LIGHT_ROW]; // [y + 1][z + 1][x + 1]
    uint64_t uniform_slices; // bit y + 1 is set only if slice y is all dark or all in full sun
    bool uniform;            // true only if all LIGHT_SIDE³ cells are equal
} light_volume;

#define ALL_LIGHT_SLICES ((UINT64_C(1) << LIGHT_SIDE) - 1)

static inline int light_get_index(int3 cell) {
    return ((cell.y + 1) * LIGHT_SIDE + cell.z + 1) * LIGHT_ROW + cell.x + 1;
}
static inline const packed_light *light_get_cells(const light_volume *light) {
    return (const packed_light *)&light->cells;
}

static inline packed_light light_get_cell(const light_volume *light, int3 cell) {
    return light->cells[cell.y + 1][cell.z + 1][cell.x + 1];
}

static inline packed_light light_pack(karst_light light) {
    return (packed_light)(light.sky | light.red << 4 | light.green << 8 | light.blue << 12);
}

static inline karst_light light_unpack(packed_light light) {
    return (karst_light){light & 15, light >> 4 & 15, light >> 8 & 15, (uint8_t)(light >> 12)};
}

static inline void light_fill(light_volume *light, packed_light fill) {
    for (int y = 0; y < LIGHT_SIDE; y++)
        for (int z = 0; z < LIGHT_SIDE; z++)
            for (int x = 0; x < LIGHT_ROW; x++)
                light->cells[y][z][x] = fill;
    light->uniform_slices = 0;
    light->uniform = true;
}

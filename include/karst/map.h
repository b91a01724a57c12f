// Map tiles: shaded images of a world from above, edits included, which the workers compute.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_MAP_H
#define KARST_MAP_H

#ifdef __cplusplus
extern "C" {
#endif

enum { KARST_MAP_TILE_SIZE = 64, KARST_MAX_MAP_LEVEL = 7 };

// Both arrays are indexed by z and then x.
typedef struct karst_map_image {
    uint8_t pixels[KARST_MAP_TILE_SIZE][KARST_MAP_TILE_SIZE][4]; // sRGB and straight alpha
    // The y of the highest solid or water surface, or NAN if there is none.
    float heights[KARST_MAP_TILE_SIZE][KARST_MAP_TILE_SIZE];
} karst_map_image;

typedef struct karst_map_tile karst_map_tile;

// Starts to compute the tile `x`, `z` of `level`, as the world is now. A pixel of `level` is
// 2^level cells wide, and tile 0, 0 starts at cell 0, 0. Level 0 is exact; the others sample the
// terrain as the level of detail does. No chunk becomes resident.
bool karst_map_tile_open(karst_map_tile **tile, karst_world *world, int level, int32_t x, int32_t z,
                         karst_error *error);

// Returns NULL until karst_world_update has collected all of `tile`. A part that fails stays
// transparent, and that update reports the error.
const karst_map_image *karst_map_tile_get_image(const karst_map_tile *tile);

// Does not block. Closing a world closes its tiles too. `tile` may be NULL.
void karst_map_tile_close(karst_map_tile *tile);

#ifdef __cplusplus
}
#endif
#endif

// The public call that starts a map tile.
#include "world/map/map_tile.h"
#include "world/world.h"

bool karst_map_tile_open(karst_map_tile **tile, karst_world *world, int level, int32_t x, int32_t z,
                         karst_error *error) {
    if (level < 0 || level > KARST_MAX_MAP_LEVEL)
        return fail(error, KARST_ERROR_ARGUMENT, "a map's level is from 0 to %d, not %d",
                    KARST_MAX_MAP_LEVEL, level);
    const int32_t last = KARST_MAX_XZ / (KARST_MAP_TILE_SIZE << level);
    if (min_int(x, z) < -last - 1 || max_int(x, z) > last)
        return fail(error, KARST_ERROR_ARGUMENT, "map tile %d, %d of level %d is outside the world",
                    x, z, level);
    return editor_check_idle(&world->editor, error) &&
           map_tile_start(tile, &world->viewers, level, x, z, error);
}

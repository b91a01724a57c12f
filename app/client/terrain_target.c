#include "client/terrain_target.h"

#include "client/camera.h"
#include "common/point_math.h"

#include <string.h>

enum { MAX_SKIPPED_BLOCKS = 48 };

static bool is_vegetation(const karst_block_info *info) {
    return info->shape == KARST_SHAPE_PLANT ||
           (info->opacity == KARST_CUTOUT && strcmp(info->sounds, "leaves") == 0);
}

karst_hit terrain_raycast(const client *client, karst_point origin, karst_point direction,
                          double max_distance, bool hits_water) {
    double distance = 0;
    for (int count = 0; count < MAX_SKIPPED_BLOCKS && distance < max_distance; count++) {
        const karst_ray ray = {point_add_scaled(origin, direction, distance), direction,
                               max_distance - distance, true,
                               hits_water ? KARST_RAY_ALL : KARST_RAY_SOLID};
        karst_hit hit;
        if (!karst_raycast(client->world, &ray, &hit, nullptr))
            break;
        hit.distance += distance;
        if (hit.kind != KARST_HIT_BLOCK ||
            !is_vegetation(karst_block_describe(client->world, hit.block)))
            return hit;
        distance = hit.distance + 0.7;
    }
    return (karst_hit){};
}

karst_hit terrain_get_target(const client *client, bool hits_water) {
    return terrain_raycast(client, camera_get_position(client), camera_get_aim(client),
                           KARST_MAX_DETAIL, hits_water);
}

// A world of turf on a 30° slope, which rises towards +x and slightly towards +z.
#pragma once

#include "karst.h"
#include "support/world.h"

static inline double get_slope_height(double x, double z) { return 30.3 + 0.56 * x + 0.14 * z; }

static inline void generate_slope(void *, const karst_land *land) {
    enum { TURF = 2 };
    size_t index = 0;
    for (int y = 0; y < land->size.y; y++)
        for (int z = 0; z < land->size.z; z++)
            for (int x = 0; x < land->size.x; x++, index++) {
                const double height =
                    get_slope_height(land->origin.x + (x + 0.5) * land->cell_size,
                                     land->origin.z + (z + 0.5) * land->cell_size);
                land->distances[index] =
                    (float)(0.866 * (land->origin.y + (y + 0.5) * land->cell_size - height));
                land->materials[index] = TURF;
            }
}

static inline void bound_slope(void *, karst_box *box) {
    box->high.y = min_int(box->high.y, (int)get_slope_height(box->high.x, box->high.z) + 8);
}

static inline karst_world *open_slope_world(void) {
    karst_world *world = nullptr;
    const karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY,
                                   .workers = KARST_NO_WORKERS,
                                   .generator = {"slope", generate_slope, bound_slope, nullptr}};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

static inline karst_hit cast_ray(karst_world *world, karst_point from, karst_point direction) {
    karst_hit hit;
    assert_ok(karst_raycast(world, &(karst_ray){from, direction, .reach = 200}, &hit, &error));
    return hit;
}

static inline int count_buried(karst_world *world, karst_box box) {
    int count = 0;
    FOR_BOX (cell, box)
        count += get_contents(world, cell).buried;
    return count;
}

static inline int count_blocks(karst_world *world, karst_box box, const char *base_name) {
    int count = 0;
    FOR_BOX (cell, box)
        count += strcmp(karst_block_describe(world, get_contents(world, cell).block)->base_name,
                        base_name) == 0;
    return count;
}

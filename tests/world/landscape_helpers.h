// Worlds whose ground is a height field of turf over soil and rock, and measurements of them.
#pragma once

#include "karst.h"
#include "support/world.h"

#include <stdio.h>

// `height` is a recipe's expression in x and z.
static inline karst_world *open_landscape(temp_dir *directory, const char *height, int workers) {
    char recipe[512];
    snprintf(recipe, sizeof recipe,
             "local x, z = terrain.x, terrain.z local d = terrain.y - (%s) terrain.world { "
             "ground = d, material = terrain.select(d:above(-1.6), 'turf', d:above(-4), 'soil', "
             "'rock') }",
             height);
    const karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY,
                                   .terrain = temp_dir_write_text(directory, "recipe.lua", recipe),
                                   .workers = workers};
    karst_world *world;
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

// Returns the first solid surface below `from`.
static inline karst_hit find_floor(karst_world *world, karst_point from) {
    karst_hit hit;
    assert_ok(karst_raycast(world, &(karst_ray){from, {0, -1, 0}, 300, .filter = KARST_RAY_SOLID},
                            &hit, &error));
    assert_int_not_equal(hit.kind, KARST_HIT_NOTHING);
    return hit;
}

static inline double get_height(karst_world *world, double x, double z) {
    return find_floor(world, (karst_point){x, 120, z}).at.y;
}

static inline const char *get_cover(karst_world *world, double x, double z) {
    return karst_material_describe(world, find_floor(world, (karst_point){x, 120, z}).material)
        ->name;
}

// Counts the blocks in `box` whose names contain `text`.
static inline int count_blocks(karst_world *world, karst_box box, const char *text) {
    int count = 0;
    FOR_BOX (cell, box)
        count += strstr(get_block_name(world, cell), text) != nullptr;
    return count;
}

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        const double measured = (actual), target = (expected);                                     \
        if (!(fabs(measured - target) <= (tolerance)))                                             \
            fail_msg("%s is %g, expected %g", #actual, measured, target);                          \
    } while (0)

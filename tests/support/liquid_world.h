// A stored world that has a liquid.
#pragma once

#include "support/world.h"

// Creates the flat world that open_test_world opens, with the liquid "oil".
static inline void create_world_with_oil(temp_dir *directory) {
    temp_dir_write_text(directory, "pack.lua", "pack.liquid { name = 'oil', tiles = 'sand' }");
    const karst_world_desc desc = {.path = temp_dir_get_path(directory, "test.karst"),
                                   .terrain = "flat",
                                   .pack = directory->path};
    karst_world *world;
    assert_ok(karst_world_open(&world, &desc, &error));
    close_world(world);
}

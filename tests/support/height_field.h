// Worlds whose ground is a function of x and z, between y = -32 and 63, for tests of water.
#pragma once

#include "support/world.h"

typedef double height_function(double x, double z);

// Opens or creates `name` in `directory`. `*get_height` must outlive the world.
karst_world *open_height_field(temp_dir *directory, const char *name,
                               height_function *const *get_height, int workers);

// Returns the lowest cell above the ground in the column of `x` and `z`.
int3 find_bed_cell(height_function *get_height, int x, int z);

int count_wet_cells(karst_world *world, karst_box box);

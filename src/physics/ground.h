// Ground as a continuous field: the density, interpolated between cell centres. It is negative
// inside, and crosses zero at the very points where the mesh has its vertices.
#pragma once

#include "physics/reader.h"

// The cube between eight cell centres. Bits 0, 1 and 2 of a corner's index are its x, y and z.
enum { CUBE_CORNERS = 8 };
typedef struct density_cube {
    int3 low_cell;
    int8_t corners[CUBE_CORNERS];
    bool has_ground;
} density_cube;

static inline int find_centre_below(double coordinate) { return floor_to_int(coordinate - 0.5); }

static inline int3 find_enclosing_cube(vector at) {
    return (int3){find_centre_below(at.on[AXIS_X]), find_centre_below(at.on[AXIS_Y]),
                  find_centre_below(at.on[AXIS_Z])};
}

static inline vector get_offset_from_centre(int3 cell, vector at) {
    return (vector){{at.on[AXIS_X] - (cell.x + 0.5), at.on[AXIS_Y] - (cell.y + 0.5),
                     at.on[AXIS_Z] - (cell.z + 0.5)}};
}

static inline double interpolate(double from, double to, double fraction) {
    return from + (to - from) * fraction;
}

density_cube cube_read(cell_reader *reader, int3 low_cell);
double cube_sample_density(const density_cube *cube, vector at);
int3 cube_find_nearest_solid_cell(const density_cube *cube, vector at);

// Finds the first `distance`, from `min_distance` to `max_distance`, at which the ray is in ground.
bool cube_find_first_crossing(const density_cube *cube, vector from, vector direction,
                              double min_distance, double max_distance, double *distance);

double ground_sample_density(cell_reader *reader, vector at);

// Returns the density at `spacing` after `at` on `axis`, minus that at `spacing` before it.
double ground_measure_difference(cell_reader *reader, vector at, int axis, double spacing);

// Returns the unnormalised outward gradient, by central differences at ±`spacing`.
vector ground_sample_gradient(cell_reader *reader, vector at, double spacing);

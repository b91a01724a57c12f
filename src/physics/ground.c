#include "physics/ground.h"

static int3 get_corner_cell(int3 low_cell, int corner) {
    return int3_add(low_cell, (int3){corner & 1, corner >> 1 & 1, corner >> 2});
}

// Returns the density of `cell` if the cells up to `last` have one buffer, and otherwise nullptr.
static inline const int8_t *find_densities(cell_reader *reader, int3 cell, int3 last) {
    const int8_t *densities = reader_get_chunk(reader, cell)->channels[CHANNEL_DENSITY].buffer;
    return densities && reader_is_in_one_chunk(reader, (karst_box){cell, last})
               ? densities + reader_get_index(reader, cell)
               : nullptr;
}

static inline void read_corners(cell_reader *reader, density_cube *cube) {
    enum { X = 1, Y = CHUNK_ROWS, Z = CHUNK_SIZE };
    static const int offsets[CUBE_CORNERS] = {0, X, Y, X + Y, Z, X + Z, Y + Z, X + Y + Z};
    const int8_t *densities =
        find_densities(reader, cube->low_cell, get_corner_cell(cube->low_cell, CUBE_CORNERS - 1));
    if (densities) {
#pragma GCC unroll 8
        for (int corner = 0; corner < CUBE_CORNERS; corner++)
            cube->corners[corner] = densities[offsets[corner]];
    } else {
        for (int corner = 0; corner < CUBE_CORNERS; corner++)
            cube->corners[corner] =
                (int8_t)reader_get_density(reader, get_corner_cell(cube->low_cell, corner));
    }
}

density_cube cube_read(cell_reader *reader, int3 low_cell) {
    density_cube cube = {.low_cell = low_cell};
    read_corners(reader, &cube);
    for (int corner = 0; corner < CUBE_CORNERS; corner++)
        cube.has_ground |= cube.corners[corner] < 0;
    return cube;
}

double cube_sample_density(const density_cube *cube, vector at) {
    vector fraction = get_offset_from_centre(cube->low_cell, at);
    const int8_t *corner = cube->corners;
    double x = fraction.on[AXIS_X], y = fraction.on[AXIS_Y];
    double north =
        interpolate(interpolate(corner[0], corner[1], x), interpolate(corner[2], corner[3], x), y);
    double south =
        interpolate(interpolate(corner[4], corner[5], x), interpolate(corner[6], corner[7], x), y);
    return interpolate(north, south, fraction.on[AXIS_Z]);
}

int3 cube_find_nearest_solid_cell(const density_cube *cube, vector at) {
    int3 nearest = cube->low_cell;
    double min_distance = INFINITY;
    for (int corner = 0; corner < CUBE_CORNERS; corner++) {
        int3 cell = get_corner_cell(cube->low_cell, corner);
        double distance = vector_length(get_offset_from_centre(cell, at));
        if (cube->corners[corner] < 0 && distance < min_distance) {
            min_distance = distance;
            nearest = cell;
        }
    }
    return nearest;
}

// Along a line, the density within a cube is a cubic polynomial. `terms` is indexed by power.
typedef struct cubic {
    double terms[4];
} cubic;

static double evaluate_cubic(const cubic *curve, double t) {
    return ((curve->terms[3] * t + curve->terms[2]) * t + curve->terms[1]) * t + curve->terms[0];
}

// Interpolates the corners pairwise, one axis at a time, with a weight that is linear in t.
static cubic compute_density_cubic(const density_cube *cube, vector from, vector direction) {
    vector fraction = get_offset_from_centre(cube->low_cell, from);
    cubic curves[CUBE_CORNERS];
    for (int corner = 0; corner < CUBE_CORNERS; corner++)
        curves[corner] = (cubic){{cube->corners[corner]}};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        for (int pair = 0; pair < CUBE_CORNERS >> (axis + 1); pair++) {
            cubic low = curves[2 * pair], high = curves[2 * pair + 1], mixed = low;
            for (int power = 0; power <= axis; power++) {
                double rise = high.terms[power] - low.terms[power];
                mixed.terms[power] += rise * fraction.on[axis];
                mixed.terms[power + 1] += rise * direction.on[axis];
            }
            curves[pair] = mixed;
        }
    }
    return curves[0];
}

// Sets `extrema` to the sorted roots of the derivative. This form of the quadratic formula also
// holds when the leading term is zero; a missing root is infinite or NaN.
static void find_cubic_extrema(const cubic *curve, double extrema[2]) {
    double a = 3 * curve->terms[3], half_b = curve->terms[2], c = curve->terms[1];
    double q = -(half_b + copysign(sqrt(half_b * half_b - a * c), half_b));
    extrema[0] = fmin(q / a, c / q);
    extrema[1] = fmax(q / a, c / q);
}

static double bisect_cubic(const cubic *curve, double outside, double inside) {
    for (int iteration = 0; iteration < 52; iteration++) {
        double middle = (outside + inside) / 2;
        *(evaluate_cubic(curve, middle) < 0 ? &inside : &outside) = middle;
    }
    return outside;
}

// The cubic is monotonic between its extrema, so testing them cannot miss a crossing.
bool cube_find_first_crossing(const density_cube *cube, vector from, vector direction,
                              double min_distance, double max_distance, double *distance) {
    cubic curve =
        compute_density_cubic(cube, vector_add_scaled(from, direction, min_distance), direction);
    double stops[4] = {0, [3] = max_distance - min_distance};
    find_cubic_extrema(&curve, &stops[1]);
    double outside = 0;
    for (size_t index = 0; index < COUNT_OF(stops); index++) {
        if (!(stops[index] >= outside && stops[index] <= max_distance - min_distance))
            continue;
        if (evaluate_cubic(&curve, stops[index]) < 0) {
            *distance = min_distance + bisect_cubic(&curve, outside, stops[index]);
            return true;
        }
        outside = stops[index];
    }
    return false;
}

// Inlining keeps the vectors in registers.
[[gnu::flatten]] double ground_sample_density(cell_reader *reader, vector at) {
    density_cube cube = {.low_cell = find_enclosing_cube(at)};
    read_corners(reader, &cube);
    return cube_sample_density(&cube, at);
}

double ground_measure_difference(cell_reader *reader, vector at, int axis, double spacing) {
    vector before = at, after = at;
    before.on[axis] -= spacing;
    after.on[axis] += spacing;
    return ground_sample_density(reader, after) - ground_sample_density(reader, before);
}

vector ground_sample_gradient(cell_reader *reader, vector at, double spacing) {
    vector gradient;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        gradient.on[axis] = ground_measure_difference(reader, at, axis, spacing);
    return gradient;
}

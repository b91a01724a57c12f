#include "landscape/stamp.h"

#include "base/result.h"
#include "landscape/noise.h"
#include "landscape/tree_removal.h"

enum { MAX_MAP_SIDE = 1 << 15, MIN_SEARCH_DISTANCE = 48 };

// Each shape takes coordinates from -1 to 1, and returns a height of at most about 1.

static double sample_octaves(double u, double v, uint32_t seed, int octave_count) {
    double sum = 0, amplitude = 1;
    for (int octave = 0; octave < octave_count; octave++) {
        sum += amplitude * sample_gradient_noise(u + 0.37, v + 0.61, seed * 8 + (uint32_t)octave);
        const double next_u = 1.6 * u - 1.2 * v; // doubled and rotated, to hide the lattice
        v = 1.2 * u + 1.6 * v;
        u = next_u;
        amplitude /= 2;
    }
    return sum;
}

// Returns a distance from the centre that is at least the true one, so an outline stays inside 1.
static double get_ragged_radius(double u, double v, uint32_t seed, double raggedness) {
    return sqrt(u * u + v * v) *
           (1 + raggedness * clamp_real(1 + sample_octaves(1.7 * u, 1.7 * v, seed + 1, 3), 0, 2));
}

static double sample_hill(double u, double v, uint32_t seed) {
    return apply_smoothstep(1, 0, get_ragged_radius(u, v, seed, 0.12));
}

static double sample_mountain(double u, double v, uint32_t seed) {
    const double radius = get_ragged_radius(u, v, seed, 0.06);
    const double rise = clamp_real(1.03 * (1 - sqrt(radius * radius + 0.004)), 0, 1);
    const double valleys = fabs(sample_octaves(2.2 * u, 2.2 * v, seed, 2)) +
                           0.45 * fabs(sample_octaves(5 * u, 5 * v, seed + 2, 3));
    return rise * apply_smoothstep(-0.1, 0.4, rise) *
           (1 - 0.5 * fmin(valleys, 1.3) * apply_smoothstep(0, 0.5, radius));
}

static double sample_crater(double u, double v, uint32_t seed) {
    const double radius = get_ragged_radius(u, v, seed, 0.05), rim = 0.6;
    const double outer = apply_smoothstep(1, rim, radius);
    return radius < rim ? 1.4 * apply_smoothstep(0.15, rim, radius) - 1 : 0.4 * outer * outer;
}

static double sample_mesa(double u, double v, uint32_t seed) {
    const double radius = get_ragged_radius(u, v, seed, 0.18);
    const double apron = clamp_real((1 - radius) / 0.38, 0, 1);
    return 0.65 * apply_smoothstep(0.74, 0.6, radius) + 0.35 * apron * apron;
}

static double sample_dunes(double u, double v, uint32_t seed) {
    const double phase = 2.4 * u + 0.45 * sample_octaves(1.2 * u, 1.8 * v, seed, 2);
    const double along = phase - floor(phase), crest = 0.68;
    const double rise = along < crest ? along / crest : (1 - along) / (1 - crest);
    return rise * rise * (2 - rise) * (0.8 + 0.25 * sample_octaves(2 * u, 2 * v, seed + 1, 1)) *
           apply_smoothstep(1, 0.55, sqrt(u * u + v * v));
}

static const struct {
    double (*sample)(double u, double v, uint32_t seed);
    double height_per_size;
} shapes[] = {[KARST_STAMP_HILL] = {sample_hill, 0.2},
              [KARST_STAMP_MOUNTAIN] = {sample_mountain, 0.42},
              [KARST_STAMP_CRATER] = {sample_crater, 0.14},
              [KARST_STAMP_MESA] = {sample_mesa, 0.22},
              [KARST_STAMP_DUNES] = {sample_dunes, 0.06}};

// Sets the weights of a quadratic B-spline for the sample nearest to `position` and its two
// neighbours, and returns the index of the first.
static int compute_spline_weights(double position, double weights[3]) {
    const double nearest = floor(position), fraction = position - nearest;
    weights[0] = (1 - fraction) * (1 - fraction) / 2;
    weights[2] = fraction * fraction / 2;
    weights[1] = 1 - weights[0] - weights[2];
    return (int)nearest - 1;
}

static double sample_map(const karst_height_map *map, double u, double v) {
    const double side = max_int(map->width, map->length);
    u *= side / map->width;
    v *= side / map->length;
    const double fade = apply_smoothstep(1, 0.7, fabs(u)) * apply_smoothstep(1, 0.7, fabs(v));
    if (fade == 0)
        return 0;
    double x_weights[3], z_weights[3], sum = 0;
    const int x = compute_spline_weights((u + 1) / 2 * map->width, x_weights);
    const int z = compute_spline_weights((v + 1) / 2 * map->length, z_weights);
    for (int index = 0; index < 9; index++)
        sum += x_weights[index % 3] * z_weights[index / 3] *
               map->samples[clamp_int(z + index / 3, 0, map->length - 1) * map->width +
                            clamp_int(x + index % 3, 0, map->width - 1)];
    return fade * sum / UINT16_MAX;
}

double karst_stamp_get_default_height(const karst_stamp_desc *stamp) {
    return stamp->size * (stamp->map.samples ? 0.25 : shapes[stamp->shape].height_per_size);
}

typedef struct stamp_transform {
    double cosine, sine; // of the rotation, divided by half the size
    double height;       // negative to subtract
} stamp_transform;

// The C library's sine differs between systems, so this sums the Taylor series.
static stamp_transform make_transform(const karst_stamp_desc *stamp) {
    const double angle = remainder(stamp->rotation, 360) * (3.141592653589793 / 180);
    double sums[2] = {}, term = 2 / stamp->size;
    for (int power = 0; power < 28; power++) {
        sums[power % 2] += power % 4 < 2 ? term : -term;
        term *= angle / (power + 1);
    }
    const double height = stamp->height > 0 ? stamp->height : karst_stamp_get_default_height(stamp);
    return (stamp_transform){sums[0], sums[1], stamp->subtract ? -height : height};
}

static double evaluate_stamp(const karst_stamp_desc *stamp, stamp_transform transform, double x,
                             double z) {
    const double east = x - stamp->at.x, south = z - stamp->at.z;
    const double u = east * transform.cosine + south * transform.sine;
    const double v = south * transform.cosine - east * transform.sine;
    if (stamp->map.samples)
        return transform.height * sample_map(&stamp->map, u, v);
    return u * u + v * v < 1 ? transform.height * shapes[stamp->shape].sample(u, v, stamp->seed)
                             : 0;
}

double karst_stamp_evaluate(const karst_stamp_desc *stamp, double x, double z) {
    return evaluate_stamp(stamp, make_transform(stamp), x, z);
}

static bool validate_stamp(const karst_stamp_desc *stamp, karst_error *error) {
    const karst_height_map *map = &stamp->map;
    if ((unsigned)stamp->shape >= COUNT_OF(shapes))
        return fail(error, KARST_ERROR_ARGUMENT, "%d is not a stamp shape", stamp->shape);
    if (map->samples &&
        (min_int(map->width, map->length) < 1 || max_int(map->width, map->length) > MAX_MAP_SIDE))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "a height map has 1 to %d samples a side, not %d by %d", MAX_MAP_SIDE,
                    map->width, map->length);
    if (!(stamp->size >= KARST_MIN_STAMP_SIZE && stamp->size <= KARST_MAX_STAMP_SIZE))
        return fail(error, KARST_ERROR_ARGUMENT, "stamp size %g must be from %d to %d", stamp->size,
                    KARST_MIN_STAMP_SIZE, KARST_MAX_STAMP_SIZE);
    if (!(stamp->height >= 0 && stamp->height <= KARST_MAX_STAMP_HEIGHT))
        return fail(error, KARST_ERROR_ARGUMENT, "stamp height %g must be from 0 to %d",
                    stamp->height, KARST_MAX_STAMP_HEIGHT);
    if (!isfinite(stamp->rotation))
        return fail(error, KARST_ERROR_ARGUMENT, "the stamp's rotation is not finite");
    return validate_point(stamp->at, "stamp position", error) &&
           validate_cell(point_to_cell(stamp->at), error);
}

// Returns whether the stamp changes a column of `tile`.
static bool draft_tile(landform_planner *planner, const karst_stamp_desc *stamp,
                       stamp_transform transform, int3 tile) {
    const int centre = (int)floor(stamp->at.y);
    const int distance = MIN_SEARCH_DISTANCE + (int)(stamp->size / 4);
    float offsets[DRAFT_SIDE][DRAFT_SIDE];
    bool is_inside = false, is_changed = false;
    for (int z = 0; z < DRAFT_SIDE; z++)
        for (int x = 0; x < DRAFT_SIDE; x++) {
            const int3 cell = get_draft_cell(tile, x, z);
            offsets[z][x] = (float)evaluate_stamp(stamp, transform, cell.x + 0.5, cell.z + 0.5);
            is_inside |= offsets[z][x] != 0;
        }
    for (int z = 0; is_inside && z < DRAFT_SIDE; z++)
        for (int x = 0; x < DRAFT_SIDE; x++) {
            const int3 cell = get_draft_cell(tile, x, z);
            const terrain_surface surface = survey_find_top_surface(
                &planner->survey, cell.x, cell.z, centre + distance, centre - distance);
            const float offset = fabsf(offsets[z][x]) > 0.02F ? offsets[z][x] : 0;
            // A cover fills the stamp's footprint, including the hollows between its heights.
            const double east = cell.x + 0.5 - stamp->at.x, south = cell.z + 0.5 - stamp->at.z;
            const bool has_cover =
                stamp->material &&
                (fabsf(offset) > 0.25F ||
                 (!stamp->map.samples && sqrt(east * east + south * south) < 0.36 * stamp->size));
            planner->draft[z][x] = (draft_column){surface,
                                                  {.height = (float)surface.height + offset,
                                                   .cover = planner->landform.paving,
                                                   .is_paved = has_cover},
                                                  has_cover};
            is_changed |= surface.is_found && offset != 0;
        }
    return is_changed;
}

bool stamp_plan(landform_planner *planner, const karst_stamp_desc *stamp, karst_error *error) {
    if (!validate_stamp(stamp, error) ||
        (stamp->material &&
         !planner_find_material(planner, stamp->material, &planner->landform.paving, error)))
        return false;
    const stamp_transform transform = make_transform(stamp);
    const int3 centre = point_to_cell(stamp->at);
    karst_box tiles = box_to_chunks(box_expand(
        (karst_box){centre, centre}, (int)(stamp->size * (stamp->map.samples ? 0.71 : 0.5)) + 2));
    tiles.low.y = tiles.high.y = 0;
    double done = 0;
    bool has_terrain = false;
    FOR_BOX (tile, tiles) {
        if (draft_tile(planner, stamp, transform, tile)) {
            has_terrain = true;
            remove_undermined_trees(planner, tile);
            planner_add_tile(planner, tile);
        }
        if (!survey_report_progress(&planner->survey, ++done / box_get_volume(tiles)))
            return false;
    }
    return has_terrain ||
           fail(error, KARST_ERROR_ARGUMENT, "the stamp at %d,%d,%d changes no terrain", centre.x,
                centre.y, centre.z);
}

static uint16_t average_samples(const heightmap *image, const karst_height_map *map, int x, int z) {
    const int64_t west = (int64_t)x * image->width / map->width;
    const int64_t east = (int64_t)(x + 1) * image->width / map->width;
    const int64_t north = (int64_t)z * image->length / map->length;
    const int64_t south = (int64_t)(z + 1) * image->length / map->length;
    int64_t sum = 0;
    for (int64_t row = north; row < south; row++)
        for (int64_t column = west; column < east; column++)
            sum += image->samples[row * image->width + column];
    return (uint16_t)(sum / ((east - west) * (south - north)));
}

bool height_map_reduce(const heightmap *image, int max_side, heap *heap, karst_height_map *map,
                       karst_error *error) {
    const int64_t side = max_int(image->width, image->length);
    const int64_t new_side = min_int((int)side, max_side);
    karst_height_map reduced = {.width = max_int((int)(image->width * new_side / side), 1),
                                .length = max_int((int)(image->length * new_side / side), 1)};
    const int count = reduced.width * reduced.length;
    uint16_t *samples = heap_allocate(heap, (size_t)count * sizeof *samples);
    if (!samples)
        return fail_memory(error);
    int low = UINT16_MAX, high = 0;
    for (int index = 0; index < count; index++) {
        samples[index] =
            average_samples(image, &reduced, index % reduced.width, index / reduced.width);
        low = min_int(low, samples[index]);
        high = max_int(high, samples[index]);
    }
    for (int index = 0; low < high && index < count; index++)
        samples[index] = (uint16_t)((int64_t)(samples[index] - low) * UINT16_MAX / (high - low));
    reduced.samples = samples;
    *map = reduced;
    return true;
}

// Converts a karst_brush to fixed point, and classifies whole chunks against it.
#include "edit/brush.h"

#include "base/result.h"
#include "base/vector.h"

enum {
    SATURATION_DISTANCE =
        (DENSITY_AIR + 1) * UNITS_PER_DENSITY, // the distance at which density saturates
    MAX_FALLOFF_WIDTH = 2 * BRUSH_UNIT,        // the falloff width of smoothing and flattening
    MAX_COORDINATE = 1 << 28,                  // exceeds any coordinate of a brush
};

_Static_assert(UNITS_PER_DENSITY *DENSITY_PER_CELL == BRUSH_UNIT, "densities are whole lengths");

static bool validate_brush(const karst_brush *desc, karst_error *error) {
    if ((unsigned)desc->mode > KARST_BRUSH_ERODE || (unsigned)desc->shape > KARST_BRUSH_CYLINDER)
        return fail(error, KARST_ERROR_ARGUMENT, "unknown brush mode or shape");
    if (!(desc->radius > 0 && desc->radius <= KARST_MAX_BRUSH_RADIUS))
        return fail(error, KARST_ERROR_ARGUMENT, "brush radius %g must be above 0 and at most %d",
                    desc->radius, KARST_MAX_BRUSH_RADIUS);
    if (!(desc->strength >= 0 && desc->strength <= 1))
        return fail(error, KARST_ERROR_ARGUMENT, "brush strength %g must be from 0 to 1",
                    desc->strength);
    if (!(point_length(desc->sweep) <= KARST_MAX_BRUSH_SWEEP))
        return fail(error, KARST_ERROR_ARGUMENT, "a brush sweeps at most %d cells, not %g",
                    KARST_MAX_BRUSH_SWEEP, point_length(desc->sweep));
    if (!isfinite(point_length(desc->normal)))
        return fail(error, KARST_ERROR_ARGUMENT, "the brush's normal is not a finite vector");
    double mirrored_coordinate = desc->mirror == KARST_MIRROR_X ? desc->at.x : desc->at.z;
    if (!validate_point(desc->at, "brush position", error))
        return false;
    if (desc->mirror && !(fabs(desc->mirror_at - mirrored_coordinate) <= KARST_MAX_BRUSH_SWEEP))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "the mirror at %g is more than %d cells from the brush", desc->mirror_at,
                    KARST_MAX_BRUSH_SWEEP);
    return validate_point(desc->clear_low, "corner to keep clear", error) &&
           validate_point(desc->clear_high, "corner to keep clear", error);
}

static int round_to_fixed(double value) {
    return (int)lround(fmin(fmax(value, -MAX_COORDINATE), MAX_COORDINATE));
}

static triple point_to_triple(karst_point point, double unit) {
    return (triple){round_to_fixed(point.x * unit), round_to_fixed(point.y * unit),
                    round_to_fixed(point.z * unit)};
}

static karst_point triple_to_point(triple triple) {
    return (karst_point){triple.x, triple.y, triple.z};
}

static triple make_anchor_relative(const brush *brush, karst_point point) {
    return point_to_triple(point_subtract(point, cell_to_point(brush->anchor)), BRUSH_UNIT);
}

// Scales `vector` by DIRECTION_UNIT / `size`. Returns zero if `size` is zero.
static triple scale_direction(karst_point vector, double size) {
    return point_to_triple(vector, size > 0 ? DIRECTION_UNIT / size : 0);
}

static void set_axes(brush_path *path, karst_brush_shape shape) {
    const karst_point sweep = triple_to_point(path->sweep);
    const double length = point_length(sweep), run = sqrt(sweep.x * sweep.x + sweep.z * sweep.z);
    if (shape == KARST_BRUSH_SPHERE) {
        path->run = (int)ceil(length);
        path->axes[0] = scale_direction(sweep, path->run);
    } else if (shape == KARST_BRUSH_BOX) {
        const karst_point normals[3] = {
            {0, sweep.z, -sweep.y}, {sweep.z, 0, -sweep.x}, {sweep.y, -sweep.x, 0}};
        for (int axis = 0; axis < 3; axis++) {
            karst_point normal = normals[axis];
            path->axes[axis] =
                scale_direction(normal, fabs(normal.x) + fabs(normal.y) + fabs(normal.z));
        }
    } else if (length > 0) {
        karst_point heading =
            run > 0 ? (karst_point){sweep.x / run, 0, sweep.z / run} : (karst_point){1, 0, 0};
        path->run = round_to_fixed(run);
        path->level = round_to_fixed(run / length * DIRECTION_UNIT);
        path->steep = round_to_fixed(fabs(sweep.y) / length * DIRECTION_UNIT);
        path->axes[0] = scale_direction(heading, 1);
        path->axes[1] = scale_direction((karst_point){heading.z, 0, -heading.x}, 1);
        path->axes[2] =
            scale_direction((karst_point){heading.x * sweep.y, -run, heading.z * sweep.y}, length);
    }
}

static brush_path make_path(const brush *brush, const karst_brush *desc) {
    double length = point_length(desc->normal);
    brush_path path = {.start = make_anchor_relative(brush, desc->at),
                       .sweep = point_to_triple(desc->sweep, BRUSH_UNIT),
                       .normal = length > 0 ? scale_direction(desc->normal, length)
                                            : (triple){0, DIRECTION_UNIT, 0}};
    set_axes(&path, desc->shape);
    return path;
}

static karst_box compute_bounds(const brush *brush, const karst_brush *desc) {
    karst_box path = box_normalize(
        (karst_box){point_to_cell(desc->at), point_to_cell(point_add(desc->at, desc->sweep))});
    return box_expand(path, (brush->rule.radius + brush->rule.margin) / BRUSH_UNIT + 1);
}

static karst_brush mirror_brush(karst_brush desc) {
    bool in_x = desc.mirror == KARST_MIRROR_X;
    double *at = in_x ? &desc.at.x : &desc.at.z;
    *at = 2 * desc.mirror_at - *at;
    *(in_x ? &desc.sweep.x : &desc.sweep.z) *= -1;
    *(in_x ? &desc.normal.x : &desc.normal.z) *= -1;
    return desc;
}

static brush_rule make_rule(const brush *brush, const karst_brush *desc) {
    bool moves_surface = desc->mode == KARST_BRUSH_ADD || desc->mode == KARST_BRUSH_REMOVE;
    karst_point clearing = point_subtract(desc->clear_high, desc->clear_low);
    bool keeps_clear = clearing.x > 0 && clearing.y > 0 && clearing.z > 0;
    const triple out_of_range = {MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE};
    brush_rule rule = {
        .mode = (int)desc->mode,
        .shape = (int)desc->shape,
        .material = desc->material,
        .radius = round_to_fixed(desc->radius * BRUSH_UNIT),
        .margin = moves_surface && !desc->on_blocks ? SATURATION_DISTANCE : 0,
        .strength = desc->strength > 0 ? (int)ceil(desc->strength * FULL_STRENGTH) : FULL_STRENGTH,
        .clear_low = keeps_clear ? make_anchor_relative(brush, desc->clear_low) : out_of_range,
        .clear_high = keeps_clear ? make_anchor_relative(brush, desc->clear_high) : out_of_range,
        .mirrored = desc->mirror != KARST_MIRROR_NONE,
        .path = make_path(brush, desc),
    };
    rule.fade_width = min_int(rule.radius / 4 + 1, MAX_FALLOFF_WIDTH);
    rule.fade_rate = (rule.strength << FADE_RATE_BITS) / rule.fade_width + 1;
    return rule;
}

int brush_get_full_displacement(const brush_rule *rule) {
    if (!mode_displaces_surface(rule->mode))
        return 0;
    return min_int(rule->radius / (rule->mode >= KARST_BRUSH_ROUGHEN ? 4 : 2),
                   MAX_DISPLACEMENT_CELLS * BRUSH_UNIT);
}

bool brush_prepare(brush *brush, const karst_brush *desc, karst_error *error) {
    if (!validate_brush(desc, error))
        return false;
    brush->anchor = point_to_cell(desc->at);
    brush->on_blocks = desc->on_blocks;
    brush->block = desc->block;
    brush->rule = make_rule(brush, desc);
    brush->max_displacement =
        (brush_get_full_displacement(&brush->rule) * brush->rule.strength + FULL_STRENGTH - 1) >>
        STRENGTH_BITS;
    brush->box = compute_bounds(brush, desc);
    if (desc->mirror) {
        karst_brush image = mirror_brush(*desc);
        brush->rule.image = make_path(brush, &image);
        brush->box = box_union(brush->box, compute_bounds(brush, &image));
    }
    brush->box = box_intersect(brush->box, get_world_bounds());
    return !box_is_empty(brush->box) ||
           fail(error, KARST_ERROR_ARGUMENT,
                "the brush at height %g is outside the world: y runs from %d to %d", desc->at.y,
                KARST_MIN_Y, KARST_MAX_Y);
}

static bool is_near_path(const brush_path *path, karst_point at, double radius) {
    karst_point offset = point_subtract(at, triple_to_point(path->start));
    karst_point sweep = triple_to_point(path->sweep);
    double fraction = fmin(fmax(point_dot(offset, sweep) / fmax(point_dot(sweep, sweep), 1), 0), 1);
    return point_length(point_subtract(offset, point_scale(sweep, fraction))) <= radius;
}

bool brush_touches(const brush *brush, int3 chunk, int border) {
    const double corner = 1.75; // an upper bound on sqrt(3)
    const int half = CHUNK_SIZE / 2;
    const brush_rule *rule = &brush->rule;
    int3 centre = int3_add(get_chunk_origin(chunk), (int3){half, half, half});
    karst_point at = point_scale(cell_to_point(int3_subtract(centre, brush->anchor)), BRUSH_UNIT);
    double radius =
        (rule->radius + rule->margin) * (rule->shape == KARST_BRUSH_SPHERE ? 1 : corner) +
        (half + border) * corner * BRUSH_UNIT;
    return is_near_path(&rule->path, at, radius) ||
           (rule->mirrored && is_near_path(&rule->image, at, radius));
}

int brush_count_chunks(const brush *brush) {
    int count = 0;
    FOR_BOX (at, box_to_chunks(brush->box))
        count += brush_touches(brush, at, 0);
    return count;
}

static double get_span_distance(int at, int start, int sweep) {
    return max_int(max_int(start + min_int(sweep, 0) - at, at - start - max_int(sweep, 0)), 0);
}

// A conservative mask: it sweeps the brush over the bounds of `path`. `first` is anchor-relative.
static uint32_t get_path_row_mask(const brush_rule *rule, const brush_path *path, int3 first) {
    double radius = rule->radius + rule->margin + UNITS_PER_DENSITY;
    double y =
        get_span_distance(first.y * BRUSH_UNIT + BRUSH_UNIT / 2, path->start.y, path->sweep.y);
    double z =
        get_span_distance(first.z * BRUSH_UNIT + BRUSH_UNIT / 2, path->start.z, path->sweep.z);
    double squared = radius * radius - (rule->shape == KARST_BRUSH_SPHERE ? y * y : 0) -
                     (rule->shape == KARST_BRUSH_BOX ? 0 : z * z);
    if (squared < 0)
        return 0;
    int half = (int)sqrt(squared), start = path->start.x - first.x * BRUSH_UNIT;
    int low = max_int(start + min_int(path->sweep.x, 0) - half, 0) / BRUSH_UNIT;
    int high = start + max_int(path->sweep.x, 0) + half;
    return low > CHUNK_MASK || high < 0
               ? 0
               : make_row_mask(low, min_int(high / BRUSH_UNIT, CHUNK_MASK));
}

uint32_t brush_get_row_mask(const brush *brush, int3 start) {
    const brush_rule *rule = &brush->rule;
    int3 first = int3_subtract(start, brush->anchor);
    return get_path_row_mask(rule, &rule->path, first) |
           (rule->mirrored ? get_path_row_mask(rule, &rule->image, first) : 0);
}

// The swept shape is convex, so testing the corners of `chunk` is sufficient.
static bool contains_chunk(const brush *brush, const brush_path *path, int3 chunk) {
    const ints corner = {0, 1, 2, 3, 4, 5, 6, 7};
    int3 low = int3_subtract(get_chunk_origin(chunk), brush->anchor);
    points corners =
        cell_centres(low.x + (corner & 1) * CHUNK_MASK, low.y + (corner >> 1 & 1) * CHUNK_MASK,
                     low.z + (corner >> 2) * CHUNK_MASK);
    ints outside = outside_shape(brush->rule, *path, corners);
    return !any_lane(is_less(-SATURATION_DISTANCE - BRUSH_UNIT, outside)) &&
           outside_clearing(brush->rule, corners)[0] >
               (CHUNK_SIZE + 1) * BRUSH_UNIT + SATURATION_DISTANCE;
}

bool brush_fills(const brush *brush, int3 chunk, const chunk_cells *cells) {
    const brush_rule *rule = &brush->rule;
    bool adds = rule->mode == KARST_BRUSH_ADD;
    bool makes_uniform_ground =
        rule->strength == FULL_STRENGTH &&
        (!adds || channel_is_filled_with(&cells->channels[CHANNEL_INSIDE_GROUND], 0));
    return (adds || rule->mode == KARST_BRUSH_REMOVE) &&
           (brush->on_blocks || makes_uniform_ground) &&
           box_get_volume(box_intersect(brush->box, get_chunk_bounds(chunk))) == CHUNK_CELLS &&
           (contains_chunk(brush, &rule->path, chunk) ||
            (rule->mirrored && contains_chunk(brush, &rule->image, chunk)));
}

static void fill_chunk(const brush *brush, patch_builder *builder) {
    bool adds = brush->rule.mode == KARST_BRUSH_ADD;
    if (brush->on_blocks && adds) {
        patch_builder_write_block(builder, WHOLE_CHANNEL, UINT32_MAX, brush->block);
    } else if (brush->on_blocks) {
        patch_builder_write_value(builder, CHANNEL_BLOCK, WHOLE_CHANNEL, UINT32_MAX, KARST_AIR);
    } else if (adds) {
        patch_builder_write_value(builder, CHANNEL_DENSITY, WHOLE_CHANNEL, UINT32_MAX,
                                  density_from_distance(DENSITY_ROCK));
        patch_builder_write_value(builder, CHANNEL_MATERIAL, WHOLE_CHANNEL, UINT32_MAX,
                                  (uint16_t)brush->rule.material);
        patch_builder_write_value(builder, CHANNEL_WATER, WHOLE_CHANNEL, UINT32_MAX, 0);
    } else {
        patch_builder_write_value(builder, CHANNEL_DENSITY, WHOLE_CHANNEL, UINT32_MAX, DENSITY_AIR);
    }
}

void brush_write(const brush *brush, patch_builder *builder, karst_box part) {
    if (brush_fills(brush, builder->chunk, patch_builder_get_cells(builder)))
        fill_chunk(brush, builder);
    else if (mode_displaces_surface(brush->rule.mode) && brush->on_blocks)
        SIMD_CALL(brush->simd, brush_displace_blocks)(brush, builder, part);
    else if (mode_displaces_surface(brush->rule.mode))
        SIMD_CALL(brush->simd, brush_displace_ground)(brush, builder, part);
    else if (brush->on_blocks)
        SIMD_CALL(brush->simd, brush_write_blocks)(brush, builder, part);
    else
        SIMD_CALL(brush->simd, brush_write_ground)(brush, builder, part);
}

void brush_write_row(patch_builder *builder, int row, uint32_t cells, const row_values halves) {
    row_values density, material;
    for (int x = 0; x < CHUNK_SIZE; x++) {
        density[x] = halves[x] >> 8;
        material[x] = halves[x] & 0xFF;
    }
    uint32_t buried = movemask_i16(SIMD_LOAD(i16x16, halves), SIMD_LOAD(i16x16, halves + 16));
    patch_builder_write_row(builder, CHANNEL_DENSITY, row, cells, density);
    patch_builder_write_row(builder, CHANNEL_MATERIAL, row, cells, material);
    patch_builder_write_value(
        builder, CHANNEL_WATER, row,
        cells & buried &
            ~cells_get_mask(patch_builder_get_cells(builder), CHANNEL_INSIDE_GROUND, row),
        0);
}

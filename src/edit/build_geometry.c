#include "edit/build_geometry.h"

#include "base/result.h"

#include <stdlib.h>

// An inclusive range, which is empty if `low` exceeds `high`.
typedef struct interval {
    int low, high;
} interval;

constexpr interval EMPTY_INTERVAL = {1, 0};

static interval intersect_intervals(interval a, interval b) {
    return (interval){max_int(a.low, b.low), min_int(a.high, b.high)};
}

static interval shrink_interval(interval range, int margin) {
    return (interval){range.low + margin, range.high - margin};
}

// `inner` must be empty or within `outer`.
static void add_shell(build_row *row, interval outer, interval inner) {
    if (inner.low > inner.high) {
        build_row_add_span(row, outer.low, outer.high, PIECE_WHOLE);
        return;
    }
    build_row_add_span(row, outer.low, inner.low - 1, PIECE_WHOLE);
    build_row_add_span(row, inner.low, inner.high, PIECE_INTERIOR);
    build_row_add_span(row, inner.high + 1, outer.high, PIECE_WHOLE);
}

static interval get_x_interval(karst_box box) { return (interval){box.low.x, box.high.x}; }

// ---- Lines and walls ----
// A line takes `step_count` steps, each of which advances its longest axis by one cell.

// Returns the longest distance along an axis. A wall's line is horizontal.
static int get_line_length(const build_geometry *geometry) {
    const int3 size = box_get_extent(geometry->box);
    return max_int(max_int(size.x, size.z), geometry->shape == KARST_BUILD_LINE ? size.y : 1) - 1;
}

static int interpolate_coordinate(int from, int to, int step, int step_count) {
    const int offset = (2 * step * abs(to - from) + step_count) / (2 * step_count);
    return to > from ? from + offset : from - offset;
}

// Returns the first step at which an axis that moves by `distance` has moved by `offset`.
static int find_first_step(int offset, int distance, int step_count) {
    if (offset <= 0 || offset > distance)
        return offset <= 0 ? 0 : step_count + 1;
    return ((2 * offset - 1) * step_count + 2 * distance - 1) / (2 * distance);
}

// Returns the steps at which the line's `thickness` covers `coordinate`, on one axis.
static interval find_covering_steps(int from, int to, int coordinate, int thickness,
                                    int step_count) {
    const interval centres = {coordinate - thickness / 2 - from,
                              coordinate + (thickness - 1) / 2 - from};
    const interval offsets = to > from ? centres : (interval){-centres.high, -centres.low};
    return (interval){find_first_step(offsets.low, abs(to - from), step_count),
                      find_first_step(offsets.high + 1, abs(to - from), step_count) - 1};
}

static void add_line_row(const build_geometry *geometry, int y, int z, build_row *row) {
    const int3 from = geometry->from, to = geometry->to;
    const int thickness = geometry->thickness, step_count = max_int(get_line_length(geometry), 1);
    interval steps = find_covering_steps(from.z, to.z, z, thickness, step_count);
    if (geometry->shape == KARST_BUILD_LINE)
        steps =
            intersect_intervals(steps, find_covering_steps(from.y, to.y, y, thickness, step_count));
    if (steps.low > steps.high)
        return;
    if (geometry->avoids_diagonals && thickness == 1)
        steps.high = min_int(steps.high + 1, step_count);
    const int first = interpolate_coordinate(from.x, to.x, steps.low, step_count),
              last = interpolate_coordinate(from.x, to.x, steps.high, step_count);
    const interval covered = {min_int(first, last) - (thickness - 1) / 2,
                              max_int(first, last) + thickness / 2};
    add_shell(row, intersect_intervals(covered, get_x_interval(geometry->bounds)), EMPTY_INTERVAL);
}

// The thickness does not extend the line's longest axis.
static karst_box get_line_bounds(const build_geometry *geometry) {
    const int3 size = box_get_extent(geometry->box);
    const int longest = get_line_length(geometry) + 1;
    const bool along_x = size.x == longest, along_z = !along_x && size.z == longest;
    const int3 widens = {!along_x, geometry->shape == KARST_BUILD_LINE && (along_x || along_z),
                         !along_z};
    const int below = (geometry->thickness - 1) / 2, above = geometry->thickness / 2;
    return (karst_box){
        int3_subtract(geometry->box.low,
                      (int3){widens.x * below, widens.y * below, widens.z * below}),
        int3_add(geometry->box.high, (int3){widens.x * above, widens.y * above, widens.z * above})};
}

// ---- Boxes ----

static void add_box_row(const build_geometry *geometry, int y, int z, build_row *row) {
    const karst_box inner = box_expand(geometry->box, -geometry->thickness);
    const bool has_interior =
        geometry->hollow && !box_is_empty(inner) && box_contains(inner, (int3){inner.low.x, y, z});
    add_shell(row, get_x_interval(geometry->box),
              has_interior ? get_x_interval(inner) : EMPTY_INTERVAL);
}

// Each corner belongs to one wall, as the hips of a roof do.
static void add_walls_row(const build_geometry *geometry, int y, int z, build_row *row) {
    const karst_box box = geometry->box, inner = box_expand(box, -geometry->thickness);
    if (inner.low.x > inner.high.x + 1 || (geometry->has_floor && y == box.low.y)) {
        build_row_add_span(row, box.low.x, box.high.x, PIECE_WHOLE);
        return;
    }
    const bool is_north = z < inner.low.z, is_south = !is_north && z > inner.high.z;
    build_row_add_span(row, box.low.x, inner.low.x - 1,
                       PIECE_WHOLE + (is_north ? TURN_SOUTH : TURN_EAST));
    build_row_add_span(row, inner.low.x, inner.high.x,
                       is_north   ? PIECE_WHOLE + TURN_SOUTH
                       : is_south ? PIECE_WHOLE + TURN_NORTH
                                  : PIECE_INTERIOR);
    build_row_add_span(row, inner.high.x + 1, box.high.x,
                       PIECE_WHOLE + (is_south ? TURN_NORTH : TURN_WEST));
}

// ---- Cylinders, domes and arches ----
// Each is an ellipsoid that is extruded along `axis`, if it has one. Domes and arches are halves.

// Returns the square of `offset` as a fraction of `radius`, both of which are in half cells.
static double get_squared_fraction(int offset, int radius) {
    return radius <= 0 ? 2 : (double)offset * offset / ((double)radius * radius);
}

// Returns the row of the ellipsoid whose radii are `inset` cells less than those of the box.
static interval get_ellipsoid_row(const build_geometry *geometry, int y, int z, int inset) {
    const karst_box *box = &geometry->box;
    const int3 size = box_get_extent(*box);
    double remainder = 1;
    if (geometry->axis != KARST_AXIS_Z)
        remainder -= get_squared_fraction(2 * (z - box->low.z) + 1 - size.z, size.z - 2 * inset);
    if (geometry->shape != KARST_BUILD_CYLINDER)
        remainder -= get_squared_fraction(2 * (y - geometry->from.y), 2 * (size.y - inset) - 1);
    else if (geometry->axis != KARST_AXIS_Y)
        remainder -= get_squared_fraction(2 * (y - box->low.y) + 1 - size.y, size.y - 2 * inset);
    if (remainder < 0)
        return EMPTY_INTERVAL;
    if (geometry->axis == KARST_AXIS_X)
        return get_x_interval(*box);
    if (size.x <= 2 * inset)
        return EMPTY_INTERVAL;
    const int high = (size.x - 1 + (int)((size.x - 2 * inset) * sqrt(remainder))) / 2;
    return (interval){box->high.x - high, box->low.x + high};
}

// Returns the cells of `outer` whose neighbours are all in the ellipsoid, so the shell is closed.
static interval erode_ellipsoid_row(const build_geometry *geometry, int y, int z, interval outer) {
    const int margin = geometry->axis != KARST_AXIS_X;
    interval inner = shrink_interval(outer, margin);
    for (int step = -1; step <= 1; step += 2) {
        const interval beside = get_ellipsoid_row(geometry, y, z + step, 0);
        inner = intersect_intervals(
            inner, shrink_interval(beside, geometry->avoids_diagonals ? margin : 0));
        inner = intersect_intervals(inner, get_ellipsoid_row(geometry, y + step, z, 0));
    }
    return inner;
}

static void add_ellipsoid_row(const build_geometry *geometry, int y, int z, build_row *row) {
    const interval outer = get_ellipsoid_row(geometry, y, z, 0);
    const bool is_filled_arch = geometry->shape == KARST_BUILD_ARCH && !geometry->hollow;
    interval inner = EMPTY_INTERVAL;
    if (geometry->hollow || is_filled_arch)
        inner = erode_ellipsoid_row(geometry, y, z, outer);
    if (geometry->thickness > 1)
        inner = intersect_intervals(inner, get_ellipsoid_row(geometry, y, z, geometry->thickness));
    add_shell(row, is_filled_arch ? get_x_interval(geometry->box) : outer, inner);
}

// ---- All shapes ----

build_row geometry_get_row(const build_geometry *geometry, int y, int z) {
    build_row row = {};
    const karst_box *bounds = &geometry->bounds;
    if (y < bounds->low.y || y > bounds->high.y || z < bounds->low.z || z > bounds->high.z)
        return row;
    switch (geometry->shape) {
    case KARST_BUILD_BOX:
        add_box_row(geometry, y, z, &row);
        break;
    case KARST_BUILD_LINE:
    case KARST_BUILD_WALL:
        add_line_row(geometry, y, z, &row);
        break;
    case KARST_BUILD_FLOOR:
        add_shell(&row, get_x_interval(*bounds), EMPTY_INTERVAL);
        break;
    case KARST_BUILD_WALLS:
        add_walls_row(geometry, y, z, &row);
        break;
    case KARST_BUILD_GABLED_ROOF:
    case KARST_BUILD_HIPPED_ROOF:
        roof_list_spans(&geometry->roof, y, z, &row);
        break;
    default:
        add_ellipsoid_row(geometry, y, z, &row);
    }
    return row;
}

bool validate_build_field(const char *name, int value, int max, karst_error *error) {
    return (value >= 0 && value <= max) ||
           fail(error, KARST_ERROR_ARGUMENT, "%s is %d, outside the range 0 to %d", name, value,
                max);
}

static bool validate_desc(const karst_build_desc *desc, karst_error *error) {
    if (!validate_build_field("shape", (int)desc->shape, KARST_BUILD_SHAPE_COUNT - 1, error) ||
        !validate_build_field("thickness", desc->thickness, KARST_MAX_BUILD_THICKNESS, error) ||
        !validate_build_field("axis", (int)desc->axis, KARST_AXIS_Z, error) ||
        !validate_build_field("overhang", desc->roof.overhang, KARST_MAX_ROOF_OVERHANG, error) ||
        !validate_build_field("pitch", (int)desc->roof.pitch, KARST_PITCH_STEEP, error) ||
        !validate_build_field("style", (int)desc->roof.style, KARST_ROOF_CUBES, error) ||
        !validate_cell(desc->from, error) || !validate_cell(desc->to, error))
        return false;
    if (desc->axis == KARST_AXIS_Y &&
        (desc->shape == KARST_BUILD_ARCH || desc->shape == KARST_BUILD_GABLED_ROOF))
        return fail(error, KARST_ERROR_ARGUMENT, "the axis of an arch or a roof must be x or z");
    const int3 size = box_get_extent(box_normalize((karst_box){desc->from, desc->to}));
    const int longest = max_int(size.x, size.z);
    return desc->shape == KARST_BUILD_BOX || longest <= KARST_MAX_BUILD_SIZE ||
           fail(error, KARST_ERROR_LIMIT, "a shape is at most %d cells long, not %d",
                KARST_MAX_BUILD_SIZE, longest);
}

static karst_axis choose_axis(const karst_build_desc *desc, int3 size) {
    if (desc->shape == KARST_BUILD_DOME)
        return KARST_AXIS_NONE;
    if (desc->axis || desc->shape == KARST_BUILD_CYLINDER)
        return desc->axis ? desc->axis : KARST_AXIS_Y;
    return (size.x >= size.z) == (desc->shape == KARST_BUILD_ARCH) ? KARST_AXIS_Z : KARST_AXIS_X;
}

static karst_box get_bounds(const build_geometry *geometry) {
    if (geometry_is_roof(geometry))
        return roof_get_bounds(&geometry->roof);
    if (geometry->shape == KARST_BUILD_LINE || geometry->shape == KARST_BUILD_WALL)
        return get_line_bounds(geometry);
    karst_box bounds = geometry->box;
    if (geometry->shape == KARST_BUILD_FLOOR) {
        bounds.low.y = geometry->from.y - geometry->thickness + 1;
        bounds.high.y = geometry->from.y;
    }
    return bounds;
}

bool geometry_prepare(build_geometry *geometry, const karst_build_desc *desc, karst_error *error) {
    if (!validate_desc(desc, error))
        return false;
    const karst_box box = box_normalize((karst_box){desc->from, desc->to});
    const karst_axis axis = choose_axis(desc, box_get_extent(box));
    const bool is_hipped = desc->shape == KARST_BUILD_HIPPED_ROOF;
    *geometry = (build_geometry){.shape = desc->shape,
                                 .from = desc->from,
                                 .to = desc->to,
                                 .box = box,
                                 .thickness = max_int(desc->thickness, 1),
                                 .hollow = desc->hollow,
                                 .has_floor = desc->has_floor,
                                 .axis = axis,
                                 .roof = {box, is_hipped || axis == KARST_AXIS_Z,
                                          is_hipped || axis == KARST_AXIS_X, desc->roof}};
    geometry->roof.footprint.low.y = geometry->roof.footprint.high.y = desc->from.y;
    geometry->bounds = get_bounds(geometry);
    return validate_box(&geometry->bounds, error);
}

// The signed distance to a brush's shape. Every result is an exact function of 32-bit integers, so
// every CPU and GPU sculpts the same cells.
#pragma once

#include "grid/cells.h"
#include "rules/field.h"

#define BRUSH_UNIT 1024 // lengths are in 1/BRUSH_UNIT of a cell, from a cell near the brush
#define DIRECTION_UNIT (1 << 24)
#define OUT_OF_REACH (1 << 21)
#define DENSITY_UNIT_BITS 5
#define UNITS_PER_DENSITY (1 << DENSITY_UNIT_BITS)

RULE_STRUCT(triple) { int x, y, z; };
RULE_STRUCT(points) { ints x, y, z; };

RULE_STRUCT(brush_path) {
    triple start, sweep;
    triple normal;    // of the flattening plane
    triple axes[3];   // in DIRECTION_UNITs; each swept shape defines them
    int run;          // the sweep's length along axes[0]
    int level, steep; // the cosine and the sine of its slope, in DIRECTION_UNITs and not negative
};

// A karst_brush in fixed point.
RULE_STRUCT(brush_rule) {
    int mode, shape, material;
    int radius;
    int margin;                // how far outside the shape it can change a cell
    int strength;              // up to FULL_STRENGTH
    int fade_width, fade_rate; // of smoothing and flattening: see faded_strength
    triple clear_low, clear_high;
    int mirrored; // each cell is affected by the nearer of the two paths
    brush_path path, image;
};

RULE ints magnitude(ints value) { return greater(value, -value); }

RULE points cell_centres(ints x, ints y, ints z) {
    points centres = {x * BRUSH_UNIT + BRUSH_UNIT / 2, y * BRUSH_UNIT + BRUSH_UNIT / 2,
                      z * BRUSH_UNIT + BRUSH_UNIT / 2};
    return centres;
}

// value * part / DIRECTION_UNIT, rounded: a long multiplication with digits of twelve bits.
RULE ints scaled(ints value, int part) {
    ints high = value >> 12, low = value & 0xFFF;
    ints middle = high * (part & 0xFFF) + low * (part >> 12) + (low * (part & 0xFFF) >> 12);
    return high * (part >> 12) + ((middle + 0x800) >> 12);
}

RULE points offset_from(points at, triple origin) {
    points offset = {at.x - origin.x, at.y - origin.y, at.z - origin.z};
    return offset;
}

RULE ints extent_along(points offset, triple direction) {
    return scaled(offset.x, direction.x) + scaled(offset.y, direction.y) +
           scaled(offset.z, direction.z);
}

RULE uints square(ints value) { return to_uints(value) * to_uints(value); }

// The length of a vector, rounded up. The float estimate is slightly low on any device. The squares
// wrap, but their difference is small and therefore exact, and corrects the estimate.
RULE ints length_of(ints x, ints y, ints z) {
    floats a = to_floats(x), b = to_floats(y), c = to_floats(z);
    ints root = truncated(square_root(a * a + b * b + c * c) * 0.999999F);
    ints rest = to_ints(square(x) + square(y) + square(z) - square(root));
    for (ints too_short = is_less(0, rest); any_lane(too_short); too_short = is_less(0, rest)) {
        rest -= (2 * root + 1) & too_short;
        root -= too_short;
    }
    return root;
}

RULE ints within_reach(ints value) { return lesser(magnitude(value), OUT_OF_REACH); }

// The distance from `value` to the interval between 0 and `end`.
RULE ints beyond(ints value, int end) {
    return within_reach(value - lesser(greater(value, end < 0 ? end : 0), end > 0 ? end : 0));
}

// The next four return the minimum radius at which their shape contains `offset`. Results above
// OUT_OF_REACH are only lower bounds.

RULE ints resting_shape(int shape, points offset) {
    ints x = within_reach(offset.x), y = within_reach(offset.y), z = within_reach(offset.z);
    if (shape == KARST_BRUSH_BOX)
        return greater(greater(x, z), y);
    return shape == KARST_BRUSH_SPHERE ? length_of(x, y, z)
                                       : greater(length_of(x, as_ints(0), z), y);
}

// The first axis is the direction of the sweep.
RULE ints swept_sphere(brush_path path, points offset) {
    ints nearest = lesser(greater(extent_along(offset, path.axes[0]), 0), path.run);
    return length_of(within_reach(offset.x - scaled(nearest, path.axes[0].x)),
                     within_reach(offset.y - scaled(nearest, path.axes[0].y)),
                     within_reach(offset.z - scaled(nearest, path.axes[0].z)));
}

// A swept box also has the faces that its edges sweep. `axes` are their normals, scaled so that a
// box of radius 1 has extent 1 along each.
RULE ints swept_box(brush_path path, points offset) {
    ints radius = greater(greater(beyond(offset.x, path.sweep.x), beyond(offset.y, path.sweep.y)),
                          beyond(offset.z, path.sweep.z));
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        radius = greater(radius, magnitude(extent_along(offset, path.axes[axis])));
    return radius;
}

// `axes` are horizontal along the sweep, horizontal across it, and perpendicular to both the sweep
// and that. On a slope the rim sweeps an oblique tube. A rim point `lead` ahead of the centre lies
// radius * level + lead * steep along the third axis, so bisection finds the minimum `lead`.
RULE ints swept_cylinder(brush_path path, points offset, int most) {
    ints low = beyond(extent_along(offset, path.axes[0]), path.run);
    ints across = within_reach(extent_along(offset, path.axes[1]));
    ints height = within_reach(extent_along(offset, path.axes[2])), high = height;
    ints least = greater(length_of(low, as_ints(0), across), beyond(offset.y, path.sweep.y));
    low = greater(low, least - across);
    ints searching = is_less(scaled(least, path.level) + scaled(low, path.steep), height) &
                     ~is_less(most, least);
    ints found = least;
    if (any_lane(searching))
        found = pick(searching, length_of(high, as_ints(0), across), least);
    while (any_lane(searching)) {
        ints lead = (low + high + 1) >> 1, radius = length_of(lead, as_ints(0), across);
        ints too_small = is_less(scaled(radius, path.level) + scaled(lead, path.steep), height);
        found = pick(searching & ~too_small, radius, found);
        searching &= is_less(UNITS_PER_DENSITY / 2, high - low) & is_less(least, found);
        low = pick(too_small, lead, low);
        high = pick(too_small, high, lead);
    }
    return greater(least, found);
}

// The signed distance from `at` to the swept shape: zero or negative inside.
RULE ints outside_shape(brush_rule brush, brush_path path, points at) {
    points offset = offset_from(at, path.start);
    if (path.sweep.x == 0 && path.sweep.y == 0 && path.sweep.z == 0)
        return resting_shape(brush.shape, offset) - brush.radius;
    if (brush.shape == KARST_BRUSH_SPHERE)
        return swept_sphere(path, offset) - brush.radius;
    if (brush.shape == KARST_BRUSH_BOX)
        return swept_box(path, offset) - brush.radius;
    return swept_cylinder(path, offset, brush.radius + brush.margin) - brush.radius;
}

// The signed distance to the brush or its mirror image, and a mask of where the image is nearer.
RULE_STRUCT(brush_reach) { ints outside, by_image; };

RULE brush_reach reach_of(brush_rule brush, points at) {
    brush_reach reach = {outside_shape(brush, brush.path, at), as_ints(0)};
    if (brush.mirrored != 0) {
        ints outside_image = outside_shape(brush, brush.image, at);
        reach.by_image = is_less(outside_image, reach.outside);
        reach.outside = lesser(outside_image, reach.outside);
    }
    return reach;
}

RULE ints above_plane(brush_path path, points at) {
    return extent_along(offset_from(at, path.start), path.normal);
}

RULE ints outside_clearing(brush_rule brush, points at) {
    points from_low = offset_from(at, brush.clear_low);
    points from_high = offset_from(at, brush.clear_high);
    return greater(-lesser(from_low.x, lesser(from_low.y, from_low.z)),
                   greater(from_high.x, greater(from_high.y, from_high.z)));
}

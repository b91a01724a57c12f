// The ground's vertex on the edge between two cell centres. It depends only on the cells round
// that edge, so two chunks that share an edge give it the same vertex.
#pragma once

#include "rules/field.h"
#include "rules/light.h"

// A crossing is kept this far from the edge's midpoint, where a block's face may lie.
#define GROUND_MIDPOINT (KARST_GROUND_UNIT / 2)
#define GROUND_CLEARANCE (KARST_GROUND_UNIT / 64)
#define NORMAL_LENGTH 127.0F
#define KNOWN_LIGHT (255 << 16) // a full weight, above a sample's light

// The distance from the solid end, in KARST_GROUND_UNITs, given the densities at the two ends. It
// is never at either end, so no triangle is degenerate.
RULE ints edge_crossing(ints solid, ints empty) {
    ints away = quotient(-solid * KARST_GROUND_UNIT, empty - solid);
    ints near_midpoint = is_less(GROUND_MIDPOINT - GROUND_CLEARANCE, away) &
                         is_less(away, GROUND_MIDPOINT + GROUND_CLEARANCE);
    return pick(near_midpoint, GROUND_MIDPOINT - GROUND_CLEARANCE, away);
}

// Uses the light at the edge's empty end, or at its solid end if an opaque block covers the empty
// one. If both are covered, returns 0 for unknown.
RULE ints edge_light(ints empty_light, ints empty_covered, ints solid_light, ints solid_covered) {
    return (pick(empty_covered, solid_light, empty_light) | KNOWN_LIGHT) &
           ~(empty_covered & solid_covered);
}

// The density at an edge's lower and upper end, and its central differences there.
RULE_STRUCT(edge_ends) {
    ints density[2];
    ints slope[2][3];
};

// A karst_ground_vertex.
RULE_STRUCT(vertex_words) { ints words[4]; };

// The gradient at `along`, as three bytes. `outwards` is 1 or -1.
RULE ints edge_normal(edge_ends ends, int axis, ints along, ints outwards) {
    floats gradient[3];
#pragma GCC unroll 3
    for (int part = 0; part < 3; part++) {
        ints slope = ends.slope[0][part] * KARST_GROUND_UNIT +
                     (ends.slope[1][part] - ends.slope[0][part]) * along;
        // In a thin sheet the differences may cancel or point inwards, so `outwards` overrides
        // them.
        if (part == axis)
            slope = pick(is_less(0, slope * outwards), slope, outwards * KARST_GROUND_UNIT);
        gradient[part] = to_floats(slope);
    }
    floats scale =
        NORMAL_LENGTH / square_root(gradient[0] * gradient[0] + gradient[1] * gradient[1] +
                                    gradient[2] * gradient[2]);
    ints bytes = as_ints(0);
#pragma GCC unroll 3
    for (int part = 0; part < 3; part++) // adding 256 makes it positive, and leaves its low byte
        bytes |= (truncated(gradient[part] * scale + 256.5F) & 0xFF) << 8 * part;
    return bytes;
}

// `cell` is the edge's lower end, `material` is its solid end's, and `light` is from edge_light.
RULE vertex_words edge_vertex(const ints cell[3], int axis, edge_ends ends, ints material,
                              ints light) {
    ints upper_solid = ends.density[1] >> 31;
    ints away = edge_crossing(pick(upper_solid, ends.density[1], ends.density[0]),
                              pick(upper_solid, ends.density[0], ends.density[1]));
    ints along = pick(upper_solid, KARST_GROUND_UNIT - away, away);
    ints position[3];
#pragma GCC unroll 3
    for (int part = 0; part < 3; part++) {
        position[part] = cell[part] * KARST_GROUND_UNIT + GROUND_MIDPOINT;
        if (part == axis)
            position[part] += along;
    }
    uints channels = to_uints(light_of(light));
    vertex_words vertex;
    vertex.words[0] = position[0] | to_ints(to_uints(position[1]) << 16);
    vertex.words[1] = position[2] | material << 16 | to_ints(to_uints(light >> 16) << 24);
    vertex.words[2] = edge_normal(ends, axis, along, upper_solid | 1);
    vertex.words[3] = to_ints(SPREAD_LIGHT(channels) << 4);
    return vertex;
}

// A vertex's material coverage is a weighted count of the cells in a cube of side 3 around it: four
// slices of 3x3 cells across its edge, of which the outer two count in part. Only the cells just
// under the surface have a weight, since the others are never drawn.
#define COVERAGE_DEPTH 52
#define COVERAGE_FULL_WEIGHT 20
#define COVERAGE_SLICE_BITS 6

RULE_STRUCT(coverage_sums) { ints matching, total; };

// `slice` runs from -1 to 2, and the edge from slice 0 to 1. `position` is the vertex's coordinate
// on the edge's axis.
RULE ints get_slice_weight(int slice, ints position) {
    ints along = ((position - GROUND_MIDPOINT) & (KARST_GROUND_UNIT - 1)) >> COVERAGE_SLICE_BITS;
    int full = KARST_GROUND_UNIT >> COVERAGE_SLICE_BITS;
    return pick(is_less(slice, 0), full - along, pick(is_equal(slice, 2), along, full));
}

RULE coverage_sums add_coverage(coverage_sums sums, ints slice_weight, ints density,
                                ints is_matching) {
    ints weight =
        slice_weight *
        (lesser(greater(density + COVERAGE_DEPTH, 0), COVERAGE_FULL_WEIGHT) & is_less(density, 0));
    sums.matching += weight & is_matching;
    sums.total += weight;
    return sums;
}

// From 1 to 255.
RULE ints get_coverage(coverage_sums sums) {
    return 1 + quotient(254 * (sums.matching + 1), sums.total + 1);
}

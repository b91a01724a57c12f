// The effect of a brush on one ground sample.
#pragma once

#include "rules/brush_shape.h"

#define STRENGTH_BITS 16
#define FULL_STRENGTH (1 << STRENGTH_BITS)
#define FADE_RATE_BITS 8

// Converts the signed distance `outside` to an unclamped density. Zero counts as inside.
RULE ints as_density(ints outside) {
    return pick(is_less(0, outside), (outside + UNITS_PER_DENSITY - 1) >> DENSITY_UNIT_BITS,
                -greater(-outside >> DENSITY_UNIT_BITS, 1));
}

RULE ints limited(ints density) { return lesser(greater(density, DENSITY_ROCK), DENSITY_AIR); }

// Interpolates by the weight `share`, rounding towards `goal` so that any strength converges. The
// result is never zero.
RULE ints approach(ints from, ints goal, ints share) {
    ints way = is_less(goal, from) | 1;
    ints reached =
        from + way * ((magnitude(goal - from) * share + FULL_STRENGTH - 1) >> STRENGTH_BITS);
    return pick(is_equal(reached, 0), way, reached);
}

RULE ints faded_strength(brush_rule brush, ints outside) {
    ints depth = lesser(greater(-outside, 0), brush.fade_width);
    return lesser(depth * brush.fade_rate >> FADE_RATE_BITS, brush.strength);
}

// The mean of the 3x3x3 samples centred on `place`.
RULE ints mean_density(field_place place) {
    ints sum = as_ints(0);
    for (int y = -1; y <= 1; y++)
#pragma GCC unroll 3
        for (int z = -1; z <= 1; z++) {
            field_place row = place + (y * FIELD_LAYER + z * FIELD_ROW);
            sum += density_of(sample_at(row - 1)) + density_of(sample_at(row)) +
                   density_of(sample_at(row + 1));
        }
    return (is_less(sum, 0) | 1) * greater(quotient(magnitude(sum), as_ints(27)), 1);
}

// The material of the lowest-density neighbour, for ground that smoothing or flattening adds.
RULE ints material_beside(brush_rule brush, field_place place) {
    ints deepest = lesser(sample_at(place - 1), sample_at(place + 1));
    deepest = lesser(deepest, lesser(sample_at(place - FIELD_ROW), sample_at(place + FIELD_ROW)));
    deepest =
        lesser(deepest, lesser(sample_at(place - FIELD_LAYER), sample_at(place + FIELD_LAYER)));
    return pick(is_less(density_of(deepest), DENSITY_AIR), material_of(deepest), brush.material);
}

// The limit that repeated application would converge to, at any depth inside the shape.
RULE ints utmost_density(brush_rule brush, brush_path path, field_place place, points at) {
    if (brush.mode == KARST_BRUSH_SMOOTH)
        return mean_density(place);
    if (brush.mode == KARST_BRUSH_FLATTEN)
        return limited(as_density(above_plane(path, at)));
    return as_ints(brush.mode == KARST_BRUSH_ADD ? DENSITY_ROCK : DENSITY_AIR);
}

// Below full strength, a sample is interpolated towards the shape's distance field. Its minimum is
// at the centre, so a held brush grows outwards from there.
RULE ints sculpted_density(brush_rule brush, ints old, ints utmost, ints outside) {
    ints inwards = as_density(lesser(outside, brush.margin));
    if (brush.mode == KARST_BRUSH_ADD)
        return approach(old, lesser(old, inwards), as_ints(brush.strength));
    if (brush.mode == KARST_BRUSH_REMOVE)
        return approach(old, greater(old, -inwards), as_ints(brush.strength));
    if (brush.mode == KARST_BRUSH_PAINT)
        return old;
    return approach(old, utmost, faded_strength(brush, outside));
}

// The new sample for the cell whose centre is `at`.
RULE ints sculpted_sample(brush_rule brush, field_place place, points at) {
    ints word = sample_at(place), old = density_of(word);
    ints utmost = utmost_density(brush, brush.path, place, at), image_utmost = utmost;
    if (brush.mirrored != 0 && brush.mode == KARST_BRUSH_FLATTEN)
        image_utmost = utmost_density(brush, brush.image, place, at);
    // Most samples are already at the limit, so the distance is computed only near the surface.
    ints affected = ~(is_equal(old, utmost) & is_equal(old, image_utmost));
    if (!any_lane(affected))
        return word;
    brush_reach reach = reach_of(brush, at);
    affected &= ~is_less(brush.margin, reach.outside);
    if (!any_lane(affected))
        return word;

    ints density =
        sculpted_density(brush, old, pick(reach.by_image, image_utmost, utmost), reach.outside);
    // Collision interpolates between cell centres, so ground stays one cell from the exclusion box.
    ints allowed = lesser(old, -as_density(outside_clearing(brush, at) - BRUSH_UNIT));
    density = limited(greater(density, allowed));

    ints material = material_of(word), grows = is_less(density, old) & is_less(0, old);
    if (brush.mode == KARST_BRUSH_PAINT)
        material = as_ints(brush.material);
    else if (brush.mode == KARST_BRUSH_ADD)
        material = pick(grows, brush.material, material);
    else if (any_lane(grows))
        material = pick(grows, material_beside(brush, place), material);
    return pick(affected, SAMPLE_OF(density, material, light_of(word)), word);
}

// The brush's 32-bit arithmetic, against the same in 64 bits and in doubles.
#include "base/vector.h"
#include "edit/brush.h"
#include "support/test.h"

static void test_lengths_are_exact_despite_overflow(void **state) {
    (void)state;
    random_stream random = {1};
    for (int trial = 0; trial < 100000; trial++) {
        int most = OUT_OF_REACH >> trial % 22;
        // Every third vector has an integer length, which rounding up must not change.
        int x = random_next_int(&random, 0, most), y = random_next_int(&random, 0, most),
            z = random_next_int(&random, 0, most);
        if (trial % 3 == 0)
            x = z / 3, y = 2 * x, z = 2 * x;
        int64_t squared = (int64_t)x * x + (int64_t)y * y + (int64_t)z * z;
        int64_t root = length_of(as_ints(x), as_ints(y), as_ints(z))[trial % 8];
        assert_true(root * root >= squared && (root == 0 || (root - 1) * (root - 1) < squared));
    }
}

static void test_fixed_point_product_rounds_to_nearest(void **state) {
    (void)state;
    random_stream random = {2};
    for (int trial = 0; trial < 100000; trial++) {
        int value = random_next_int(&random, -(1 << 24), 1 << 24);
        int part = trial < 2 ? DIRECTION_UNIT * (1 - 2 * trial)
                             : random_next_int(&random, -DIRECTION_UNIT, DIRECTION_UNIT);
        assert_int_equal(scaled(as_ints(value), part)[0],
                         ((int64_t)value * part + DIRECTION_UNIT / 2) >> 24);
    }
}

static double compute_reference_radius(const karst_brush *desc, karst_point at, double fraction) {
    karst_point from = point_subtract(at, point_add(desc->at, point_scale(desc->sweep, fraction)));
    if (desc->shape == KARST_BRUSH_SPHERE)
        return point_length(from);
    return fmax(fabs(from.y), desc->shape == KARST_BRUSH_BOX ? fmax(fabs(from.x), fabs(from.z))
                                                             : hypot(from.x, from.z));
}

static double compute_reference_distance(const karst_brush *desc, karst_point at) {
    double low = 0, high = 1;
    for (int turn = 0; turn < 60; turn++) {
        double third = (high - low) / 3;
        if (compute_reference_radius(desc, at, low + third) <
            compute_reference_radius(desc, at, high - third))
            high -= third;
        else
            low += third;
    }
    return compute_reference_radius(desc, at, low) - desc->radius;
}

static void test_swept_shapes_match_reference(void **state) {
    (void)state;
    random_stream random = {3};
    for (int trial = 0, near_surface = 0; near_surface < 10000; trial++) {
        karst_brush desc = {
            .shape = (karst_brush_shape)(trial % 3),
            .at =
                point_add(random_next_point(&random, 100), (karst_point){999990000, 0, -999990000}),
            .sweep = random_next_point(&random, KARST_MAX_BRUSH_SWEEP / 1.74 / (1 << trial % 11)),
            .radius = KARST_MAX_BRUSH_RADIUS >> trial % 10};
        // Some sweeps are horizontal, vertical or axis-aligned.
        desc.sweep.x *= random_next(&random) % 4 != 0;
        desc.sweep.y *= random_next(&random) % 4 != 0;
        desc.sweep.z *= random_next(&random) % 4 != 0;
        brush brush;
        assert_ok(brush_prepare(&brush, &desc, &error));
        karst_point on_path =
            point_add(desc.at, point_scale(desc.sweep, random_next_unit(&random)));
        int3 cell = point_to_cell(point_add(on_path, random_next_point(&random, desc.radius + 4)));
        double outside = compute_reference_distance(
            &desc, point_add(cell_to_point(cell), (karst_point){.5, .5, .5}));
        if (outside > 3.9)
            continue;
        near_surface++;
        int measured =
            outside_shape(brush.rule, brush.rule.path, brush_get_centres(&brush, cell))[0];
        assert_true(fabs(measured / (double)BRUSH_UNIT - outside) < 0.02);
        assert_true(brush_touches(&brush, cell_to_chunk(cell), 0));
        int3 start = {cell.x & ~CHUNK_MASK, cell.y, cell.z};
        assert_true(brush_get_row_mask(&brush, start) >> (cell.x & CHUNK_MASK) & 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lengths_are_exact_despite_overflow),
        cmocka_unit_test(test_fixed_point_product_rounds_to_nearest),
        cmocka_unit_test(test_swept_shapes_match_reference),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

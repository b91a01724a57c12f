// The brushes that move the surface: raise, lower, roughen and erode.
#include "landscape_helpers.h"

#include <stdlib.h>

static const karst_box region = {{-32, -32, -32}, {31, 31, 31}};

// Applies `count` operations, each centred on the surface at the origin.
static void hold_brush(karst_world *world, karst_brush brush, int count) {
    for (int index = 0; index < count; index++) {
        brush.at.y = get_height(world, 0, 0);
        sculpt_brush(world, brush);
    }
}

static void test_held_brush_keeps_cover_and_leaves_no_terraces(void **state) {
    for (int sign = -1; sign <= 1; sign += 2) {
        karst_world *world = open_landscape(*state, "0.3", KARST_NO_WORKERS);
        hold_brush(world,
                   (karst_brush){sign > 0 ? KARST_BRUSH_RAISE : KARST_BRUSH_LOWER, .radius = 20,
                                 .strength = 0.012},
                   60);
        assert_near(get_height(world, 0, 0), 0.3 + sign * 7.2, 1.2);
        assert_near(get_height(world, 21, 0), 0.3, 0.02);
        // The profile crosses the chunk border at x = 0.
        for (int column = -22; column < 21; column++) {
            const double x = column + 0.5;
            assert_string_equal(get_cover(world, x, 0.5), "turf");
            assert_near(get_height(world, x - 1, 0.5) + get_height(world, x + 1, 0.5),
                        2 * get_height(world, x, 0.5), 0.45);
        }
        const int3 interior = {0, (int)get_height(world, 0, 0) - 6, 0};
        assert_string_not_equal(
            karst_material_describe(world, get_contents(world, interior).material)->name, "turf");
        close_world(world);
    }
}

static void test_raise_carries_paint_and_caves(void **state) {
    karst_world *world = open_landscape(*state, "0", KARST_NO_WORKERS);
    karst_brush paint = {KARST_BRUSH_PAINT, .at = {4, 0, 0}, .radius = 2};
    assert_ok(karst_material_find(world, "sand", &paint.material, &error));
    sculpt_brush(world, paint);
    sculpt_brush(world, (karst_brush){KARST_BRUSH_REMOVE, .at = {0, -6, 0}, .radius = 2});
    sculpt_brush(world, (karst_brush){KARST_BRUSH_RAISE, .radius = 30});
    const double top = get_height(world, 0, 0);
    assert_in_range((int)top, 9, 15);
    assert_string_equal(get_cover(world, 4, 0), "sand");
    assert_string_equal(get_cover(world, -4, 0), "turf");
    int open_count = 0;
    for (int y = -8; y < (int)top - 1; y++)
        open_count += !get_contents(world, (int3){0, y, 0}).buried;
    assert_in_range(open_count, 2, 5);
    assert_true(get_contents(world, (int3){0, -6, 0}).buried);
    close_world(world);
}

static void test_roughen_moves_plains_and_cliffs_both_ways(void **state) {
    karst_world *world = open_landscape(*state, "-30", KARST_NO_WORKERS);
    sculpt_brush(world, (karst_brush){.shape = KARST_BRUSH_BOX, .at = {0, -20, -20}, .radius = 20});
    sculpt_brush(world, (karst_brush){KARST_BRUSH_ROUGHEN, .at = {0, 0, -20}, .radius = 10});
    sculpt_brush(world, (karst_brush){KARST_BRUSH_ROUGHEN, .at = {0, -15, 0}, .radius = 10});
    double low[2] = {}, high[2] = {};
    FOR_BOX (cell, ((karst_box){{-6, 0, -6}, {6, 0, 6}})) {
        karst_hit wall;
        assert_ok(karst_raycast(world, &(karst_ray){{cell.x, cell.z - 15, 9}, .direction.z = -1},
                                &wall, &error));
        const double offsets[2] = {get_height(world, cell.x, cell.z - 20), wall.at.z};
        for (int face = 0; face < 2; face++) {
            low[face] = fmin(low[face], offsets[face]);
            high[face] = fmax(high[face], offsets[face]);
        }
    }
    for (int face = 0; face < 2; face++)
        assert_true(low[face] < -0.3 && high[face] > 0.3);
    close_world(world);
}

// Smoothing would leave a plane unchanged.
static void test_erode_cuts_gullies_down_a_plane(void **state) {
    karst_world *world = open_landscape(*state, "0.6 * x", KARST_NO_WORKERS);
    for (int pass = 0; pass < 2; pass++)
        sculpt_brush(world, (karst_brush){KARST_BRUSH_ERODE, .radius = 24});
    double across = 0, along = 0, deepest = 0;
    FOR_BOX (cell, ((karst_box){{-10, 0, -10}, {10, 0, 10}})) {
        const double height = get_height(world, cell.x, cell.z);
        across += fabs(get_height(world, cell.x, cell.z + 2) - height);
        along += fabs(get_height(world, cell.x + 2, cell.z) - 1.2 - height);
        deepest = fmax(deepest, 0.6 * cell.x - height);
    }
    assert_true(deepest > 1);
    assert_true(across > 1.5 * along);
    close_world(world);
}

static void test_erode_piles_talus_below_a_cliff(void **state) {
    karst_world *world = open_landscape(*state, "(4 * x):clamp(0, 12)", KARST_NO_WORKERS);
    for (int pass = 0; pass < 3; pass++)
        sculpt_brush(world, (karst_brush){KARST_BRUSH_ERODE, .at = {1, 6, 0}, .radius = 24});
    assert_true(get_height(world, -0.5, 0) > 1);
    assert_true(get_height(world, 3.5, 0) < 11);
    assert_near(get_height(world, -18, 0), 0, 0.05);
    close_world(world);
}

static void test_block_brush_moves_cubes_and_spares_furniture(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    set_cell(world, (int3){2, 0, 0}, "chest");
    const uint64_t before = get_checksum(world, region);
    sculpt_brush(world, (karst_brush){KARST_BRUSH_RAISE, .radius = 10, .on_blocks = true});
    const karst_hit top = find_floor(world, (karst_point){0.5, 20, 0.5});
    assert_in_range(top.cell.y, 2, 4);
    assert_string_equal(get_block_name(world, top.cell), "grass");
    assert_string_equal(get_block_name(world, (int3){0, top.cell.y - 1, 0}), "dirt");
    assert_string_equal(get_block_name(world, (int3){2, 0, 0}), "chest");
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, region), before);
    close_world(world);
}

static uint64_t sculpt_with_every_mode(temp_dir *directory, int workers) {
    karst_world *world = open_landscape(directory, "0.4 * x + 0.1 * z", workers);
    const uint64_t before = get_checksum(world, region);
    karst_stroke_begin(world);
    for (int index = 0; index < 12; index++)
        sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_RAISE + (unsigned)index % 4,
                                          .shape = (karst_brush_shape)(index % 3),
                                          .at = {index - 6, 0.5, 2 * index - 9},
                                          .sweep = {index % 2 * 5, 1, 0},
                                          .radius = 9 + index,
                                          .strength = 0.6,
                                          .mirror = (karst_mirror)(index / 4),
                                          .background = true});
    assert_ok(karst_stroke_end(world, &error));
    assert_ok(karst_world_save(world, &error));
    const uint64_t after = get_checksum(world, region);
    assert_int_not_equal(after, before);
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, region), before);
    close_world(world);
    return after;
}

static void test_result_is_independent_of_workers_and_instruction_set(void **state) {
    const uint64_t expected = sculpt_with_every_mode(*state, KARST_NO_WORKERS);
    setenv("KARST_SIMD", "off", true);
    assert_int_equal(sculpt_with_every_mode(*state, 2), expected);
    unsetenv("KARST_SIMD");
}

static void test_brushes_are_clipped_at_world_corners(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int sign = -1; sign <= 1; sign += 2) {
        const karst_point at = {sign * KARST_MAX_XZ, sign * (KARST_MAX_Y - 3), sign * KARST_MAX_XZ};
        const karst_box watched = box_intersect(
            box_expand((karst_box){point_to_cell(at), point_to_cell(at)}, 12), get_world_bounds());
        sculpt_brush(world, (karst_brush){.at = {at.x, at.y - 4, at.z}, .radius = 6});
        for (karst_brush_mode mode = KARST_BRUSH_RAISE; mode <= KARST_BRUSH_ERODE; mode++) {
            const uint64_t before = get_checksum(world, watched);
            sculpt_brush(world, (karst_brush){mode, .at = at, .radius = 24,
                                              .strength = mode == KARST_BRUSH_ERODE ? 1 : 0.1});
            if (get_checksum(world, watched) == before)
                fail_msg("mode %d changed nothing at y = %g", mode, at.y);
        }
    }
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_held_brush_keeps_cover_and_leaves_no_terraces),
        temp_dir_test(test_raise_carries_paint_and_caves),
        temp_dir_test(test_roughen_moves_plains_and_cliffs_both_ways),
        temp_dir_test(test_erode_cuts_gullies_down_a_plane),
        temp_dir_test(test_erode_piles_talus_below_a_cliff),
        temp_dir_test(test_block_brush_moves_cubes_and_spares_furniture),
        temp_dir_test(test_result_is_independent_of_workers_and_instruction_set),
        temp_dir_test(test_brushes_are_clipped_at_world_corners),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

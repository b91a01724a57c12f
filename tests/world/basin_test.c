// Tests karst_fill_basin and karst_query_basin.
#include "support/height_field.h"

static const karst_box test_box = {{-30, -8, -30}, {30, 20, 30}};

// A crater on a plain. Its rim is at y = 8, except for a notch at y = 5 on the positive x axis.
static double get_crater_height(double x, double z) {
    const double height = fmax(8 - fabs(hypot(x, z) - 12.5) * 0.6, 0);
    return x > 0 ? fmin(height, fmin(5.2 + fabs(z - 0.5), 8) - fabs(x - 12.5) * 0.2 * (fabs(z) < 3))
                 : height;
}

static height_function *const crater = get_crater_height;

static bool fill_basin(karst_world *world, karst_point at, int level, karst_error *error) {
    return karst_fill_basin(world, &(karst_basin_desc){at, level}, error);
}

static karst_basin query_basin(karst_world *world, karst_basin_query query) {
    karst_basin basin;
    assert_ok(karst_query_basin(world, &query, &basin, &error));
    return basin;
}

// Its interior is from -4 to 4, and from y = 0 to y = 3.
static karst_world *open_pool(temp_dir *directory) {
    karst_world *world = open_test_world(directory, "flat", 1);
    fill_box(world, (karst_box){{-5, 0, -5}, {5, 3, 5}}, "stone");
    fill_box(world, (karst_box){{-4, 0, -4}, {4, 3, 4}}, "air");
    return world;
}

static void test_fills_connected_cells_as_one_step(void **state) {
    karst_world *world = open_pool(*state);
    fill_box(world, (karst_box){{2, 0, -4}, {2, 3, 4}}, "stone_stairs[facing=east]");
    set_cell(world, (int3){0, 0, 1}, "stone_slab");
    const uint64_t dry_checksum = get_checksum(world, test_box);
    // On the floor, in the water, and in the air above it.
    for (int y = -1; y < 12; y += 3) {
        assert_ok(fill_basin(world, (karst_point){0.5, y + 0.99, 0.5}, 3, &error));
        assert_ok(karst_flow(world, 5, &error));
        assert_int_equal(count_wet_cells(world, test_box), 7 * 9 * 3);
        assert_int_equal(get_contents(world, (int3){0, 0, 1}).water, KARST_WATER_SOURCE);
        assert_string_equal(get_block_name(world, (int3){0, 0, 1}), "stone_slab");
        assert_true(undo_edit(world));
        assert_int_equal(get_checksum(world, test_box), dry_checksum);
    }
    close_world(world);
}

static void test_leak_through_wall_is_named(void **state) {
    karst_world *world = open_pool(*state);
    set_cell(world, (int3){5, 2, -3}, "air");
    const uint64_t checksum = get_checksum(world, test_box);
    assert_fails(fill_basin(world, (karst_point){0, 0, 0}, 4, &error), "leak at 5,2,-3");
    assert_int_equal(get_checksum(world, test_box), checksum);
    assert_ok(fill_basin(world, (karst_point){0, 0, 0}, 2, &error));
    set_cell(world, (int3){2, 0, -5}, "air"); // level with the floor on both sides
    assert_fails(fill_basin(world, (karst_point){0, 0, 0}, 2, &error), "leak at 2,0,-5");
    close_world(world);
}

static void test_leak_over_ground_is_at_lowest_point_of_rim(void **state) {
    karst_world *world = open_height_field(*state, "test.karst", &crater, 1);
    assert_fails(fill_basin(world, (karst_point){-5, 6, 2}, 7, &error), "leak at 12,5,0");
    assert_ok(fill_basin(world, (karst_point){-5, 6, 2}, 5, &error));
    const uint64_t checksum = get_checksum(world, test_box);
    assert_ok(karst_flow(world, 5, &error));
    assert_int_equal(get_checksum(world, test_box), checksum);
    assert_int_equal(get_contents(world, (int3){0, 4, 0}).water, KARST_WATER_SOURCE);
    assert_int_equal(get_contents(world, (int3){0, 5, 0}).water, 0);
    close_world(world);
}

static void count_surface_cell(void *count, karst_cell cell) {
    assert_int_equal(cell.y, 2);
    ++*(int *)count;
}

static void test_query_reports_basin_within_its_bounds(void **state) {
    karst_world *world = open_pool(*state);
    int surface_count = 0;
    const karst_basin_desc pool = {{0, 1, 0}, 3};
    const karst_basin basin = query_basin(
        world, (karst_basin_query){pool, .visit_surface = count_surface_cell, &surface_count});
    assert_int_equal(basin.status, KARST_BASIN_CLOSED);
    assert_int_equal(basin.cell_count, 9 * 9 * 3);
    assert_int_equal(surface_count, 9 * 9);
    assert_int_equal(count_wet_cells(world, test_box), 0);

    assert_int_equal(query_basin(world, (karst_basin_query){pool, .max_cell_count = 100}).status,
                     KARST_BASIN_UNKNOWN);
    const karst_basin_desc plain = {{5000, 0, 0}, 1};
    assert_int_equal(query_basin(world, (karst_basin_query){plain, .loaded_only = true}).status,
                     KARST_BASIN_UNKNOWN);
    assert_false(karst_is_loaded(world, (karst_box){{5000, 0, 0}, {5000, 0, 0}}));
    assert_int_equal(query_basin(world, (karst_basin_query){.basin = plain}).status,
                     KARST_BASIN_LEAKS);
    close_world(world);
}

static void test_invalid_arguments_are_rejected(void **state) {
    karst_world *world = open_pool(*state);
    assert_fails(fill_basin(world, (karst_point){0, -5, 0}, 3, &error), "inside a block");
    assert_fails(fill_basin(world, (karst_point){0, 2, 0}, 0, &error), "not above the bed");
    assert_fails(fill_basin(world, (karst_point){0, 2, 0}, INT32_MAX, &error), "level");
    assert_fails(fill_basin(world, (karst_point){NAN, 2, 0}, 3, &error), "point");
    karst_basin basin;
    assert_fails(
        karst_query_basin(world, &(karst_basin_query){.max_cell_count = -1}, &basin, &error),
        "max_cell_count");
    close_world(world);
}

static void test_basin_without_bed_leaks(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    assert_fails(fill_basin(world, (karst_point){100, 50, 100}, 60, &error), "leak");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_fills_connected_cells_as_one_step),
        temp_dir_test(test_leak_through_wall_is_named),
        temp_dir_test(test_leak_over_ground_is_at_lowest_point_of_rim),
        temp_dir_test(test_query_reports_basin_within_its_bounds),
        temp_dir_test(test_invalid_arguments_are_rejected),
        temp_dir_test(test_basin_without_bed_leaks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Roads, bridges, tunnels and river beds.
#include "landscape_helpers.h"

// A valley along z, 12 deep and 32 wide, beside a slope of 30 degrees.
#define VALLEY "0.3 + 0.577 * (x - 24):max(0) - 12 * (1 - x:abs() / 16):max(0)"

#define POINTS(...)                                                                                \
    .points = (const karst_point[]){__VA_ARGS__},                                                  \
    .point_count = sizeof((karst_point[]){__VA_ARGS__}) / sizeof(karst_point)

static void lay_path(karst_world *world, const karst_path_desc *path) {
    assert_ok(karst_lay_path(world, path, &error));
}

// Walks `body` along `path` without jumping. Returns the largest change of height in one tick,
// during which it moves 0.07 cells.
static double walk_path(karst_world *world, karst_body *body, const karst_path_desc *path) {
    double max_step = 0, position = 0;
    for (int tick = 0; position < (double)path->point_count - 1; tick++) {
        if (tick > 4000)
            fail_msg("the body is stuck at %g,%g,%g", body->feet.x, body->feet.y, body->feet.z);
        karst_point direction = point_subtract(karst_path_evaluate(path, position), body->feet);
        direction.y = 0;
        if (point_length(direction) < 0.6) {
            position += 0.01;
            continue;
        }
        const karst_controls controls = {.direction =
                                             point_scale(direction, 1 / point_length(direction))};
        const double before = body->feet.y;
        assert_ok(karst_body_walk(world, body, &controls, 1.0 / 60, &error));
        max_step = fmax(max_step, fabs(body->feet.y - before));
    }
    return max_step;
}

static karst_body make_standing_body(karst_world *world, karst_point at) {
    karst_body body = {.feet = {at.x, at.y + 0.3, at.z}};
    assert_ok(karst_body_walk(world, &body, &(karst_controls){}, 1, &error));
    return body;
}

static void test_spline_passes_through_points_without_overshoot(void **) {
    const karst_path_desc path = {POINTS({0, 0, 0}, {10, 0, 5}, {14, 8, 20}, {40, 8, 20})};
    for (size_t index = 0; index < path.point_count; index++)
        assert_near(point_length(point_subtract(karst_path_evaluate(&path, (double)index),
                                                path.points[index])),
                    0, 1e-9);
    for (int step = 0; step < 60; step++)
        assert_true(karst_path_evaluate(&path, (step + 1) / 20.0).y >=
                    karst_path_evaluate(&path, step / 20.0).y - 1e-9);
    assert_true(karst_path_evaluate(&path, 2.3).z > 20.5);
}

static void test_road_is_level_across_a_slope_with_grassy_banks(void **state) {
    karst_world *world = open_landscape(*state, "0.577 * x", KARST_NO_WORKERS);
    const karst_box region = {{-32, -32, -48}, {31, 31, 47}};
    const uint64_t before = get_checksum(world, region);
    lay_path(world, &(karst_path_desc){POINTS({0, 0.2, -30}, {0, 0.2, 30}), .width = 6});
    for (int step = 0; step < 12; step++) {
        const double x = step / 2.0 - 2.75;
        assert_near(get_height(world, x, 0.3), 0.2, 0.04);
        assert_string_equal(get_cover(world, x, 0.3), "gravel");
    }
    for (int column = 4; column < 26; column++)
        for (int side = -1; side <= 1; side += 2) {
            const double x = column + 0.5;
            assert_near(get_height(world, side * x, 0), get_height(world, side * (x + 1), 0), 1.4);
            assert_string_equal(get_cover(world, side * x, 0), "turf");
        }
    assert_near(get_height(world, 20, 0), 0.577 * 20, 0.05);
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, region), before);
    close_world(world);
}

static void test_body_walks_road_bridge_road_without_a_step(void **state) {
    static const char *const decks[] = {"air", "stone_brick", "planks"};
    for (size_t deck = 0; deck < COUNT_OF(decks); deck++) {
        karst_world *world = open_landscape(*state, VALLEY, KARST_NO_WORKERS);
        const karst_path_desc paths[] = {{POINTS({-45, 0.3, -12}, {-19, 0.3, -4})},
                                         {KARST_PATH_BRIDGE,
                                          POINTS({-19, 0.3, -4}, {0, 0.3, 2}, {19, 0.3, 4}),
                                          .block = find_block(world, decks[deck])},
                                         {POINTS({19, 0.3, 4}, {30, 2.5, 12}, {37, 7.8, 34})}};
        for (size_t index = 0; index < COUNT_OF(paths); index++)
            lay_path(world, &paths[index]);
        karst_body body = make_standing_body(world, karst_path_evaluate(paths, 0.1));
        for (size_t index = 0; index < COUNT_OF(paths); index++)
            assert_near(walk_path(world, &body, &paths[index]), 0, 0.1);
        assert_near(body.feet.y, 7.8, 0.5);

        const double level = deck ? 0 : 0.3;
        for (int z = 0; z <= 4; z++)
            assert_near(get_height(world, 0, z), level, 0.04);
        // The valley stays open between the piers, which stand on its floor.
        int pier_count = 0, open_count = 0;
        FOR_BOX (cell, ((karst_box){{-7, -6, -3}, {7, -6, 7}})) {
            const karst_contents contents = get_contents(world, cell);
            *(contents.buried || contents.block ? &pier_count : &open_count) += 1;
        }
        assert_true(pier_count >= 2 && open_count > 2 * pier_count);
        const karst_box deck_top = {{-12, 0, -8}, {12, 0, 10}};
        assert_true(count_blocks(world, deck_top, deck == 1 ? "_wall" : "fence") >= 50);
        close_world(world);
    }
}

static void test_one_bridge_path_includes_its_approaches(void **state) {
    karst_world *world = open_landscape(*state, VALLEY, KARST_NO_WORKERS);
    const karst_path_desc path = {KARST_PATH_BRIDGE,
                                  POINTS({-40, 0.3, 0}, {22, 2, 3}, {34, 6, 20}, {40, 9.5, 40}),
                                  .block = find_block(world, "brick"), .omit_railings = true};
    lay_path(world, &path);
    karst_body body = make_standing_body(world, karst_path_evaluate(&path, 0.05));
    assert_near(walk_path(world, &body, &path), 0, 0.1);
    assert_string_equal(get_cover(world, -30, -0.5), "gravel");
    assert_int_equal(find_floor(world, (karst_point){0, 9, -1}).block, path.block);
    assert_int_equal(count_blocks(world, (karst_box){{-12, -2, -8}, {12, 4, 8}}, "wall"), 0);
    close_world(world);
}

static void test_bridge_has_no_pier_at_mid_span(void **state) {
    karst_world *world =
        open_landscape(*state, "0.3 - 9 * (1 - x:abs() / 10):max(0)", KARST_NO_WORKERS);
    lay_path(world, &(karst_path_desc){KARST_PATH_BRIDGE, POINTS({-20, 0.3, 0}, {20, 0.3, 0}),
                                       .block = find_block(world, "brick")});
    assert_int_equal(count_blocks(world, (karst_box){{-1, -1, 0}, {0, -1, 0}}, "brick"), 2);
    assert_int_equal(count_blocks(world, (karst_box){{-1, -9, -4}, {0, -4, 4}}, "brick"), 0);
    close_world(world);
}

static void test_tunnel_has_flat_floor_over_a_cave_and_keeps_its_roof(void **state) {
    karst_world *world = open_landscape(*state, "(20 - x:abs()):max(0)", KARST_NO_WORKERS);
    sculpt_brush(world, (karst_brush){KARST_BRUSH_REMOVE, .at = {4, -1, 1}, .radius = 4});
    const karst_path_desc path = {KARST_PATH_TUNNEL, POINTS({-26, 0, 0}, {26, 0, 0}), .width = 6};
    const double roof = get_height(world, 8, 0);
    lay_path(world, &path);
    FOR_BOX (cell, ((karst_box){{-22, 1, -2}, {22, 1, 2}}))
        assert_near(find_floor(world, cell_to_point(cell)).at.y, 0, 0.04);
    assert_near(get_height(world, 8, 0), roof, 1e-9);
    assert_false(get_contents(world, (int3){-8, 3, 0}).buried);
    assert_true(get_contents(world, (int3){-8, 6, 0}).buried);
    karst_body body = make_standing_body(world, path.points[0]);
    assert_near(walk_path(world, &body, &path), 0, 0.1);
    close_world(world);
}

// The points run uphill, over a ridge that the river must cut through.
static void test_river_bed_descends_from_its_higher_end(void **state) {
    karst_world *world =
        open_landscape(*state, "0.1 * x + 5 * (1 - x:abs() / 8):max(0)", KARST_NO_WORKERS);
    const karst_path_desc path = {KARST_PATH_RIVER, POINTS({-30, -3, 0}, {0, 5, 9}, {30, 3, 0}),
                                  .width = 4};
    lay_path(world, &path);
    double previous = -INFINITY;
    for (int step = 1; step < 40; step++) {
        const karst_point at = karst_path_evaluate(&path, step / 20.0);
        const double bed = get_height(world, at.x, at.z);
        assert_true(bed > previous - 0.02);
        assert_true(get_height(world, at.x, at.z - 2.6) > bed + 0.7 &&
                    get_height(world, at.x, at.z + 2.6) > bed + 0.7);
        previous = fmax(previous, bed);
    }
    close_world(world);
}

static void test_stream_follows_river_bed_across_a_slope(void **state) {
    karst_world *world = open_landscape(*state, "0.577 * x", KARST_NO_WORKERS);
    const karst_path_desc path = {
        KARST_PATH_RIVER, POINTS({20, 11.5, 0}, {15, 8.7, 18}, {2, 1.2, 24}, {-1, -0.6, 44}),
        .width = 4};
    lay_path(world, &path);
    set_cell(world, find_floor(world, (karst_point){20, 30, 0.5}).place, "water");
    assert_ok(karst_flow(world, 40, &error));
    for (int step = 2; step < 30; step++) {
        const karst_point at = karst_path_evaluate(&path, step / 10.0);
        const int3 bed = point_to_cell(find_floor(world, (karst_point){at.x, 30, at.z}).at);
        assert_true(count_blocks(world, box_expand((karst_box){bed, bed}, 1), "water") > 0);
    }
    assert_int_equal(count_blocks(world, (karst_box){{-12, -9, -6}, {10, 8, 12}}, "water"), 0);
    close_world(world);
}

static void test_road_crosses_block_terrain_fells_trees_and_spares_buildings(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    const karst_box region = {{-16, 0, -8}, {16, 12, 8}};
    assert_ok(karst_plant(world, &(karst_planting_desc){.radius = 1}, nullptr, &error));
    assert_true(count_blocks(world, region, "leaves") > 0);
    fill_box(world, (karst_box){{10, 0, 0}, {10, 2, 0}}, "brick");
    lay_path(world, &(karst_path_desc){POINTS({-14, 0, 0.5}, {14, 0, 0.5})});
    assert_int_equal(count_blocks(world, region, "leaves") + count_blocks(world, region, "log"), 0);
    assert_int_equal(count_blocks(world, region, "brick"), 3);
    assert_string_equal(get_cover(world, -5, 0.5), "gravel");
    for (int step = -24; step <= 24; step++)
        assert_near(get_height(world, -5, step / 4.0), 0, 0.15);
    close_world(world);
}

static void test_cost_follows_length_of_a_diagonal_path(void **state) {
    karst_world *world = open_landscape(*state, "0", KARST_NO_WORKERS);
    const size_t before = karst_world_describe(world).chunks_loaded;
    lay_path(world, &(karst_path_desc){POINTS({0, 1, 0}, {1280, 1, 1280})});
    assert_in_range(karst_world_describe(world).chunks_loaded - before, 40, 40 * 40 / 2);
    assert_near(get_height(world, 640, 640), 1, 0.04);
    close_world(world);
}

static bool cancel_call(void *, double) { return false; }

static void test_invalid_and_cancelled_paths_change_nothing(void **state) {
    karst_world *world = open_landscape(*state, "0", KARST_NO_WORKERS);
    const karst_path_desc valid = {POINTS({0, 1, 0}, {200, 1, 0})};
    const struct {
        karst_path_desc path;
        const char *message;
    } cases[] = {
        {{POINTS({0, 0, 0})}, "2 to 256 points"},
        {{POINTS({0, 0, 0}, {0.5, 9, 0})}, "points 1 and 2"},
        {{POINTS({0, 0, 0}, {9000, 0, 0})}, "at most 8192"},
        {{POINTS({0, 0, 0}, {NAN, 0, 0})}, "path point"},
        {{POINTS({0, 0, 0}, {9, 3000, 0})}, "outside the world"},
        {{POINTS({0, 0, 0}, {9, 0, 0}), .width = 33}, "width 33"},
        {{KARST_PATH_TUNNEL, POINTS({0, 0, 0}, {9, 0, 0}), .height = 1}, "height 1"},
        {{POINTS({0, 0, 0}, {9, 0, 0}), .material = "tar"}, "'tar'"},
        {{KARST_PATH_BRIDGE, POINTS({0, 0, 0}, {9, 0, 0}), .block = find_block(world, "torch")},
         "cube"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_fails(karst_lay_path(world, &cases[index].path, &error), cases[index].message);
    karst_world_set_progress(world, (karst_progress){.report = cancel_call});
    assert_fails(karst_lay_path(world, &valid, &error), "cancelled");
    karst_world_set_progress(world, (karst_progress){});
    assert_false(undo_edit(world));
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_spline_passes_through_points_without_overshoot),
        temp_dir_test(test_road_is_level_across_a_slope_with_grassy_banks),
        temp_dir_test(test_body_walks_road_bridge_road_without_a_step),
        temp_dir_test(test_one_bridge_path_includes_its_approaches),
        temp_dir_test(test_bridge_has_no_pier_at_mid_span),
        temp_dir_test(test_tunnel_has_flat_floor_over_a_cave_and_keeps_its_roof),
        temp_dir_test(test_river_bed_descends_from_its_higher_end),
        temp_dir_test(test_stream_follows_river_bed_across_a_slope),
        temp_dir_test(test_road_crosses_block_terrain_fells_trees_and_spares_buildings),
        temp_dir_test(test_cost_follows_length_of_a_diagonal_path),
        temp_dir_test(test_invalid_and_cancelled_paths_change_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

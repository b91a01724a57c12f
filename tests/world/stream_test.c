// Tests water on smooth ground: streams and ponds.
#include "support/height_field.h"

#include <stdlib.h>

static const karst_box test_box = {{-48, -12, -48}, {47, 35, 47}};

// A 30° slope that descends along (2, 1), between level ground at y = 0 and y = 30.
static double get_slope_height(double x, double z) {
    return fmin(fmax(10 - (2 * x + z) * 0.258, 0), 30);
}

// A valley that descends along x, with a hollow around the origin.
static double get_valley_height(double x, double z) {
    return fmax(fmin(10 - 0.3 * x + 0.3 * fabs(z - 0.5), 30), 0) -
           fmax(7 - (x * x + z * z) / 14, 0);
}

static double get_level_height(double, double) { return 0.25; }

static double get_wide_bowl_height(double x, double z) { return fmin(hypot(x, z) * 0.05, 20); }

static double get_rough_height(double x, double z) {
    return 0.02 * (x * x + z * z) / 2 + sin(x * 0.9 + sin(z * 0.4)) * 0.8 + sin(z * 0.7 + x * 0.2);
}

static height_function *const slope = get_slope_height, *const valley = get_valley_height,
                              *const level = get_level_height,
                              *const wide_bowl = get_wide_bowl_height,
                              *const rough = get_rough_height;

static void advance_water(karst_world *world, double seconds) {
    assert_ok(karst_flow(world, seconds, &error));
}

static int get_level(karst_world *world, int3 cell) { return get_contents(world, cell).water; }

static bool is_submerged(karst_world *world, karst_point point) {
    bool submerged;
    assert_ok(karst_is_submerged(world, point, &submerged, &error));
    return submerged;
}

static void count_change(void *count, const karst_change *) { ++*(int *)count; }

static void assert_at_rest(karst_world *world) {
    int change_count = 0;
    karst_world_set_listener(world, (karst_listener){count_change, &change_count});
    advance_water(world, 10);
    karst_world_set_listener(world, (karst_listener){});
    assert_int_equal(change_count, 0);
}

static void assert_undo_dries(karst_world *world, uint64_t dry_checksum) {
    assert_true(undo_edit(world));
    advance_water(world, 120);
    assert_int_equal(get_checksum(world, test_box), dry_checksum);
}

// Returns the height at which the valley's hollow overflows.
static double find_valley_rim(void) {
    double rim = 0;
    for (int x = 0; x < 20; x++)
        rim = fmax(rim, valley(x + 0.5, 0.5));
    return rim;
}

static karst_world *open_fed_valley(temp_dir *directory, const char *name, int workers) {
    karst_world *world = open_height_field(directory, name, &valley, workers);
    set_cell(world, find_bed_cell(valley, -30, 0), "water");
    return world;
}

static void test_stream_follows_gradient_and_dries(void **state) {
    karst_world *world = open_height_field(*state, "test.karst", &slope, 1);
    const uint64_t dry_checksum = get_checksum(world, test_box);
    for (int height_above_bed = 0; height_above_bed < 3; height_above_bed++) {
        set_cell(world, int3_add(find_bed_cell(slope, -24, -12), (int3){0, height_above_bed, 0}),
                 "water");
        advance_water(world, 30);
        assert_int_equal(count_wet_cells(world, (karst_box){{-48, 0, -48}, {-25, 35, 47}}), 0);
        for (int x = -24; x < 12; x++) {
            const int count = count_wet_cells(world, (karst_box){{x, 0, -48}, {x, 35, 47}});
            assert_in_range(count, 1, 6);
            assert_int_equal(
                count_wet_cells(world, (karst_box){{x, 0, x / 2 - 2}, {x, 35, x / 2 + 2}}), count);
        }
        assert_at_rest(world);
        assert_undo_dries(world, dry_checksum);
    }
    close_world(world);
}

static void test_hollow_fills_to_rim_and_overflows(void **state) {
    karst_world *world = open_height_field(*state, "test.karst", &valley, 1);
    const uint64_t dry_checksum = get_checksum(world, test_box);
    const karst_box outflow = {{20, 0, -48}, {20, 35, 47}};
    const int3 source = find_bed_cell(valley, -30, 0);
    set_cell(world, source, "water");
    advance_water(world, 10);
    assert_true(get_level(world, find_bed_cell(valley, 1, 0)) > 0);
    assert_int_equal(count_wet_cells(world, outflow), 0);
    advance_water(world, 60);
    const double rim = find_valley_rim();
    assert_true(is_submerged(world, (karst_point){2.5, rim - 0.1, 2.5}));
    assert_false(is_submerged(world, (karst_point){2.5, rim + 0.1, 2.5}));
    assert_in_range(get_level(world, find_bed_cell(valley, 1, 0)), 1, KARST_WATER_SOURCE - 1);
    assert_in_range(count_wet_cells(world, outflow), 1, 2);
    assert_at_rest(world);

    // A stream is only as deep as it is drawn.
    const double bed = valley(-19.5, 0.5);
    assert_true(is_submerged(world, (karst_point){-19.5, bed + 0.2, 0.5}));
    assert_false(is_submerged(world, (karst_point){-19.5, bed + 0.5, 0.5}));
    assert_undo_dries(world, dry_checksum);
    close_world(world);
}

static void test_dam_raises_pond_until_undone(void **state) {
    karst_world *world = open_fed_valley(*state, "test.karst", 1);
    advance_water(world, 60);
    const uint64_t undammed_checksum = get_checksum(world, test_box);
    fill_box(world, (karst_box){{14, 0, -20}, {14, 8, 20}}, "stone");
    advance_water(world, 60);
    assert_true(is_submerged(world, (karst_point){12.5, 8.9, 0.5}));
    assert_false(is_submerged(world, (karst_point){12.5, 9.1, 0.5}));
    assert_in_range(count_wet_cells(world, (karst_box){{14, 9, -20}, {14, 9, 20}}), 1, 2);
    assert_at_rest(world);
    assert_true(undo_edit(world));
    advance_water(world, 60);
    assert_int_equal(get_checksum(world, test_box), undammed_checksum);
    close_world(world);
}

static void test_closed_faces_hold_pond(void **state) {
    karst_world *world = open_fed_valley(*state, "test.karst", 1);
    fill_box(world, (karst_box){{14, 0, -20}, {14, 8, 20}}, "stone_stairs[facing=east]");
    advance_water(world, 60);
    assert_true(is_submerged(world, (karst_point){12.5, 8.3, 0.5}));
    assert_in_range(count_wet_cells(world, (karst_box){{20, 0, -48}, {20, 35, 47}}), 1, 2);
    assert_at_rest(world);
    close_world(world);
}

static void test_barrier_keeps_pond_out(void **state) {
    karst_world *world = open_fed_valley(*state, "test.karst", 1);
    const karst_box barrier = {{-2, -8, 2}, {4, 40, 30}};
    assert_ok(karst_flow_set_barriers(world, &barrier, 1, &error));
    advance_water(world, 60);
    assert_int_equal(count_wet_cells(world, barrier), 0);
    assert_true(count_wet_cells(world, (karst_box){{-2, -8, 1}, {4, 40, 1}}) > 0);
    assert_at_rest(world);
    assert_fails(karst_flow_set_barriers(world, &(karst_box){barrier.high, barrier.low}, 1, &error),
                 "not ordered");
    close_world(world);
}

static void test_source_on_level_ground_spreads_as_on_blocks(void **state) {
    karst_world *world = open_height_field(*state, "test.karst", &level, 1);
    set_cell(world, (int3){0, 0, 0}, "water");
    advance_water(world, 20);
    FOR_BOX (cell, ((karst_box){{-9, 0, -9}, {9, 0, 9}}))
        assert_int_equal(get_level(world, cell), max_int(8 - abs(cell.x) - abs(cell.z), 0));
    assert_at_rest(world);
    close_world(world);
}

static void test_pond_stops_at_area_limit(void **state) {
    karst_world *world = open_height_field(*state, "test.karst", &wide_bowl, 1);
    set_cell(world, find_bed_cell(wide_bowl, 45, 0), "water");
    advance_water(world, 60);
    assert_at_rest(world);
    assert_in_range(count_wet_cells(world, (karst_box){{-60, 1, -60}, {60, 1, 60}}), 1,
                    KARST_MAX_POND_AREA);
    assert_true(get_level(world, find_bed_cell(wide_bowl, -33, 0)) > 0);
    assert_int_equal(get_level(world, find_bed_cell(wide_bowl, -38, 0)), 0);
    close_world(world);
}

static void test_lake_keeps_level_when_fed_or_dug(void **state) {
    karst_world *world = open_fed_valley(*state, "test.karst", 1);
    assert_ok(karst_fill_basin(world, &(karst_basin_desc){{0, 5, 0}, 6}, &error));
    advance_water(world, 60);
    assert_false(is_submerged(world, (karst_point){2.5, 6, 2.5}));

    // A trench that leads from the lake into the bank fills to the same level.
    assert_ok(karst_clear(world, (karst_box){{1, 4, 2}, {3, 20, 20}}, &error));
    advance_water(world, 60);
    assert_true(is_submerged(world, (karst_point){2.5, 5.8, 19.5}));
    assert_int_equal(get_level(world, (int3){2, 6, 19}), 0);
    assert_at_rest(world);
    close_world(world);
}

static void test_flow_is_independent_of_workers_and_reopening(void **state) {
    karst_world *world = open_fed_valley(*state, "continuous.karst", KARST_NO_WORKERS);
    karst_world *reopened = open_fed_valley(*state, "reopened.karst", 3);
    for (int round = 0; round < 5; round++) {
        advance_water(world, 5);
        advance_water(reopened, 5);
        close_world(reopened);
        reopened = open_height_field(*state, "reopened.karst", &valley, 3);
        assert_int_equal(get_checksum(reopened, test_box), get_checksum(world, test_box));
    }
    advance_water(world, 30);
    for (int frame = 0; frame < 600; frame++)
        assert_ok(karst_flow_nearby(reopened, 0.05, &error));
    assert_int_equal(get_checksum(reopened, test_box), get_checksum(world, test_box));
    close_world(world);
    close_world(reopened);
}

static void test_pasted_pond_keeps_surface_until_it_drains(void **state) {
    karst_world *world = open_fed_valley(*state, "test.karst", 1);
    advance_water(world, 60);
    const karst_box pond = {{-12, 0, -12}, {12, 12, 12}};
    const karst_box copy = {{-12, 100, -12}, {12, 112, 12}};
    karst_clip *clip;
    assert_ok(karst_copy(world, pond, &clip, &error));
    assert_ok(karst_paste(world, &(karst_paste_desc){.clip = clip, .at = copy.low}, &error));
    karst_clip_free(clip);
    assert_true(is_submerged(world, (karst_point){2.5, 100 + find_valley_rim() - 0.1, 2.5}));
    assert_false(is_submerged(world, (karst_point){2.5, 100 + find_valley_rim() + 0.1, 2.5}));
    advance_water(world, 60);
    assert_int_equal(count_wet_cells(world, copy), 0);
    close_world(world);
}

static void test_pond_survives_patches_and_clip_files(void **state) {
    karst_world *world = open_fed_valley(*state, "test.karst", 1);
    advance_water(world, 60);
    const karst_box pond = {{-12, 0, -12}, {12, 12, 12}};
    karst_world *replica = open_height_field(*state, "replica.karst", &valley, 1);
    karst_bytes patch;
    assert_ok(karst_patch_encode(world, pond, &patch, &error));
    assert_ok(karst_patch_apply(replica, patch, &error));
    karst_bytes_free(patch);
    assert_int_equal(get_checksum(replica, pond), get_checksum(world, pond));
    assert_true(undo_edit(replica));
    assert_int_equal(count_wet_cells(replica, pond), 0);

    const char *path = temp_dir_get_path(*state, "pond.kclip");
    assert_ok(karst_export(world, &(karst_export_desc){path, .box = pond}, &error));
    karst_clip *clip;
    assert_ok(karst_import(replica, &(karst_import_desc){.path = path}, &clip, &error));
    assert_ok(karst_paste(replica, &(karst_paste_desc){.clip = clip, .at = pond.low}, &error));
    karst_clip_free(clip);
    assert_int_equal(get_checksum(replica, pond), get_checksum(world, pond));
    close_world(replica);
    close_world(world);
}

// Many small hollows merge, and each edit breaches or divides some of them.
static void test_rough_ground_comes_to_rest_after_random_edits(void **state) {
    karst_world *world = open_height_field(*state, "test.karst", &rough, 1);
    const uint64_t dry_checksum = get_checksum(world, test_box);
    set_cell(world, find_bed_cell(rough, 35, 3), "water");
    enum { EDIT_COUNT = 9 };
    for (int edit = 0; edit < EDIT_COUNT; edit++) {
        advance_water(world, edit % 2 ? 3 : 20);
        const int3 cell = find_bed_cell(rough, 30 - edit * 4, edit * 7 % 9 - 2);
        if (edit % 3 == 0)
            fill_box(
                world,
                (karst_box){int3_add(cell, (int3){0, -2, -5}), int3_add(cell, (int3){0, 2, 5})},
                "stone");
        else
            sculpt_brush(world,
                         (karst_brush){.mode = edit % 3 == 1 ? KARST_BRUSH_ADD : KARST_BRUSH_REMOVE,
                                       .at = cell_to_point(cell),
                                       .radius = 3});
    }
    advance_water(world, 200);
    assert_at_rest(world);
    assert_true(count_wet_cells(world, test_box) > 1000);
    for (int edit = 0; edit < EDIT_COUNT; edit++)
        assert_true(undo_edit(world));
    assert_undo_dries(world, dry_checksum);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_stream_follows_gradient_and_dries),
        temp_dir_test(test_hollow_fills_to_rim_and_overflows),
        temp_dir_test(test_dam_raises_pond_until_undone),
        temp_dir_test(test_closed_faces_hold_pond),
        temp_dir_test(test_barrier_keeps_pond_out),
        temp_dir_test(test_source_on_level_ground_spreads_as_on_blocks),
        temp_dir_test(test_pond_stops_at_area_limit),
        temp_dir_test(test_lake_keeps_level_when_fed_or_dug),
        temp_dir_test(test_flow_is_independent_of_workers_and_reopening),
        temp_dir_test(test_pasted_pond_keeps_surface_until_it_drains),
        temp_dir_test(test_pond_survives_patches_and_clip_files),
        temp_dir_test(test_rough_ground_comes_to_rest_after_random_edits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

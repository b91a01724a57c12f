// Tests the water simulation.
#include "support/world.h"

#include <stdlib.h>

static const karst_box test_box = {{-30, -4, -30}, {30, 20, 30}};

static void advance_water(karst_world *world, double seconds) {
    assert_ok(karst_flow(world, seconds, &error));
}
static int get_water_level(karst_world *world, int3 cell) {
    return get_contents(world, cell).water;
}

static void test_water_spreads_from_source_and_drains_after_removal(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    uint64_t dry_checksum = get_checksum(world, test_box);
    set_cell(world, (int3){0, 0, 0}, "water");
    advance_water(world, 0.4);
    assert_int_equal(get_water_level(world, (int3){-2, 0, 0}), 6);
    assert_int_equal(get_water_level(world, (int3){-3, 0, 0}), 0);
    advance_water(world, 10);
    FOR_BOX (cell, ((karst_box){{-9, 0, -9}, {9, 0, 9}}))
        assert_int_equal(get_water_level(world, cell), max_int(8 - abs(cell.x) - abs(cell.z), 0));
    assert_true(undo_edit(world)); // removes the source: flow is not an undo step
    advance_water(world, 10);
    assert_int_equal(get_checksum(world, test_box), dry_checksum);
    close_world(world);
}

static void test_water_falls_shares_cells_and_stops_at_solids(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_cell(world, (int3){3, 0, 0}, "stone_slab");
    fill_box(world, (karst_box){{-3, 0, -20}, {-3, 0, 20}}, "glass");
    sculpt_brush(world, (karst_brush){.at = {0.5, 0.5, 4.5}, .radius = 1.2});
    set_cell(world, (int3){0, 10, 0}, "water");
    advance_water(world, 20);
    assert_int_equal(get_water_level(world, (int3){0, 5, 0}), 7);
    assert_int_equal(get_water_level(world, (int3){2, 5, 0}), 0);
    assert_string_equal(get_block_name(world, (int3){3, 0, 0}), "stone_slab");
    assert_true(get_water_level(world, (int3){3, 0, 0}) > 0);
    assert_int_equal(get_water_level(world, (int3){-4, 0, 0}), 0);
    assert_int_equal(get_water_level(world, (int3){0, 0, 4}), 0);
    close_world(world);
}

static void test_flow_resumes_per_frame_after_reopening(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    fill_box(world, (karst_box){{-8, 12, -8}, {8, 12, 8}}, "water");
    advance_water(world, 30);
    uint64_t stable_checksum = get_checksum(world, test_box);
    fill_box(world, (karst_box){{-30, 0, -30}, {30, 20, 30}}, "air");
    fill_box(world, (karst_box){{-8, 12, -8}, {8, 12, 8}}, "water");
    advance_water(world, 1);
    close_world(world);

    world = open_test_world(*state, nullptr, 1);
    assert_ok(karst_flow_nearby(world, 1, &error));
    assert_int_equal(karst_world_describe(world).chunks_loaded, 0);
    assert_int_not_equal(get_checksum(world, test_box), stable_checksum);
    for (int frame = 0; frame < 600; frame++)
        assert_ok(karst_flow_nearby(world, 1.0 / 60, &error));
    assert_int_equal(get_checksum(world, test_box), stable_checksum);
    close_world(world);
}

static int3 find_shore(karst_world *world) {
    bool was_wet = get_water_level(world, (int3){0, -1, 0});
    for (int x = 0; x < 20000; x += 4)
        if ((get_water_level(world, (int3){x, -1, 0}) > 0) != was_wet)
            return (int3){x, 0, 0};
    fail_msg("there is no shore");
}

static void test_generated_water_is_stable_when_activated(void **state) {
    karst_world *world = open_test_world(*state, KARST_ROOT "/examples/terrain_hills.lua", 1);
    int3 shore = find_shore(world);
    karst_box coast = box_expand((karst_box){shore, shore}, 30);
    uint64_t before = get_checksum(world, coast);
    fill_box(world, coast, "stone");
    assert_true(undo_edit(world));
    advance_water(world, 10);
    assert_int_equal(get_checksum(world, coast), before);
    assert_fails(karst_flow(world, NAN, &error), "seconds");
    close_world(world);
}

static void test_flow_is_excluded_from_stroke_and_overwritten_by_undo(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_cell(world, (int3){9, 0, 9}, "water");
    set_cell(world, (int3){10, 0, 9}, "stone");
    karst_stroke_begin(world);
    set_cell(world, (int3){10, 0, 9}, "air");
    advance_water(world, 5);
    assert_true(undo_edit(world));
    assert_int_equal(get_water_level(world, (int3){8, 0, 9}), 7);
    assert_int_equal(get_water_level(world, (int3){10, 0, 9}), 0);

    set_cell(world, (int3){0, 5, 0}, "stone_slab");
    assert_ok(karst_replace(world, test_box, find_block(world, "stone_slab"),
                            find_block(world, "water"), &error));
    assert_string_equal(get_block_name(world, (int3){0, 5, 0}), "water");
    close_world(world);
}

static void test_water_does_not_pass_closed_faces(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    fill_box(world, (karst_box){{-10, 5, -10}, {10, 5, 10}}, "stone_slab");
    fill_box(world, (karst_box){{2, 5, -10}, {2, 5, 10}}, "stone_stairs[facing=east]");
    fill_box(world, (karst_box){{-3, 5, -10}, {-3, 5, 10}}, "stone_slab[half=top]");
    set_cell(world, (int3){0, 8, 0}, "water");
    advance_water(world, 20);
    assert_int_equal(get_water_level(world, (int3){0, 5, 0}), 7);
    assert_int_equal(get_water_level(world, (int3){0, 4, 0}), 0);
    assert_int_equal(get_water_level(world, (int3){0, 5, 4}), 4); // spreads on the slabs
    assert_int_equal(get_water_level(world, (int3){2, 5, 0}), 6);
    assert_int_equal(get_water_level(world, (int3){3, 5, 0}), 0);  // behind the stairs
    assert_int_equal(get_water_level(world, (int3){-3, 4, 0}), 7); // through the open lower half
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_water_spreads_from_source_and_drains_after_removal),
        temp_dir_test(test_water_falls_shares_cells_and_stops_at_solids),
        temp_dir_test(test_flow_resumes_per_frame_after_reopening),
        temp_dir_test(test_generated_water_is_stable_when_activated),
        temp_dir_test(test_flow_is_excluded_from_stroke_and_overwritten_by_undo),
        temp_dir_test(test_water_does_not_pass_closed_faces),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

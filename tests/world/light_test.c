// Tests light through the public API: across chunks, after edits, and in any load order.
#include "support/world.h"

static const karst_box cavity = {{20, -20, 20}, {45, -10, 45}};

static void test_block_light_attenuates_by_one_per_cell_per_channel(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    fill_box(world, cavity, "air");
    set_cell(world, (int3){31, -15, 31}, "lamp_red");
    set_cell(world, (int3){35, -15, 31}, "lamp_blue");
    assert_memory_equal((karst_light[]){get_light(world, (int3){32, -15, 31})},
                        &((karst_light){0, 14, 0, 12}), 4);
    assert_memory_equal((karst_light[]){get_light(world, (int3){31, -13, 36})},
                        &((karst_light){0, 8, 0, 4}), 4);
    assert_int_equal(get_light(world, (int3){31, -15, 31}).red, 15);
    close_world(world);
}

static void test_removed_torch_leaves_no_light_across_chunk_corner(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    const karst_box test_box = {{10, 10, 10}, {50, 50, 50}};
    uint64_t before = get_checksum(world, test_box);
    set_cell(world, (int3){31, 31, 31}, "torch");
    assert_true(get_light(world, (int3){32, 32, 32}).red > 0);
    close_world(world);

    world = open_test_world(*state, nullptr, 1); // its neighbours are not loaded now
    set_cell(world, (int3){31, 31, 31}, "air");
    assert_int_equal(get_light(world, (int3){32, 32, 32}).red, 0);
    assert_int_equal(get_checksum(world, test_box), before);
    close_world(world);
}

static void test_skylight_updates_when_shaft_opens_and_closes(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    fill_box(world, cavity, "air");
    fill_box(world, (karst_box){{30, -9, 30}, {30, -2, 30}}, "air");
    for (int open = 0; open < 4; open++) {
        set_cell(world, (int3){30, -1, 30}, open % 2 ? "glass" : "stone");
        assert_int_equal(get_light(world, (int3){30, -20, 30}).sky, open % 2 ? 15 : 0);
        assert_int_equal(get_light(world, (int3){33, -20, 32}).sky, open % 2 ? 10 : 0);
    }
    close_world(world);
}

static void test_high_roof_blocks_skylight_in_any_load_order(void **state) {
    const int3 shaded_cell = {0, 0, 0};
    karst_world *world = open_test_world(*state, "flat", 1);
    assert_int_equal(get_light(world, shaded_cell).sky, 15);
    fill_box(world, (karst_box){{-20, 200, -20}, {20, 200, 20}}, "stone");
    assert_int_equal(get_light(world, shaded_cell).sky, 0);
    close_world(world);

    world = open_test_world(*state, nullptr, 1);
    assert_int_equal(get_light(world, shaded_cell).sky, 0);
    assert_int_equal(get_light(world, (int3){18, 0, 0}).sky, 12);
    assert_true(undo_edit(world));
    assert_int_equal(get_light(world, shaded_cell).sky, 15);
    close_world(world);
}

static void test_ground_cave_has_no_skylight_until_opened(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    sculpt_brush(world, (karst_brush){.radius = 20});
    sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_REMOVE, .radius = 10});
    assert_int_equal(get_light(world, (int3){0, 0, 0}).sky, 0);
    sculpt_brush(world,
                 (karst_brush){.mode = KARST_BRUSH_REMOVE, .sweep = {0, 30, 0}, .radius = 2});
    assert_int_equal(get_light(world, (int3){0, -9, 0}).sky, 15);
    close_world(world);
}

static void test_incremental_light_equals_recomputed_light(void **state) {
    static const char *const blocks[] = {"stone",
                                         "air",
                                         "torch",
                                         "lamp_green",
                                         "leaves",
                                         "air",
                                         "stone_slab",
                                         "stone_slab[half=top]",
                                         "stone_stairs[facing=east]"};
    karst_world *world = open_test_world(*state, "flat", 1);
    random_stream random = {3};
    int3 probes[200];
    karst_light incremental[COUNT_OF(probes)];
    for (size_t index = 0; index < COUNT_OF(probes); index++)
        probes[index] = (int3){random_next_int(&random, -24, 24), random_next_int(&random, -12, 30),
                               random_next_int(&random, -24, 24)};
    for (size_t step = 0; step < 120; step++) {
        int3 size = {random_next_int(&random, 0, 12), random_next_int(&random, 0, 2),
                     random_next_int(&random, 0, 12)};
        if (step % 7 == 0)
            sculpt_brush(
                world,
                (karst_brush){.mode = step % 2, .at = cell_to_point(probes[step]), .radius = 5});
        else
            fill_box(world, (karst_box){probes[step], int3_add(probes[step], size)},
                     blocks[step % COUNT_OF(blocks)]);
        for (size_t index = 0; index < COUNT_OF(probes); index++)
            incremental[index] = get_light(world, probes[index]);
    }
    close_world(world);

    world = open_test_world(*state, nullptr, 1);
    for (size_t index = 0; index < COUNT_OF(probes); index++)
        assert_memory_equal(&incremental[index], (karst_light[]){get_light(world, probes[index])},
                            4);
    close_world(world);
}

static void test_skylight_does_not_enter_below_min_y(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    fill_box(world, (karst_box){{0, KARST_MIN_Y, 0}, {4, KARST_MIN_Y + 4, 4}}, "stone");
    set_cell(world, (int3){2, KARST_MIN_Y, 2}, "air");
    assert_int_equal(get_light(world, (int3){2, KARST_MIN_Y, 2}).sky, 0);
    assert_int_equal(get_light(world, (int3){5, KARST_MIN_Y, 2}).sky, 15);
    close_world(world);
}

static void test_closed_faces_stop_skylight_at_chunk_border(void **state) {
    static const struct {
        const char *block;
        int own_light, light_below;
    } roofs[] = {{"stone_slab", 15, 0},
                 {"glass_pane", 15, 15},
                 {"stone_slab[half=top]", 0, 0},
                 {"stone_stairs[facing=east]", 15, 0}};
    karst_world *world = open_test_world(*state, "void", 1);
    const int3 below = {0, 31, 0};
    for (size_t index = 0; index < COUNT_OF(roofs); index++) {
        fill_box(world, (karst_box){{-20, 32, -20}, {20, 32, 20}}, roofs[index].block);
        assert_int_equal(get_light(world, (int3){0, 32, 0}).sky, roofs[index].own_light);
        set_cell(world, below, index % 2 ? "air" : "glass"); // updates the column below the roof
        assert_int_equal(get_light(world, below).sky, roofs[index].light_below);
    }
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_block_light_attenuates_by_one_per_cell_per_channel),
        temp_dir_test(test_removed_torch_leaves_no_light_across_chunk_corner),
        temp_dir_test(test_skylight_updates_when_shaft_opens_and_closes),
        temp_dir_test(test_high_roof_blocks_skylight_in_any_load_order),
        temp_dir_test(test_ground_cave_has_no_skylight_until_opened),
        temp_dir_test(test_incremental_light_equals_recomputed_light),
        temp_dir_test(test_skylight_does_not_enter_below_min_y),
        temp_dir_test(test_closed_faces_stop_skylight_at_chunk_border),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

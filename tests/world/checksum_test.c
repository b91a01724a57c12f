// Tests the inputs that karst_checksum covers, and those that it must not depend on.
#include "support/world.h"

#include <stdlib.h>

static karst_box translate_box(karst_box box, int3 offset) {
    return (karst_box){int3_add(box.low, offset), int3_add(box.high, offset)};
}

static void build_scene(karst_world *world, int3 at) {
    karst_material sand;
    assert_true(karst_material_find(world, "sand", &sand, nullptr));
    sculpt_brush(world, (karst_brush){.at = cell_to_point(at), .radius = 9});
    sculpt_brush(world, (karst_brush){.at = cell_to_point(int3_add(at, (int3){8, 3, 0})),
                                      .radius = 5,
                                      .material = sand});
    fill_box(world, translate_box((karst_box){{-20, 12, -9}, {11, 13, 20}}, at), "planks");
    fill_box(world, translate_box((karst_box){{-15, -4, 12}, {-11, 2, 14}}, at), "water");
    set_cell(world, int3_add(at, (int3){-12, 8, 3}), "lamp_blue");
}

static void test_checksum_is_independent_of_chunk_alignment(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    // `box` spans two strips, and the second scene crosses their border.
    const karst_box box = {{-950, -12, -22}, {25, 15, 23}};
    const int3 origins[] = {{0, 0, 0}, {5000, 77, -301}, {-7023, -31, 16}};
    uint64_t sums[COUNT_OF(origins)];
    for (size_t index = 0; index < COUNT_OF(origins); index++) {
        build_scene(world, origins[index]);
        sums[index] = get_checksum(world, translate_box(box, origins[index]));
        assert_int_equal(sums[index], sums[0]);
    }
    assert_int_not_equal(get_checksum(world, translate_box(box, (int3){1, 0, 0})), sums[0]);
    close_world(world);
}

static void test_checksum_covers_every_channel(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const karst_box box = {{-20, -20, -20}, {20, 20, 20}};
    fill_box(world, (karst_box){{-40, 30, -40}, {40, 30, 40}},
             "stone"); // keeps the skylight constant
    build_scene(world, (int3){0});
    const uint64_t before = get_checksum(world, box);
    karst_material snow;
    assert_true(karst_material_find(world, "snow", &snow, nullptr));
    const karst_brush brushes[] = {
        {.mode = KARST_BRUSH_PAINT, .at = {0.5, -2.5, 0.5}, .radius = 1, .material = snow},
        {.mode = KARST_BRUSH_REMOVE, .at = {0.5, -4.5, 0.5}, .radius = 1, .strength = 0.02},
        {.at = {20.5, -19.5, 20.5},
         .radius = 0.5,
         .on_blocks = true,
         .block = find_block(world, "glass")},
        {.at = {-19.5, 20.5, 0.5},
         .radius = 0.5,
         .on_blocks = true,
         .block = find_block(world, "water")},
        // In a chunk that `box` does not overlap, at the maximum distance that still lights it.
        {.at = {34.5, 0.5, 0.5},
         .radius = 0.5,
         .on_blocks = true,
         .block = find_block(world, "lamp_red")},
    };
    for (size_t index = 0; index < COUNT_OF(brushes); index++) {
        sculpt_brush(world, brushes[index]);
        assert_int_not_equal(get_checksum(world, box), before);
        assert_true(undo_edit(world));
        assert_int_equal(get_checksum(world, box), before);
    }
    set_cell(world, (int3){35, 0, 0}, "lamp_red");
    assert_int_equal(get_checksum(world, box), before);
    close_world(world);
}

static uint64_t get_checksum_with_config(temp_dir *directory, int workers, const char *simd) {
    setenv("KARST_SIMD", simd, true);
    karst_world *world = open_test_world(directory, "mixed", workers);
    uint64_t sum = get_checksum(world, (karst_box){{-50, -20, -40}, {40, 40, 10}});
    close_world(world);
    return sum;
}

static void test_checksum_is_independent_of_workers_and_simd(void **state) {
    uint64_t expected = get_checksum_with_config(*state, KARST_NO_WORKERS, "off");
    assert_int_equal(get_checksum_with_config(*state, 3, "on"), expected);
}

static void test_checksum_evicts_only_chunks_that_it_loaded(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    const karst_box box = {{0, -3, 0}, {400, 3, 400}}, edited_box = {{100, 0, 100}, {100, 0, 100}};
    const uint64_t before = get_checksum(world, box);
    assert_int_equal(karst_world_describe(world).chunks_loaded, 0);
    set_cell(world, edited_box.low, "brick");
    assert_int_not_equal(get_checksum(world, box), before);
    assert_true(karst_is_loaded(world, edited_box));
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_checksum_is_independent_of_chunk_alignment),
        temp_dir_test(test_checksum_covers_every_channel),
        temp_dir_test(test_checksum_is_independent_of_workers_and_simd),
        temp_dir_test(test_checksum_evicts_only_chunks_that_it_loaded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

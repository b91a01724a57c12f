// version_1.karst was written by the first release. Neither it nor the expected checksums may
// change.
#include "support/world_file.h"

static const karst_box test_box = {{-48, -32, -48}, {47, 159, 47}};

static karst_world *open_copy(temp_dir *directory) {
    copy_fixture(directory, KARST_ROOT "/tests/world/version_1.karst", "test.karst");
    assert_int_equal(check_world(directory, "test.karst", false).faults, 0);
    return open_existing_world(directory, "test.karst");
}

static void test_version_1_edits_and_records_load(void **state) {
    karst_world *world = open_copy(*state);
    assert_int_equal(karst_world_describe(world).seed, -20260101);
    assert_int_equal(get_checksum(world, test_box), 0x280d4cea67d1020c);
    assert_string_equal(get_block_name(world, (int3){4, 130, 4}), "#123456");
    assert_string_equal(get_block_name(world, (int3){1, 131, 0}), "lacquer"); // from its own pack
    assert_string_equal(get_block_name(world, (int3){-3, 131, 2}),
                        "minecraft:dark_oak_stairs[facing=east]");
    assert_true(karst_world_time(world) == 17.25);
    assert_string_equal(karst_record_get(world, "note", nullptr), "kept");
    assert_string_equal(get_block_name(world, (int3){-2, 131, -3}), "air");
    assert_ok(karst_flow(world, 0.5, &error));
    assert_string_equal(get_block_name(world, (int3){-2, 131, -3}), "water");
    close_world(world);
}

static void test_version_1_open_stroke_and_steps_are_undoable(void **state) {
    karst_world *world = open_copy(*state);
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, test_box), 0x140914d52d6e8686);
    for (int step = 0; step < 8; step++)
        assert_true(undo_edit(world));
    assert_false(undo_edit(world));
    assert_int_equal(get_checksum(world, test_box), 0x78e34cdfa36dce44);
    close_world(world);
}

static void test_version_1_unvisited_terrain_is_unchanged(void **state) {
    static const struct {
        karst_box box;
        uint64_t sum;
    } regions[] = {
        {{{2000, -64, -3100}, {2095, 159, -3005}}, 0xf54edd0422565267},
        {{{500, -400, 500}, {563, -200, 563}}, 0x144186f08bd3698a},
        {{{-999999000, -32, 999999000}, {-999998937, 159, 999999063}}, 0x6a42dd4bc852452c},
    };
    karst_world *world = open_copy(*state);
    for (size_t index = 0; index < COUNT_OF(regions); index++)
        assert_int_equal(get_checksum(world, regions[index].box), regions[index].sum);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_version_1_edits_and_records_load),
        temp_dir_test(test_version_1_open_stroke_and_steps_are_undoable),
        temp_dir_test(test_version_1_unvisited_terrain_is_unchanged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

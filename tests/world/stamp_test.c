// Built-in stamps and height maps.
#include "landscape_helpers.h"
#include "support/model_files.h"

static void test_stamps_add_their_preview_to_a_slope(void **state) {
    karst_world *world = open_landscape(*state, "0.2 * x", KARST_NO_WORKERS);
    const karst_box region = {{-32, -32, -32}, {31, 31, 31}};
    const uint64_t before = get_checksum(world, region);
    for (karst_stamp_shape shape = KARST_STAMP_HILL; shape <= KARST_STAMP_DUNES; shape++) {
        const karst_stamp_desc stamp = {shape, .size = 48, .rotation = 30, .subtract = shape % 2};
        assert_ok(karst_stamp(world, &stamp, &error));
        double largest = 0;
        for (int column = -28; column < 28; column++) {
            const double x = column + 0.5;
            const double offset = karst_stamp_evaluate(&stamp, x, 0.5);
            assert_near(get_height(world, x, 0.5), 0.2 * x + offset, 0.15);
            largest = fmax(largest, fabs(offset));
        }
        assert_near(largest / karst_stamp_get_default_height(&stamp), 0.85, 0.3);
        assert_near(karst_stamp_evaluate(&stamp, 23.5, 0), 0, 0.1);
        assert_string_equal(get_cover(world, 21, 0), "turf");
        assert_true(undo_edit(world));
        assert_int_equal(get_checksum(world, region), before);
    }
    close_world(world);
}

static void test_png_is_stretched_rotated_and_covered(void **state) {
    karst_world *world = open_landscape(*state, "0", KARST_NO_WORKERS);
    enum { SIDE = 64 };
    uint16_t samples[SIDE * SIDE];
    for (int index = 0; index < SIDE * SIDE; index++) // the east half is higher
        samples[index] = index % SIDE < SIDE / 2 ? 100 : 200;
    buffer png = make_png_file(SIDE, SIDE, 1, 16, false, samples);
    karst_stamp_desc stamp = {.size = 40, .height = 3, .rotation = 90, .material = "sand"};
    assert_ok(karst_height_map_load(world, temp_dir_write(*state, "map.png", png.bytes, png.size),
                                    16, &stamp.map, &error));
    assert_int_equal(stamp.map.width, 16);
    assert_ok(karst_stamp(world, &stamp, &error));
    assert_near(get_height(world, 0, 8), 3, 0.05);
    assert_near(get_height(world, 0, -8), 0, 0.05);
    assert_near(get_height(world, 0, 20), 0, 0.1);
    assert_string_equal(get_cover(world, 0, 8), "sand");
    karst_height_map_free(stamp.map);
    buffer_free(&png);
    close_world(world);
}

static void test_stamp_works_on_block_terrain(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    for (int sign = -1; sign <= 1; sign += 2) {
        const karst_stamp_desc stamp = {
            .at.x = 40 * sign, .size = 32, .height = 5, .subtract = sign < 0};
        assert_ok(karst_stamp(world, &stamp, &error));
        assert_near(get_height(world, stamp.at.x, 0), 5 * sign, 0.2);
        assert_string_equal(get_cover(world, stamp.at.x, 0), "turf");
    }
    close_world(world);
}

static void test_invalid_stamps_are_rejected(void **state) {
    karst_world *world = open_landscape(*state, "0", KARST_NO_WORKERS);
    assert_fails(karst_stamp(world, &(karst_stamp_desc){.size = 2000}, &error), "size 2000");
    assert_fails(karst_stamp(world, &(karst_stamp_desc){.size = 9, .height = -1}, &error),
                 "height -1");
    assert_fails(karst_stamp(world, &(karst_stamp_desc){.size = 9, .rotation = NAN}, &error),
                 "rotation");
    assert_fails(karst_stamp(world, &(karst_stamp_desc){.at.y = 500, .size = 9}, &error),
                 "no terrain");
    karst_height_map map;
    assert_fails(karst_height_map_load(world, temp_dir_write_text(*state, "map.png", "text"), 9,
                                       &map, &error),
                 "map.png");
    assert_false(undo_edit(world));
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_stamps_add_their_preview_to_a_slope),
        temp_dir_test(test_png_is_stretched_rotated_and_covered),
        temp_dir_test(test_stamp_works_on_block_terrain),
        temp_dir_test(test_invalid_stamps_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

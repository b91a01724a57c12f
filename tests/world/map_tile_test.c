// Map tiles, computed on the workers.
#include "pack/sheet.h"
#include "support/world.h"

#include <stdlib.h>

static karst_map_image compute_image(karst_world *world, int level, int x, int z) {
    karst_map_tile *tile;
    assert_ok(karst_map_tile_open(&tile, world, level, x, z, &error));
    assert_null(karst_map_tile_get_image(tile));
    while (!karst_map_tile_get_image(tile))
        assert_ok(karst_world_wait(world, &error));
    const karst_map_image image = *karst_map_tile_get_image(tile);
    karst_map_tile_close(tile);
    return image;
}

static void test_level_0_equals_exported_map(void **state) {
    karst_world *world = open_test_world(*state, "mixed", 1);
    const karst_map_image image = compute_image(world, 0, -3, 5);
    assert_int_equal(karst_world_describe(world).chunks_loaded, 0);
    const karst_export_desc desc = {temp_dir_get_path(*state, "map.png"),
                                    {{-192, -256, 320}, {-129, 511, 383}}};
    assert_ok(karst_export(world, &desc, &error));
    blob png = temp_dir_read(*state, "map.png");
    sheet map = {};
    assert_ok(sheet_decode(&map, png, &error));
    for (int z = 1; z < KARST_MAP_TILE_SIZE; z++)
        for (int byte = 4; byte < 4 * KARST_MAP_TILE_SIZE; byte++)
            assert_true(abs(image.pixels[z][byte / 4][byte % 4] -
                            map.pixels[4 * KARST_MAP_TILE_SIZE * z + byte]) <= 1);
    free(png.bytes);
    heap_free(map.pixels);

    const karst_map_image coarse = compute_image(world, 3, -1, 0);
    int close_count = 0;
    for (int z = 0; z < 8; z++)
        for (int x = 0; x < 8; x++)
            close_count += fabsf(coarse.heights[40 + z][40 + x] - image.heights[8 * z][8 * x]) < 2;
    assert_true(close_count > 32); // the rest are under trees
    close_world(world);
}

static void assert_tower_is_mapped(karst_world *world) {
    for (int level = 0; level <= KARST_MAX_MAP_LEVEL; level += level ? 3 : 1) {
        const karst_map_image image = compute_image(world, level, -1, 0);
        const int x = KARST_MAP_TILE_SIZE + (-20 >> level), z = 20 >> level;
        const uint8_t *pixel = image.pixels[z][x];
        assert_true(pixel[0] > 4 * pixel[1] && pixel[3] == UINT8_MAX);
        assert_float_equal(image.heights[z][x], 901, 0);
        assert_true(image.pixels[60][3][3] == 0 && isnan(image.heights[60][3]));
    }
}

static void test_edits_appear_at_every_level(void **state) {
    karst_world *world = open_test_world(*state, "void", 2);
    fill_box(world, (karst_box){{-32, 864, 0}, {-1, 900, 31}}, "#d01010");
    assert_tower_is_mapped(world);
    close_world(world);
    world = open_test_world(*state, "void", KARST_NO_WORKERS);
    assert_tower_is_mapped(world);
    close_world(world);
}

static void test_tiles_close_while_pending_and_reject_bad_positions(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    karst_map_tile *tile;
    assert_fails(karst_map_tile_open(&tile, world, 8, 0, 0, &error), "from 0 to 7, not 8");
    assert_fails(karst_map_tile_open(&tile, world, 7, 0, INT32_MIN, &error), "outside the world");
    assert_ok(karst_map_tile_open(&tile, world, 2, 0, 0, &error));
    karst_map_tile_close(tile);
    const karst_map_image edge = compute_image(world, 0, KARST_MAX_XZ / KARST_MAP_TILE_SIZE, 0);
    assert_int_equal(edge.pixels[0][0][3], UINT8_MAX);
    assert_ok(karst_map_tile_open(&tile, world, 1, 0, 0, &error));
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_level_0_equals_exported_map),
        temp_dir_test(test_edits_appear_at_every_level),
        temp_dir_test(test_tiles_close_while_pending_and_reject_bad_positions)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

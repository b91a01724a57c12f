// Map exports, and the peak memory of every export format.
#include "pack/sheet.h"
#include "support/world.h"

#include <stdlib.h>

static sheet export_map(karst_world *world, temp_dir *directory, karst_box box,
                        karst_layers layers) {
    karst_export_desc desc = {
        .path = temp_dir_get_path(directory, "map.PNG"), .box = box, .layers = layers};
    assert_ok(karst_export(world, &desc, &error));
    blob png = temp_dir_read(directory, "map.PNG");
    sheet map = {0};
    assert_ok(sheet_decode(&map, png, &error));
    free(png.bytes);
    return map;
}

static const uint8_t *get_pixel(sheet map, int x, int y) {
    return &map.pixels[4 * (y * map.width + x)];
}

static void test_pixel_shows_column_top_with_north_up(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    fill_box(world, (karst_box){{-40, -70, -5}, {9, -70, 39}}, "#608040");
    fill_box(world, (karst_box){{-10, -69, 0}, {-6, -60, 31}}, "#c02000");
    set_cell(world, (int3){0, 101, 0}, "stone");
    sheet map =
        export_map(world, *state, (karst_box){{10, 100, 39}, {-40, -80, -5}}, KARST_LAYERS_ALL);
    assert_true(map.width == 51 && map.height == 45);
    assert_memory_equal(get_pixel(map, 0, 0), "\x60\x80\x40\xff", 4);
    assert_memory_equal(get_pixel(map, 40, 5), "\x60\x80\x40\xff", 4); // the stone is above the box
    assert_memory_equal(get_pixel(map, 32, 20), "\xc0\x20\x00\xff", 4);
    assert_int_equal(get_pixel(map, 50, 9)[3], 0);
    // The wall is lit from the north and west, also where one band of the picture meets the next.
    assert_true(get_pixel(map, 32, 5)[0] > 0xd0 && get_pixel(map, 30, 20)[0] > 0xd0);
    assert_true(get_pixel(map, 32, 37)[1] < 0x60 && get_pixel(map, 35, 20)[1] < 0x60);
    heap_free(map.pixels);
    close_world(world);
}

static void test_hillshading_and_water_depth(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_brush brush = {.at = {0, 0, 0}, .radius = 10};
    assert_ok(karst_material_find(world, "turf", &brush.material, &error));
    sculpt_brush(world, brush);
    fill_box(world, (karst_box){{12, -9, -12}, {19, -9, 11}}, "sand");
    fill_box(world, (karst_box){{12, -8, -12}, {19, -8, 11}}, "water");
    fill_box(world, (karst_box){{12, -8, 0}, {19, 0, 11}}, "water");
    const karst_box box = {{-12, -12, -12}, {19, 12, 11}};
    sheet map = export_map(world, *state, box, KARST_LAYERS_ALL);
    const uint8_t *top = get_pixel(map, 12, 12);
    assert_true(top[1] > top[0] && top[1] > top[2]);
    for (int step = 7; step < 17; step++)
        assert_true(get_pixel(map, step, step)[1] > get_pixel(map, step + 1, step + 1)[1]);
    const uint8_t *shallow = get_pixel(map, 28, 5), *deep = get_pixel(map, 28, 20);
    assert_true(deep[2] > deep[0] && shallow[0] > deep[0] + 30);

    sheet blocks = export_map(world, *state, box, KARST_LAYERS_BLOCKS);
    sheet ground = export_map(world, *state, box, KARST_LAYERS_GROUND);
    assert_true(get_pixel(blocks, 12, 12)[3] == 0 && get_pixel(blocks, 28, 5)[3] == 255);
    assert_true(get_pixel(ground, 12, 12)[3] == 255 && get_pixel(ground, 28, 5)[3] == 0);
    heap_free(map.pixels);
    heap_free(blocks.pixels);
    heap_free(ground.pixels);
    close_world(world);
}

typedef struct memory_monitor {
    karst_world *world;
    size_t peak;
} memory_monitor;

static bool record_peak_memory(void *context, double done) {
    (void)done;
    memory_monitor *memory_monitor = context;
    size_t used = karst_world_describe(memory_monitor->world).memory_used;
    memory_monitor->peak = used > memory_monitor->peak ? used : memory_monitor->peak;
    return true;
}

static size_t measure_peak_memory(temp_dir *directory, const char *name, int length) {
    memory_monitor memory_monitor = {open_test_world(directory, "smooth", KARST_NO_WORKERS), 0};
    karst_export_desc desc = {.path = temp_dir_get_path(directory, name),
                              .box = {{31, -1, 0}, {32, 0, length}},
                              .progress = {record_peak_memory, &memory_monitor}};
    assert_ok(karst_export(memory_monitor.world, &desc, &error));
    close_world(memory_monitor.world);
    return memory_monitor.peak;
}

static void test_export_evicts_processed_chunks(void **state) {
    assert_true(measure_peak_memory(*state, "out.stl", 8000) <
                2 * measure_peak_memory(*state, "out.stl", 1500));
    assert_true(measure_peak_memory(*state, "out.png", 8000) <
                2 * measure_peak_memory(*state, "out.png", 1500));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_pixel_shows_column_top_with_north_up),
        temp_dir_test(test_hillshading_and_water_depth),
        temp_dir_test(test_export_evicts_processed_chunks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Behaviour common to all imports, height maps, import as ground, and round trips.
#include "formats/model.h"
#include "import_helpers.h"

#include <stdio.h>
#include <stdlib.h>

static const char *export_as(karst_world *world, temp_dir *directory, const char *name,
                             karst_box box) {
    karst_export_desc desc = {.path = temp_dir_get_path(directory, name), .box = box};
    assert_ok(karst_export(world, &desc, &error));
    return desc.path;
}

static bool cancel_near_end(void *context, double done) {
    (void)context;
    return done < 0.5;
}

static void test_import_is_one_undo_step_and_skips_air(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    set_cell(world, (int3){100, 0, 0}, "brick");
    set_cell(world, (int3){170, 2, 1}, "water");
    const char *path =
        export_as(world, *state, "two.schem", (karst_box){{90, -3, -3}, {180, 5, 5}});
    const karst_box site = {{-40, -4, -4}, {40, 4, 4}};
    fill_box(world, site, "sand");
    fill_box(world, (karst_box){{-35, 0, 0}, {0, 0, 0}}, "water");
    sculpt_brush(world, (karst_brush){.at = {15, 0, 0}, .radius = 3});
    const uint64_t before = get_checksum(world, site);

    karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
    karst_paste_desc paste = {clip, {-35, 0, 0}, true, {cancel_near_end, nullptr}};
    karst_error error;
    assert_false(karst_paste(world, &paste, &error));
    assert_int_equal(error.status, KARST_ERROR_CANCELLED);
    assert_true(get_checksum(world, site) == before);
    merge_and_free(world, clip, paste.at);
    assert_string_equal(get_block_name(world, paste.at), "brick");
    assert_int_equal(get_contents(world, paste.at).water, 0);
    assert_string_equal(get_block_name(world, (int3){35, 2, 1}), "water");
    const uint64_t after = get_checksum(world, site);
    assert_true(undo_edit(world) && get_checksum(world, site) == before);
    set_cell(world, paste.at, "brick");
    set_cell(world, (int3){35, 2, 1}, "water");
    assert_true(get_checksum(world, site) == after);
    close_world(world);
}

static void scatter_blocks(karst_world *world, karst_box box, int colours) {
    static const char *const names[] = {"stone",    "stone_stairs", "stone_stairs[facing=north]",
                                        "water",    "log[axis=z]",  "planks[tint=#c04030]",
                                        "lamp_red", "torch"};
    random_stream random = {1};
    karst_stroke_begin(world);
    for (int n = 0; n < colours + 200; n++) {
        char colour[8];
        snprintf(colour, sizeof colour, "#%06x", random_next(&random) & 0xffffff);
        int3 at = {random_next_int(&random, box.low.x, box.high.x),
                   random_next_int(&random, box.low.y, box.high.y),
                   random_next_int(&random, box.low.z, box.high.z)};
        set_cell(world, at, n < colours ? colour : names[n % 8]);
        if (n >= colours && n % 16 == 1)
            set_cell(world, at, "water");
    }
    set_cell(world, box.low, "glass");
    set_cell(world, box.high, "glass");
    assert_ok(karst_stroke_end(world, &error));
    assert_ok(karst_flow(world, 0.3, &error));
}

static void test_model_formats_round_trip_exactly(void **state) {
    const karst_box boxes[] = {{{-9, -3, -20}, {290, 2, -16}},
                               {{-9, -3, -20}, {-6, 260, -16}},
                               {{-9, -3, -20}, {-6, 2, 520}}};
    for (size_t index = 0; index < COUNT_OF(boxes); index++) {
        karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
        const karst_box box = boxes[index];
        scatter_blocks(world, box, index ? 20 : 1000);
        for (int format = 0; format < 2; format++) {
            const char *path = export_as(world, *state, format ? "box.SCHEM" : "box.Vox", box);
            karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
            FOR_BOX (at, box) {
                karst_contents was = get_contents(world, at);
                karst_contents is = karst_clip_get(clip, int3_subtract(at, box.low));
                assert_true(is.block == was.block && is.water == was.water);
            }
            karst_clip_free(clip);
        }
        close_world(world);
        remove(temp_dir_get_path(*state, "test.karst"));
    }
}

// Without the metadata, the palette is exact up to 255 colours and approximate beyond.
static void test_vox_palette_quantisation(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int x = 0; x < 1024; x++) {
        char name[8];
        snprintf(name, sizeof name, "#%02x%02x80", x % 32 * 2, x / 32 * 2);
        set_cell(world, (int3){x, 0, 0}, name);
    }
    for (int count = 255; count <= 1024; count += 1024 - 255) {
        export_as(world, *state, "row.vox", (karst_box){{0}, {count - 1, 0, 0}});
        blob bytes = temp_dir_read(*state, "row.vox");
        model model = model_make_empty(nullptr);
        input file = input_make(bytes.bytes, bytes.size, nullptr);
        assert_true(vox_read(&model, &file));
        karst_box bounds;
        assert_ok(sparse_find_bounds(&model.cells, (progress_range){}, &bounds, &error));
        const int3 low = bounds.low;
        for (int x = 0; x < count; x++) {
            const model_entry *entry =
                model_get_entry(&model, sparse_get(&model.cells, int3_add(low, (int3){x, 0, 0})));
            karst_colour seen;
            assert_true(colour_parse(entry->name, &seen));
            assert_in_range(abs(seen.red - x % 32 * 2) + abs(seen.green - x / 32 * 2), 0,
                            count > 255 ? 4 : 0);
            assert_true(count > 255 || !entry->stored_name);
        }
        model_free(&model);
        free(bytes.bytes);
    }
    close_world(world);
}

static void test_model_export_of_ground_and_empty_box(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const karst_box box = {{-5, -5, -5}, {5, 5, 5}};
    uint64_t buried = 0;
    for (int filled = 0; filled < 2; filled++) {
        if (filled)
            sculpt_brush(world, (karst_brush){.radius = 4});
        FOR_BOX (at, box)
            buried += get_contents(world, at).buried;
        for (int format = 0; format < 2; format++) {
            const char *path = export_as(world, *state, format ? "a.schem" : "a.vox", box);
            karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
            assert_int_equal(karst_import_describe(clip)->cells, buried);
            if (format)
                assert_string_equal(get_clip_block_name(world, clip, (int3){4, 4, 4}),
                                    filled ? "stone" : "air");
            merge_and_free(world, clip, (int3){50, 0, 0});
        }
    }
    close_world(world);
}

static double get_ground_height(karst_world *world, double x, double z) {
    karst_hit hit;
    assert_ok(
        karst_raycast(world, &(karst_ray){{x, 300, z}, {0, -1, 0}, .reach = 400}, &hit, &error));
    assert_int_equal(hit.kind, KARST_HIT_GROUND);
    return hit.at.y;
}

static void test_model_imports_as_ground(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int x = 0; x < 40; x++)
        fill_box(world, (karst_box){{x, 0, 0}, {x, 4 + x / 2, 9}}, x < 20 ? "#ffffff" : "#58a030");
    set_cell(world, (int3){3, 20, 3}, "#ffffff");
    set_cell(world, (int3){30, 5, 5}, "air");
    const karst_box box = {{-3, -3, -3}, {43, 27, 12}};
    const int3 at = {-10, 60, 27};
    karst_import_desc desc = {export_as(world, *state, "ramp.vox", box),
                              .layers = KARST_LAYERS_GROUND};
    merge_and_free(world, read_clip(world, desc), at);
    FOR_BOX (cell, box) {
        karst_contents ground = get_contents(world, int3_add(cell, at));
        assert_int_equal(ground.buried, get_contents(world, cell).block != KARST_AIR);
        assert_int_equal(ground.block, KARST_AIR);
        if (ground.buried)
            assert_string_equal(karst_material_describe(world, ground.material)->name,
                                cell.x < 20 ? "snow" : "turf");
    }
    // The steps, a cell high and two long, have become a slope.
    for (int x = 0; x < 20; x++)
        assert_float_equal(get_ground_height(world, x + 1.5, 32) -
                               get_ground_height(world, x + 0.5, 32),
                           0.5, 0.15);
    close_world(world);
}

enum { MAP_WIDTH = 70, MAP_LENGTH = 66 };

static uint16_t get_height_sample(int u, int v) {
    return (uint16_t)(u == 0 ? 0 : v == MAP_LENGTH - 1 ? 65535 : 50000 + 37 * u + 113 * v);
}

static void check_height_map(karst_world *world, temp_dir *directory, int bits,
                             karst_layers layers) {
    static uint16_t samples[3 * MAP_WIDTH * MAP_LENGTH];
    const int channels = bits == 8 ? 3 : 1, full = (1 << bits) - 1;
    for (int index = 0; index < channels * MAP_WIDTH * MAP_LENGTH; index++)
        samples[index] =
            get_height_sample(index / channels % MAP_WIDTH, index / channels / MAP_WIDTH) >>
            (16 - bits);
    buffer file = make_png_file(MAP_WIDTH, MAP_LENGTH, channels, bits,
                                layers == KARST_LAYERS_BLOCKS, samples);
    karst_clip *clip = read_clip(
                   world, (karst_import_desc){save_file(directory, "map.PNG", file), layers, 90}),
               *turned;
    assert_ok(karst_clip_turn(world, clip, 1, KARST_MIRROR_NONE, &turned, &error));
    const int3 at = {-33, -7, -33};
    merge_and_free(world, clip, at);

    for (int u = -1; u <= MAP_WIDTH; u++)
        for (int v = -1; v <= MAP_LENGTH; v++) {
            bool on_map = u >= 0 && v >= 0 && u < MAP_WIDTH && v < MAP_LENGTH;
            double height = on_map ? 90.0 * samples[channels * (v * MAP_WIDTH + u)] / full : 0;
            const int heights[] = {-1, 0, 20, (int)height - 1, (int)height, (int)height + 1};
            for (size_t index = 0; index < COUNT_OF(heights); index++) {
                int y = heights[index];
                karst_contents cell = get_contents(world, int3_add(at, (int3){u, y, v}));
                bool filled = y >= 0 && y + 0.5 < height;
                assert_int_equal(cell.buried, filled && layers != KARST_LAYERS_BLOCKS);
                assert_int_equal(cell.block != KARST_AIR, filled && layers == KARST_LAYERS_BLOCKS);
                karst_contents same = karst_clip_get(turned, (int3){MAP_LENGTH - 1 - v, y, u});
                assert_true(same.block == cell.block && same.material == cell.material);
            }
            if (layers != KARST_LAYERS_BLOCKS && u % 7 == 3 && v % 7 == 3 && v < MAP_LENGTH - 2)
                assert_float_equal(get_ground_height(world, at.x + u + 0.5, at.z + v + 0.5),
                                   at.y + height, 0.04);
        }
    karst_clip_free(turned);
    assert_true(undo_edit(world));
}

static void test_height_maps(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int bits = 8; bits <= 16; bits += 8) {
        check_height_map(world, *state, bits, KARST_LAYERS_ALL);
        check_height_map(world, *state, bits, KARST_LAYERS_BLOCKS);
    }
    const uint16_t terrain_rgb[] = {1, 134, 160};
    assert_unreadable(world,
                      save_file(*state, "a.png", make_png_file(1, 1, 3, 8, false, terrain_rgb)),
                      "in colour");
    static const uint16_t strip[70000];
    assert_unreadable(world,
                      save_file(*state, "a.png", make_png_file(70000, 1, 1, 8, false, strip)),
                      "65536 a side");
    buffer cut = make_png_file(200, 200, 1, 8, false, strip);
    cut.size -= 30;
    assert_unreadable(world, save_file(*state, "a.png", cut), "invalid or truncated PNG");
    close_world(world);
}

static void test_paste_larger_than_memory_budget_is_streamed(void **state) {
    karst_world *world;
    karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .terrain = "void", .memory_budget = 8 << 20};
    assert_ok(karst_world_open(&world, &desc, &error));
    static uint16_t comb[2000];
    for (size_t index = 0; index < COUNT_OF(comb); index += 2)
        comb[index] = 255;
    const char *path =
        save_file(*state, "comb.png", make_png_file(COUNT_OF(comb), 1, 1, 8, false, comb));
    karst_clip *clip = read_clip(world, (karst_import_desc){path, .height = 200});
    assert_ok(karst_paste(world, &(karst_paste_desc){clip, .merge = true}, &error));
    assert_in_range(karst_world_describe(world).memory_used, 0, desc.memory_budget);
    assert_true(get_contents(world, (int3){1998, 199, 0}).buried);
    assert_true(undo_edit(world));
    assert_false(get_contents(world, (int3){1998, 199, 0}).buried);
    karst_clip_free(clip);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_import_is_one_undo_step_and_skips_air),
        temp_dir_test(test_model_formats_round_trip_exactly),
        temp_dir_test(test_vox_palette_quantisation),
        temp_dir_test(test_model_export_of_ground_and_empty_box),
        temp_dir_test(test_model_imports_as_ground),
        temp_dir_test(test_height_maps),
        temp_dir_test(test_paste_larger_than_memory_budget_is_streamed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

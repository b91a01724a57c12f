// TIFF and raw height maps, colour maps, scaling and rotation, and boxes of other games' worlds.
#include "import_helpers.h"
#include "support/terrain_files.h"

#include <math.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#define assert_rejected(world, expected_message, ...)                                              \
    assert_fails(                                                                                  \
        karst_import(world, &(karst_import_desc){__VA_ARGS__}, &(karst_clip *){}, &error),         \
        expected_message)

static int count_filled_cells(const karst_clip *clip, int x, int z) {
    int count = 0;
    for (int y = 0; y < karst_clip_size(clip).y; y++) {
        const karst_contents cell = karst_clip_get(clip, (int3){x, y, z});
        count += cell.buried || cell.block != KARST_AIR;
    }
    return count;
}

static void test_tiff_sample_formats_and_no_data(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    static const struct {
        tiff_format format;
        float low, middle, high, missing;
    } cases[] = {{TIFF_UNSIGNED, 0, 16384, 65535, 0},
                 {TIFF_SIGNED, -20, 5, 80, -99},
                 {TIFF_FLOAT, 1000, 1100, 1400, -99},
                 {TIFF_FLOAT, 0.125F, 0.25F, 1, NAN},
                 {TIFF_FLOAT, -8, -6, 0, -3.4e38F}};
    for (size_t index = 0; index < 2 * COUNT_OF(cases); index++) {
        float samples[2 * 20];
        for (size_t sample = 0; sample < COUNT_OF(samples); sample++)
            samples[sample] = cases[index / 2].low;
        samples[1] = cases[index / 2].high;
        samples[17] = cases[index / 2].missing;
        samples[20 + 18] = cases[index / 2].middle;
        const char *path = save_file(
            *state, "map.bin", make_tiff_file(20, 2, cases[index / 2].format, index % 2, samples));
        karst_clip *clip = read_clip(world, (karst_import_desc){path, .height = 40});
        assert_string_equal(karst_import_describe(clip)->format, "tiff");
        assert_cell_equal(karst_clip_size(clip), 20, 40, 2);
        assert_int_equal(count_filled_cells(clip, 1, 0), 40);
        assert_int_equal(count_filled_cells(clip, 18, 1), 10);
        assert_int_equal(count_filled_cells(clip, 17, 0), 0);
        karst_clip_free(clip);
    }
    assert_unreadable(
        world,
        save_file(*state, "empty.tif", make_tiff_file(1, 1, TIFF_SIGNED, false, (float[]){-99})),
        "no-data");
    buffer file = make_tiff_file(2, 1, TIFF_SIGNED, false, (float[]){1, 2});
    file.size /= 2;
    assert_unreadable(world, save_file(*state, "cut.tif", file), "invalid or truncated TIFF");
    close_world(world);
}

static void test_exported_heights_import_again(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const uint16_t samples[] = {20000, 20300, 21000, 22000, 23000, 24000, 25000, 26000, 30001};
    merge_and_free(
        world,
        read_clip(world, (karst_import_desc){save_file(*state, "in.png",
                                                       make_png_file(3, 3, 1, 16, false, samples)),
                                             .height = 50}),
        (int3){-1, 7, -1});
    karst_export_desc desc = {temp_dir_get_path(*state, "out.r16"),
                              .box = {{-1, 7, -1}, {1, 56, 1}}};
    assert_ok(karst_export(world, &desc, &error));
    blob raw = temp_dir_read(*state, "out.r16");
    assert_int_equal(raw.size, sizeof samples);
    for (size_t index = 0; index < COUNT_OF(samples); index++) // 100 is a 13th of a cell
        assert_in_range(raw.bytes[2 * index] | raw.bytes[2 * index + 1] << 8, samples[index] - 100,
                        samples[index] + 100);
    assert_unreadable(world, temp_dir_write(*state, "cut.R16", raw.bytes, raw.size - 2),
                      "not a square");
    free(raw.bytes);

    desc.path = temp_dir_get_path(*state, "out.png");
    desc.is_height_map = true;
    assert_ok(karst_export(world, &desc, &error));
    for (int is_raw = 0; is_raw < 2; is_raw++) {
        karst_clip *clip = read_clip(
            world, (karst_import_desc){temp_dir_get_path(*state, is_raw ? "out.r16" : "out.png"),
                                       .height = 50});
        assert_int_equal(karst_import_describe(clip)->version, 16);
        assert_int_equal(count_filled_cells(clip, 0, 0), 15);
        assert_int_equal(count_filled_cells(clip, 2, 0), 16);
        assert_int_equal(count_filled_cells(clip, 2, 2), 23);
        karst_clip_free(clip);
    }
    desc.path = temp_dir_get_path(*state, "out.glb");
    assert_fails(karst_export(world, &desc, &error), "must end in .png or .r16");
    desc.path = temp_dir_get_path(*state, "out.r16");
    desc.box.high.x++;
    assert_fails(karst_export(world, &desc, &error), "must be square");
    close_world(world);
}

static const char *get_surface_name(karst_world *world, karst_contents cell) {
    return cell.buried ? karst_material_describe(world, cell.material)->name
                       : karst_block_describe(world, cell.block)->name;
}

static void test_colour_map_survives_rotation_and_clip_files(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    char colour_map[sizeof(temp_dir)];
    snprintf(
        colour_map, sizeof colour_map, "%s",
        save_file(*state, "colours.png",
                  make_png_file(2, 1, 3, 8, false, (uint16_t[]){250, 250, 255, 220, 205, 150})));
    for (karst_layers layers = KARST_LAYERS_BLOCKS; layers <= KARST_LAYERS_GROUND; layers++) {
        const char *path =
            save_file(*state, "flat.png", make_png_file(2, 1, 1, 8, false, (uint16_t[]){255, 255}));
        karst_clip *clip =
            read_clip(world, (karst_import_desc){path, layers, .height = 10, .size = 40,
                                                 .quarter_turns = 1, .colour_map = colour_map});
        assert_cell_equal(karst_import_describe(clip)->size, 20, 10, 40);
        path = temp_dir_get_path(*state, "map.kclip");
        assert_ok(karst_clip_save(world, clip, path, (karst_progress){}, &error));
        karst_clip_free(clip);
        clip = read_clip(world, (karst_import_desc){.path = path});
        assert_string_equal(get_surface_name(world, karst_clip_get(clip, (int3){3, 9, 19})),
                            "snow");
        const int x = 100 * (int)layers - 5;
        merge_and_free(world, clip, (int3){x, 0, -7});
        assert_string_equal(get_surface_name(world, get_contents(world, (int3){x + 19, 9, 12})),
                            "snow");
        assert_string_equal(get_surface_name(world, get_contents(world, (int3){x, 6, 13})), "sand");
        assert_string_equal(get_surface_name(world, get_contents(world, (int3){x, 5, 13})),
                            layers == KARST_LAYERS_BLOCKS ? "stone" : "rock");
    }
    const char *path = temp_dir_get_path(*state, "flat.png");
    assert_rejected(world, "missing.png: ", path, .colour_map = "missing.png");
    assert_rejected(world, "only for a Luanti or Minecraft world", path, .has_box = true);
    assert_rejected(world, "over the limit", path, .size = 60000);
    close_world(world);
}

static void test_height_map_is_interpolated_and_averaged(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const char *path =
        save_file(*state, "map.png", make_png_file(2, 1, 1, 8, false, (uint16_t[]){0, 255}));
    karst_clip *clip = read_clip(world, (karst_import_desc){path, .height = 40, .size = 4});
    for (int x = 0; x < 4; x++)
        assert_int_equal(count_filled_cells(clip, x, 1), ((int[]){0, 10, 30, 40})[x]);
    karst_clip_free(clip);
    clip = read_clip(world, (karst_import_desc){path, .height = 40, .size = 1});
    assert_cell_equal(karst_clip_size(clip), 1, 21, 1); // just over half of white
    karst_clip_free(clip);
    close_world(world);
}

static void test_model_is_scaled_and_rotated(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    fill_box(world, (karst_box){{0, 0, 0}, {7, 0, 3}}, "brick");
    fill_box(world, (karst_box){{7, 1, 0}, {7, 3, 3}}, "stone_stairs[facing=east]");
    const char *path = temp_dir_get_path(*state, "wall.schem");
    assert_ok(karst_export(world, &(karst_export_desc){path, .box.high = {7, 3, 3}}, &error));
    karst_clip *clip = read_clip(world, (karst_import_desc){path, .size = 24, .quarter_turns = -3});
    assert_cell_equal(karst_import_describe(clip)->size, 12, 12, 24);
    assert_int_equal(karst_import_describe(clip)->cells, 27 * (32 + 12));
    assert_string_equal(get_clip_block_name(world, clip, (int3){0, 11, 21}),
                        "stone_stairs[facing=south]");
    karst_clip_free(clip);
    clip = read_clip(world, (karst_import_desc){path, .size = 4});
    assert_int_equal(karst_import_describe(clip)->cells, 8 + 2); // the thin wall remains
    assert_string_equal(get_clip_block_name(world, clip, (int3){3, 0, 0}), "brick");
    karst_clip_free(clip);
    assert_rejected(world, "over the limit", path, .size = 5000);
    assert_rejected(world, "the size must be", path, .size = -1);
    assert_rejected(world, "only for a height map", path, .colour_map = "a.png");
    close_world(world);
}

// Stores `block` as the map block -1,2,-3, and frees it.
static const char *save_luanti_map(temp_dir *directory, bool has_columns, buffer block) {
    const char *path = temp_dir_get_path(directory, "map.sqlite");
    remove(path);
    sqlite3 *database;
    sqlite3_stmt *insert;
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    assert_int_equal(
        sqlite3_exec(
            database,
            has_columns
                ? "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; CREATE TABLE blocks (x "
                  "INTEGER, y INTEGER, z INTEGER, data BLOB, PRIMARY KEY (x, z, y))"
                : "PRAGMA synchronous = OFF; CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB)",
            nullptr, nullptr, nullptr),
        SQLITE_OK);
    sqlite3_prepare_v2(database,
                       has_columns ? "INSERT INTO blocks VALUES (-1, 2, -3, ?)"
                                   : "INSERT INTO blocks VALUES (-50323457, ?)",
                       -1, &insert, nullptr);
    sqlite3_bind_blob(insert, 1, block.bytes, (int)block.size, SQLITE_STATIC);
    assert_int_equal(sqlite3_step(insert), SQLITE_DONE);
    sqlite3_finalize(insert);
    sqlite3_close(database);
    buffer_free(&block);
    return path;
}

static void test_luanti_map_versions_and_layouts(void **state) {
    temp_dir *directory = *state;
    karst_world *world = open_test_world(directory, "void", KARST_NO_WORKERS);
    const karst_box box = {{0, 50, -20}, {-15, 0, -60}};
    for (int version = 25; version <= 29; version++) {
        const char *path = save_luanti_map(directory, version % 2, make_luanti_block(version));
        const int file_count = count_files(directory);
        karst_clip *clip =
            read_clip(world, (karst_import_desc){version == 27 ? directory->path : path,
                                                 .has_box = true, .box = box});
        assert_int_equal(count_files(directory), file_count);
        assert_int_equal(karst_import_describe(clip)->version, version);
        assert_int_equal(karst_import_describe(clip)->cells, 4);
        assert_cell_equal(karst_clip_size(clip), 2, 2, 3);
        assert_string_equal(get_clip_block_name(world, clip, (int3){0, 0, 2}), "stone");
        assert_string_equal(get_clip_block_name(world, clip, (int3){1, 0, 2}),
                            "planks_stairs[facing=east]");
        assert_non_null(strstr(get_clip_block_name(world, clip, (int3){0, 1, 0}), "door["));
        karst_clip_free(clip);
        assert_rejected(world, "give the box", .path = path);
        assert_rejected(world, "no block stored", path, .has_box = true);

        buffer block = make_luanti_block(version);
        block.size -= 5;
        path = save_luanti_map(directory, false, block);
        assert_rejected(world, "map block -1,2,-3: ", path, .has_box = true, .box = box);
    }
    const char *path = save_luanti_map(directory, false, make_luanti_block(24));
    assert_rejected(world, "its version is 24", path, .has_box = true, .box = box);
    assert_rejected(world, "over the limit", path, .has_box = true, .box.high = {999, 999, 999});
    close_world(world);
}

// Stores `chunk` as the chunk -1,2, without its last `cut_size` bytes, and frees it.
static const char *save_region(temp_dir *directory, buffer chunk, size_t cut_size) {
    uint8_t header[8192] = {};
    memcpy(header + 4 * (2 * 32 + 31), (uint8_t[]){0, 0, 2, 1}, 4);
    buffer file = {};
    append_bytes(&file, header, sizeof header);
    append_big_endian(&file, chunk.size, 4);
    append_bytes(&file, chunk.bytes, chunk.size - cut_size);
    buffer_free(&chunk);
    return save_file(directory, "r.-1.0.mca", file);
}

static void test_minecraft_region_versions(void **state) {
    temp_dir *directory = *state;
    karst_world *world = open_test_world(directory, "void", KARST_NO_WORKERS);
    const karst_box box = {{-15, -2, 33}, {20, 1, 60}};
    static const int versions[] = {1631, 2566, 3700};
    for (size_t index = 0; index < COUNT_OF(versions); index++) {
        const char *path = save_region(directory, make_minecraft_chunk(versions[index], index), 0);
        karst_clip *clip = read_clip(world, (karst_import_desc){index ? directory->path : path,
                                                                .has_box = true, .box = box});
        assert_int_equal(karst_import_describe(clip)->version, versions[index]);
        assert_cell_equal(karst_clip_size(clip), 15, 4, 15);
        FOR_BOX (cell, ((karst_box){{}, {14, 3, 14}})) {
            const int number = (((cell.y + 14) * 16 + cell.z + 1) * 16 + cell.x + 1) % 17;
            char name[32];
            snprintf(name, sizeof name, "test:b%d", number);
            assert_string_equal(get_clip_block_name(world, clip, cell), cell.y >= 2 ? "stone"
                                                                        : number    ? name
                                                                                    : "air");
        }
        karst_clip_free(clip);
    }
    assert_rejected(world, "no region file with a chunk", directory->path, .has_box = true);
    save_region(directory, make_minecraft_chunk(3700, true), 1);
    assert_rejected(world, "r.-1.0.mca, chunk -1,2: the file is truncated", directory->path,
                    .has_box = true, .box = box);
    save_region(directory, make_minecraft_chunk(0, true), 0);
    assert_rejected(world, "before Minecraft 1.13", directory->path, .has_box = true, .box = box);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_tiff_sample_formats_and_no_data),
        temp_dir_test(test_exported_heights_import_again),
        temp_dir_test(test_colour_map_survives_rotation_and_clip_files),
        temp_dir_test(test_height_map_is_interpolated_and_averaged),
        temp_dir_test(test_model_is_scaled_and_rotated),
        temp_dir_test(test_luanti_map_versions_and_layouts),
        temp_dir_test(test_minecraft_region_versions),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

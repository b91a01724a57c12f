#include "import_helpers.h"

#include <stdio.h>

#define FRAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})

static const uint8_t one_voxel[][4] = {{0, 0, 0, 1}};

typedef struct matrix {
    int m[3][3];
} matrix;

static matrix decode_rotation(int bits) {
    matrix r = {0};
    const int columns[] = {bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
    for (int row = 0; row < 3; row++)
        r.m[row][columns[row]] = bits >> (4 + row) & 1 ? -1 : 1;
    return r;
}

static void transform_point(double point[3], int bits, const int shift[3]) {
    const matrix r = decode_rotation(bits);
    double moved[3];
    for (int row = 0; row < 3; row++)
        moved[row] =
            r.m[row][0] * point[0] + r.m[row][1] * point[1] + r.m[row][2] * point[2] + shift[row];
    memcpy(point, moved, sizeof moved);
}

// Colour n is #0000nn.
static void add_blue_palette(buffer *file) {
    uint8_t palette[256][4] = {0};
    for (int entry = 0; entry < 255; entry++)
        palette[entry][2] = (uint8_t)(entry + 1);
    vox_add_chunk(file, "RGBA", palette, sizeof palette);
}

// An extra voxel below and beside the model anchors the clip's corner, so an offset is detected.
static void check_orientation(karst_world *world, temp_dir *directory, int outer, int inner) {
    uint8_t voxels[60][4];
    for (uint8_t n = 0; n < 60; n++)
        memcpy(voxels[n], (uint8_t[]){n % 3, n / 3 % 4, n / 12, n + 2}, 4);
    char outer_frame[32], inner_frame[32];
    snprintf(outer_frame, sizeof outer_frame, "_r=%d;_t=3 -2 1", outer);
    snprintf(inner_frame, sizeof inner_frame, "_t=-4 5 2;_r=%d", inner);
    buffer file = vox_begin(200);
    vox_add_model(&file, (int3){3, 4, 5}, (const uint8_t (*)[4])voxels, 60);
    vox_add_model(&file, (int3){1, 1, 1}, one_voxel, 1);
    vox_add_shape(&file, 9, 0);
    vox_add_transform(&file, 7, "", 9, -1, FRAMES(inner_frame));
    vox_add_group(&file, 50, (int[]){7}, 1);
    vox_add_transform(&file, 2, "", 50, -1, FRAMES(outer_frame));
    vox_add_shape(&file, 4, 1);
    vox_add_transform(&file, 3, "", 4, -1, FRAMES("_t=-20 20 -20"));
    vox_add_group(&file, 1, (int[]){2, 3}, 2);
    vox_add_transform(&file, 0, "", 1, -1, FRAMES(""));
    add_blue_palette(&file);
    karst_clip *clip = read_clip(
        world, (karst_import_desc){.path = save_file(directory, "turned.vox", vox_end(file))});

    assert_int_equal(karst_import_describe(clip)->cells, 61);
    for (int n = 0; n < 60; n++) {
        double centre[] = {voxels[n][0] + 0.5 - 1, voxels[n][1] + 0.5 - 2, voxels[n][2] + 0.5 - 2};
        transform_point(centre, inner, (int[]){-4, 5, 2});
        transform_point(centre, outer, (int[]){3, -2, 1});
        char colour[8];
        snprintf(colour, sizeof colour, "#0000%02x", n + 2);
        int3 cell = point_to_cell((karst_point){centre[0] + 20, centre[2] + 20, 21 - centre[1]});
        assert_string_equal(get_clip_block_name(world, clip, cell), colour);
    }
    karst_clip_free(clip);
}

static void test_nested_model_in_all_48_orientations(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    int rotations[48], count = 0;
    for (int bits = 0; bits < 128; bits++)
        if ((bits & 3) != 3 && (bits >> 2 & 3) != 3 && (bits & 3) != (bits >> 2 & 3))
            rotations[count++] = bits;
    assert_int_equal(count, 48);
    for (int index = 0; index < 48; index++) {
        check_orientation(world, *state, 4, rotations[index]);
        check_orientation(world, *state, rotations[index], rotations[(7 * index + 5) % 48]);
    }
    close_world(world);
}

static void test_minimal_file_uses_default_palette_and_first_model(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    static const uint8_t row[][4] = {{2, 1, 1, 1},   {3, 1, 1, 2},   {4, 1, 1, 37},
                                     {5, 1, 1, 215}, {6, 1, 1, 216}, {7, 1, 1, 235},
                                     {8, 1, 1, 236}, {9, 1, 1, 255}};
    static const char *const colours[] = {"#ffffff", "#ffffcc", "#ccffff", "#000033",
                                          "#ee0000", "#001100", "#0000ee", "#111111"};
    buffer file = vox_begin(150);
    vox_add_chunk(&file, "PACK", "\2\0\0", 4);
    vox_add_model(&file, (int3){12, 3, 3}, row, 8);
    vox_add_chunk(&file, "WHAT", "unknown", 7);
    vox_add_model(&file, (int3){1, 1, 1}, one_voxel, 1);
    karst_clip *clip =
        read_clip(world, (karst_import_desc){.path = save_file(*state, "ROW.VOX", vox_end(file))});
    assert_cell_equal(karst_clip_size(clip), 8, 1, 1);
    for (int x = 0; x < 8; x++)
        assert_string_equal(get_clip_block_name(world, clip, (int3){x, 0, 0}), colours[x]);
    karst_clip_free(clip);
    close_world(world);
}

static buffer make_scene_with_hidden_nodes(void) {
    buffer file = vox_begin(200);
    vox_add_model(&file, (int3){1, 1, 1}, one_voxel, 1);
    vox_add_model(&file, (int3){1, 1, 1}, (const uint8_t[][4]){{0, 0, 0, 2}}, 1);
    vox_add_transform(&file, 0, "", 1, -1, FRAMES(""));
    vox_add_group(&file, 1, (int[]){2, 3, 4, 5, 6}, 5);
    vox_add_transform(&file, 2, "_hidden=0", 10, 0, FRAMES(""));
    vox_add_transform(&file, 3, "_hidden=1", 10, 0, FRAMES("_t=50 0 0"));
    vox_add_transform(&file, 4, "", 10, 7, FRAMES("_t=0 50 0"));
    vox_add_transform(&file, 5, "", 10, 0, FRAMES("_f=9;_t=0 0 50", "_f=3;_t=0 0 2"));
    vox_add_transform(&file, 6, "", 11, 0, FRAMES(""));
    vox_add_shape(&file, 10, 0);
    vox_add_shape(&file, 11, 1);
    vox_add_layer(&file, 7, "_name=sketch;_hidden=1");
    vox_add_layer(&file, 0, "_hidden=0");
    return vox_end(file);
}

static void test_hidden_parts_frames_and_overlaps(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_clip *clip = read_clip(
        world,
        (karst_import_desc){.path = save_file(*state, "a.vox", make_scene_with_hidden_nodes())});
    assert_cell_equal(karst_clip_size(clip), 1, 3, 1);
    assert_string_equal(get_clip_block_name(world, clip, (int3){0}), "#ffffcc");
    karst_clip_free(clip);
    assert_truncations_fail(world, *state, make_scene_with_hidden_nodes());
    close_world(world);
}

static void test_wrong_main_chunk_size_is_tolerated(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int wrong = 0; wrong < 3; wrong++) {
        buffer file = make_scene_with_hidden_nodes();
        const uint32_t sizes[] = {0, 44, (uint32_t)file.size};
        for (int byte = 0; byte < 4; byte++)
            file.bytes[16 + byte] = (uint8_t)(sizes[wrong] >> 8 * byte);
        karst_clip *clip =
            read_clip(world, (karst_import_desc){.path = save_file(*state, "a.vox", file)});
        assert_cell_equal(karst_clip_size(clip), 1, 3, 1);
        karst_clip_free(clip);
    }
    close_world(world);
}

static void test_stale_metadata_falls_back_to_palette(void **state) {
    static const char notes[] = "1\t#000001\t0\tbrick\n"
                                "2\t#ff0000\t0\tbrick\n"
                                "3\t#000003\t0\tjade\n"
                                "4\t#000004\t0\tbrick\tair\n"
                                "999\t#000005\t0\tbrick";
    static const uint8_t row[][4] = {{0, 0, 0, 1}, {1, 0, 0, 2}, {2, 0, 0, 3}, {3, 0, 0, 4}};
    static const char *const names[] = {"brick", "#000002", "#000003", "#000004"};
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    buffer file = vox_begin(150);
    vox_add_model(&file, (int3){4, 1, 1}, row, 4);
    vox_add_chunk(&file, "KVAR", "\7\0\0\0\0\0\0\0", 8);
    vox_add_chunk(&file, "KNOT", notes, sizeof notes - 1);
    add_blue_palette(&file);
    import_at(world, save_file(*state, "edited.vox", vox_end(file)), (int3){0});
    for (int x = 0; x < 4; x++)
        assert_string_equal(get_block_name(world, (int3){x, 0, 0}), names[x]);
    close_world(world);
}

static buffer make_two_voxel_scene(const char *second_frame) {
    buffer file = vox_begin(150);
    vox_add_model(&file, (int3){1, 1, 1}, one_voxel, 1);
    vox_add_group(&file, 0, (int[]){1, 2}, 2);
    vox_add_shape(&file, 1, 0);
    vox_add_transform(&file, 2, "", 1, -1, FRAMES(second_frame));
    return vox_end(file);
}

static void test_distant_models_are_stored_sparsely(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const char *path =
        save_file(*state, "far.vox", make_two_voxel_scene("_t=9000000 -7000000 2000"));
    import_at(world, path, (int3){-5, 0, -5});
    assert_int_equal(karst_world_describe(world).chunks_saved, 2);
    assert_string_equal(get_block_name(world, (int3){8999995, 2000, 6999995}), "#ffffff");

    karst_clip *clip = read_clip(world, (karst_import_desc){.path = path}), *turned;
    assert_ok(karst_clip_turn(world, clip, 1, KARST_MIRROR_NONE, &turned, &error));
    assert_string_equal(get_clip_block_name(world, turned, (int3){0, 2000, 9000000}), "#ffffff");
    assert_fails(karst_paste(world, &(karst_paste_desc){clip, {0, 100, 0}, .merge = true}, &error),
                 "outside the world");
    assert_string_equal(get_block_name(world, (int3){0, 100, 0}), "air");
    karst_clip_free(turned);
    karst_clip_free(clip);
    close_world(world);
}

// Each group holds the next one `copies` times, and the last holds `last`.
static buffer make_nested_groups(int depth, int copies, int last) {
    static const uint8_t thousand[1000][4];
    buffer file = vox_begin(150);
    vox_add_model(&file, (int3){1, 1, 1}, thousand, 1000);
    for (int id = 0; id < depth; id++) {
        int child = id + 1 < depth ? id + 1 : last;
        vox_add_group(&file, id, (int[]){child, child}, copies);
    }
    vox_add_shape(&file, depth, 0);
    vox_add_shape(&file, depth + 1, 5);
    return vox_end(file);
}

static void test_invalid_scenes_fail(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const struct {
        buffer file;
        const char *words;
    } cases[] = {
        {make_nested_groups(3, 1, 1), "node 1 contains itself"},
        {make_nested_groups(3, 1, 99), "node 99 is missing"},
        {make_nested_groups(3, 1, 4), "model 5 is missing"},
        {make_nested_groups(1100, 1, 1100), "nested 1024 deep"},
        {make_nested_groups(20, 2, 20), "places 1048576000 voxels"},
        {make_two_voxel_scene("_r=0"), "invalid rotation '0'"},
        {make_two_voxel_scene("_t=1 two 3"), "invalid translation"},
        {make_two_voxel_scene("_t=0 0 99999999999999999999"), "over the limit"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_unreadable(world, save_file(*state, "bad.vox", cases[index].file),
                          cases[index].words);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_nested_model_in_all_48_orientations),
        temp_dir_test(test_minimal_file_uses_default_palette_and_first_model),
        temp_dir_test(test_hidden_parts_frames_and_overlaps),
        temp_dir_test(test_wrong_main_chunk_size_is_tolerated),
        temp_dir_test(test_stale_metadata_falls_back_to_palette),
        temp_dir_test(test_distant_models_are_stored_sparsely),
        temp_dir_test(test_invalid_scenes_fail),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

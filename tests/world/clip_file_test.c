// Clip files: round trips, blocks that the destination lacks, and damaged files.
#include "import_helpers.h"

#include <stdlib.h>

static karst_world *open_memory_world(const char *terrain, const char *pack) {
    karst_world *world;
    const karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY,
                                   .terrain = terrain,
                                   .pack = pack,
                                   .workers = KARST_NO_WORKERS};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

static const char *export_clip_file(karst_world *world, temp_dir *directory, karst_box box,
                                    karst_layers layers) {
    const karst_export_desc desc = {temp_dir_get_path(directory, "out.KCLIP"), box, layers};
    assert_ok(karst_export(world, &desc, &error));
    return desc.path;
}

static void paste_file(karst_world *world, const char *path, int3 at) {
    karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
    assert_ok(karst_paste(world, &(karst_paste_desc){clip, at}, &error));
    karst_clip_free(clip);
}

// Saves `clip` and frees it. Returns what `destination` reads from the file.
static karst_clip *transfer_clip(karst_world *source, karst_clip *clip, karst_world *destination,
                                 temp_dir *directory) {
    const char *path = temp_dir_get_path(directory, "transfer.kclip");
    assert_ok(karst_clip_save(source, clip, path, (karst_progress){}, &error));
    karst_clip_free(clip);
    return read_clip(destination, (karst_import_desc){.path = path});
}

static const char *write_foreign_schematic(temp_dir *directory) {
    static const char *const names[] = {"mod:pipe[facing=east]", "minecraft:structure_void",
                                        "minecraft:air"};
    return save_file(directory, "pipes.schem",
                     make_schem_file(2, (int3){4, 1, 1}, names, 3, (int[]){0, 1, 2, 0}));
}

static void test_round_trip_preserves_every_channel(void **state) {
    karst_world *source = open_memory_world("void", nullptr),
                *destination = open_memory_world("void", nullptr);
    find_block(destination, "#010203"); // so that the ids differ
    karst_brush brush = {.at = {-3, 2, 40}, .radius = 9.5};
    assert_ok(karst_material_find(source, "sand", &brush.material, &error));
    sculpt_brush(source, brush);
    fill_box(source, (karst_box){{-20, 14, 30}, {17, 14, 33}}, "#c04030");
    set_cell(source, (int3){0, 15, 31}, "stone_stairs[facing=east,half=top]");
    set_cell(source, (int3){1, 15, 31}, "water");
    set_metadata_text(source, (int3){-20, 14, 30}, "label");
    import_at(source, write_foreign_schematic(*state), (int3){5, 15, 31});
    const karst_box box = {{-21, -9, 27}, {18, 16, 61}};
    const char *path = export_clip_file(source, *state, box, KARST_LAYERS_ALL);

    paste_file(destination, path, (int3){100, 0, 100});
    const karst_box moved = {{100, 0, 100}, {139, 25, 134}};
    assert_int_equal(get_checksum(destination, moved), get_checksum(source, box));
    assert_string_equal(get_block_name(destination, (int3){126, 24, 104}), "mod:pipe[facing=east]");
    assert_string_equal(get_metadata_text(destination, (int3){101, 23, 103}).text, "label");

    blob original = temp_dir_read(*state, "out.KCLIP");
    export_clip_file(destination, *state, moved, KARST_LAYERS_ALL);
    blob again = temp_dir_read(*state, "out.KCLIP");
    assert_int_equal(again.size, original.size);
    assert_memory_equal(again.bytes, original.bytes, again.size);
    free(original.bytes);
    free(again.bytes);
    close_world(source);
    close_world(destination);
}

static void test_voids_layers_and_height_maps_are_preserved(void **state) {
    karst_world *source = open_memory_world("void", nullptr),
                *destination = open_memory_world("void", nullptr);
    karst_clip *clip = transfer_clip(
        source, read_clip(source, (karst_import_desc){write_foreign_schematic(*state)}),
        destination, *state);
    assert_true(karst_clip_is_model(clip));
    assert_int_equal(karst_import_describe(clip)->foreign[0].cells, 2);
    fill_box(destination, (karst_box){{0, 0, 0}, {3, 0, 0}}, "stone");
    assert_ok(karst_paste(destination, &(karst_paste_desc){clip}, &error));
    karst_clip_free(clip);
    assert_string_equal(get_block_name(destination, (int3){1, 0, 0}), "stone");
    assert_string_equal(get_block_name(destination, (int3){2, 0, 0}), "air");

    sculpt_brush(destination, (karst_brush){.at = {0, 50, 0}, .radius = 4});
    set_cell(source, (int3){}, "brick");
    paste_file(destination, export_clip_file(source, *state, (karst_box){}, KARST_LAYERS_BLOCKS),
               (int3){0, 50, 0});
    assert_true(get_contents(destination, (int3){0, 50, 0}).buried);
    assert_string_equal(get_block_name(destination, (int3){0, 50, 0}), "brick");

    const uint16_t samples[] = {0, 9000, 30000, 65535, 20000, 41000};
    const karst_import_desc heights = {
        save_file(*state, "in.png", make_png_file(3, 2, 1, 16, false, samples)), .height = 20};
    clip = read_clip(source, heights);
    assert_ok(karst_paste(source, &(karst_paste_desc){clip, {0, 200, 0}, .merge = true}, &error));
    merge_and_free(destination, transfer_clip(source, clip, destination, *state),
                   (int3){0, 200, 0});
    const karst_box box = {{-2, 198, -2}, {5, 225, 5}};
    assert_true(get_contents(destination, (int3){0, 215, 1}).buried);
    assert_int_equal(get_checksum(destination, box), get_checksum(source, box));
    close_world(source);
    close_world(destination);
}

static void test_copy_of_each_layer_pastes_equally_from_file(void **state) {
    karst_world *world = open_memory_world("mixed", nullptr);
    karst_point spawn;
    assert_ok(karst_world_spawn(world, &spawn, &error));
    const int3 centre = point_to_cell(spawn);
    const karst_box box = box_expand((karst_box){centre, centre}, 9);
    fill_box(world, box_expand((karst_box){centre, centre}, 3), "brick");
    fill_box(world, box_expand((karst_box){centre, centre}, 2), "air");
    set_cell(world, int3_add(centre, (int3){6, 6, 0}), "planks");
    for (karst_region_layer layer = KARST_REGION_BLOCKS; layer <= KARST_REGION_STRUCTURE; layer++) {
        karst_clip *clip;
        assert_ok(karst_copy_region(world, &(karst_region){box, layer}, &clip, &error));
        uint64_t checksums[2];
        for (int pass = 0; pass < 2; pass++) {
            if (pass)
                clip = transfer_clip(world, clip, world, *state);
            const int3 at = int3_add(box.low, (int3){1, -4, 2});
            assert_ok(karst_paste(world, &(karst_paste_desc){clip, at}, &error));
            checksums[pass] = get_checksum(world, box_expand(box, 4));
            assert_true(undo_edit(world));
        }
        karst_clip_free(clip);
        assert_int_equal(checksums[0], checksums[1]);
        assert_int_not_equal(checksums[0], get_checksum(world, box_expand(box, 4)));
    }
    close_world(world);
}

static void define_prop(karst_world *world, const char *name, uint8_t colour_index) {
    buffer vox = vox_begin(150);
    vox_add_model(&vox, (int3){2, 2, 2}, (const uint8_t[][4]){{0, 0, 0, colour_index}}, 1);
    vox = vox_end(vox);
    const karst_block_definition definition = {name, .category = "props", .vox = vox.bytes,
                                               .vox_size = vox.size};
    assert_ok(karst_block_define(world, &definition, &(karst_block){}, &error));
    buffer_free(&vox);
}

static void test_props_are_defined_and_renamed_on_conflict(void **state) {
    karst_world *source = open_memory_world("void", nullptr),
                *destination = open_test_world(*state, "void", KARST_NO_WORKERS);
    define_prop(source, "vase", 1);
    define_prop(source, "statue", 2);
    define_prop(destination, "statue", 3);
    set_cell(source, (int3){0, 0, 0}, "vase");
    set_cell(source, (int3){1, 0, 0}, "statue[tint=#102030]");
    const char *path = export_clip_file(source, *state, (karst_box){{}, {1}}, KARST_LAYERS_ALL);
    karst_clip *clip = read_clip(destination, (karst_import_desc){path});
    assert_string_equal(karst_clip_get_note(clip, 0), "block 'vase' was added to this world");
    assert_non_null(strstr(karst_clip_get_note(clip, 1), "'statue' is called 'statue_2'"));
    assert_null(karst_clip_get_note(clip, 2));
    karst_clip_free(clip);
    const size_t block_count = karst_block_count(destination);
    paste_file(destination, path, (int3){});
    assert_int_equal(karst_block_count(destination), block_count);
    close_world(destination);

    destination = open_test_world(*state, "void", KARST_NO_WORKERS);
    assert_string_equal(get_block_name(destination, (int3){1}), "statue_2[tint=#102030]");
    assert_memory_equal(
        karst_block_describe_shape(destination, find_block(destination, "statue_2"))->base.colours,
        karst_block_describe_shape(source, find_block(source, "statue"))->base.colours,
        sizeof(karst_colour));
    close_world(source);
    close_world(destination);
}

static void test_missing_pack_gives_plain_blocks_and_nearest_materials(void **state) {
    karst_world *source = open_memory_world("void", KARST_ROOT "/examples/pack"),
                *destination = open_test_world(*state, "void", KARST_NO_WORKERS);
    const karst_material added = (karst_material)(karst_material_count(source) - 1);
    sculpt_brush(source, (karst_brush){.at = {0.5, 0.5, 4.5}, .radius = 2, .material = added});
    set_cell(source, (int3){}, "paper_screen");
    const karst_box box = {{}, {0, 0, 4}};
    karst_clip *clip = read_clip(
        destination, (karst_import_desc){export_clip_file(source, *state, box, KARST_LAYERS_ALL)});
    assert_non_null(strstr(karst_clip_get_note(clip, 0), "'paper_screen' was added in a plain"));
    assert_non_null(
        strstr(karst_clip_get_note(clip, 1), karst_material_describe(source, added)->name));
    assert_true(karst_clip_get(clip, (int3){0, 0, 4}).buried);
    assert_int_equal(karst_block_describe(destination, karst_clip_get(clip, (int3){}).block)->shape,
                     karst_block_describe(source, find_block(source, "paper_screen"))->shape);

    clip = transfer_clip(destination, clip, source, *state);
    assert_int_equal(karst_clip_get(clip, (int3){}).block, find_block(source, "paper_screen"));
    assert_null(karst_clip_get_note(clip, 0));
    karst_clip_free(clip);

    close_world(destination);
    const karst_world_desc with_pack = {temp_dir_get_path(*state, "test.karst"),
                                        .pack = KARST_ROOT "/examples/pack"};
    assert_ok(karst_world_open(&destination, &with_pack, &error));
    const karst_block_info *restored = karst_block_describe(
                               destination, find_block(destination, "paper_screen")),
                           *original =
                               karst_block_describe(source, find_block(source, "paper_screen"));
    assert_memory_equal(restored->tiles, original->tiles, sizeof original->tiles);
    assert_memory_equal(&restored->tint, &original->tint, sizeof original->tint);
    close_world(source);
    close_world(destination);
}

static void test_header_has_size_and_thumbnail(void **state) {
    karst_world *world = open_memory_world("void", nullptr);
    fill_box(world, (karst_box){{0, 0, 0}, {9, 9, 9}}, "#d02010");
    const char *path =
        export_clip_file(world, *state, (karst_box){{0, 0, 0}, {9, 99, 19}}, KARST_LAYERS_ALL);
    static karst_clip_file_info info;
    assert_ok(karst_clip_file_describe(path, nullptr, &info, &error));
    assert_cell_equal(info.size, 10, 100, 20);
    assert_int_equal(info.cells, 1000);
    const uint8_t *top = info.thumbnail[KARST_THUMBNAIL_SIZE / 4][KARST_THUMBNAIL_SIZE / 2];
    assert_true(top[0] > 0xa0 && top[1] < 0x30 && top[3] == 0xff);
    assert_int_equal(info.thumbnail[0][0][3], 0);
    close_world(world);
}

static bool cancel_at_once(void *, double) { return false; }

static void test_damage_is_reported_and_failed_save_keeps_file(void **state) {
    karst_world *world = open_memory_world("void", nullptr);
    set_cell(world, (int3){}, "stone");
    export_clip_file(world, *state, (karst_box){}, KARST_LAYERS_ALL);
    karst_clip *clip;
    assert_ok(karst_copy(world, (karst_box){{}, {1}}, &clip, &error));
    blob file = temp_dir_read(*state, "out.KCLIP");
    assert_fails(karst_clip_save(world, clip, temp_dir_get_path(*state, "out.KCLIP"),
                                 (karst_progress){cancel_at_once}, &error),
                 "cancelled");
    karst_clip_free(clip);
    clip = read_clip(world, (karst_import_desc){temp_dir_get_path(*state, "out.KCLIP")});
    assert_cell_equal(karst_clip_size(clip), 1, 1, 1);
    karst_clip_free(clip);
    assert_int_equal(count_files(*state), 1);

    for (size_t size = 4; size < file.size; size += 1 + size / 4)
        assert_unreadable(world, temp_dir_write(*state, "bad", file.bytes, size),
                          "bad: the file is truncated");
    assert_unreadable(world, temp_dir_write(*state, "bad", file.bytes, file.size + 1), "extra");
    for (size_t offset = 0; offset < file.size; offset += offset < 64 ? 1 : offset / 8) {
        file.bytes[offset] ^= 2;
        assert_unreadable(world, temp_dir_write(*state, "bad", file.bytes, file.size),
                          offset == 4 || offset == 5 ? "a newer Karst" : "bad: ");
        file.bytes[offset] ^= 2;
    }
    free(file.bytes);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_round_trip_preserves_every_channel),
        temp_dir_test(test_voids_layers_and_height_maps_are_preserved),
        temp_dir_test(test_copy_of_each_layer_pastes_equally_from_file),
        temp_dir_test(test_props_are_defined_and_renamed_on_conflict),
        temp_dir_test(test_missing_pack_gives_plain_blocks_and_nearest_materials),
        temp_dir_test(test_header_has_size_and_thumbnail),
        temp_dir_test(test_damage_is_reported_and_failed_save_keeps_file)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

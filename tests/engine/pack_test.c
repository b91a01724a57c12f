#include "support/test.h"

#include "base/coords.h"
#include "pack/pack.h"
#include "support/model_files.h"
#include "support/pack_media.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const int16_t silence[100000];

// Loads `code` over the built-in pack. The caller frees `content`, even on failure.
static bool load_pack(temp_dir *directory, const char *code, content *content, karst_error *error) {
    *content = (struct content){0};
    temp_dir_write_text(directory, "pack.lua", code);
    return pack_add_built_in(content, error) &&
           pack_add_directory(content, directory->path, (karst_progress){}, error);
}

static void assert_pack_fails(temp_dir *directory, const char *code, const char *expected_message) {
    content content;
    assert_fails(load_pack(directory, code, &content, &error), expected_message);
    pack_free(&content);
}

static const tile_def *find_tile(const content *content, const char *name) {
    assert_in_range(content_find_tile(content, name), 0, MAX_TILES);
    return &content->tiles[content_find_tile(content, name)];
}

static void test_block_accepts_every_field(void **state) {
    temp_dir_write_png(*state, "top é.PNG", 128, 128, 255);
    content content;
    assert_ok(
        load_pack(*state,
                  "\xef\xbb\xbfpack.block { name = 'mine', shape = 'stairs', tint = '#C04030',\r\n"
                  "  tiles = { all = 'dirt', side = 'sand', north = 'log', top = 'top é.PNG' },\r\n"
                  "  opacity = 'cutout', light = { 1, 2, 15 }, shades = true, sounds = 'wood' }",
                  &content, &error));
    const block_def *block = get_block_def(&content, "mine");
    assert_int_equal(block->shape, KARST_SHAPE_STAIRS);
    assert_int_equal(block->opacity, KARST_CUTOUT);
    assert_true(block->shades);
    assert_memory_equal(&block->tint, "\xc0\x40\x30", 3);
    assert_memory_equal(&block->glow, "\1\2\17", 3);
    assert_string_equal(block->sounds, "wood");
    const char *tiles[] = {"sand", "sand", "dirt", "block 'mine' top", "log", "sand"};
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        assert_string_equal(content.tiles[block->tiles[face]].name, tiles[face]);
    assert_int_equal(content.tiles[block->tiles[KARST_FACE_TOP]].size, 128);
    pack_free(&content);
}

static void test_opacity_is_derived_from_tiles(void **state) {
    const uint8_t alphas[] = {[KARST_OPAQUE] = 255, [KARST_CUTOUT] = 0, [KARST_TRANSLUCENT] = 99};
    for (karst_opacity opacity = 0; opacity < KARST_OPACITY_COUNT; opacity++) {
        temp_dir_write_png(*state, "a.png", 16, 16, alphas[opacity]);
        content content;
        assert_ok(load_pack(*state, "pack.block { name = 'a', like = 'glass', tiles = 'a.png' }",
                            &content, &error));
        assert_int_equal(get_block_def(&content, "a")->opacity, opacity);
        assert_string_equal(get_block_def(&content, "a")->sounds, "glass");
        pack_free(&content);
    }
}

static void test_sheet_cells_are_row_major(void **state) {
    temp_dir_write_png(*state, "sheet.png", 96, 64, 255);
    temp_dir_write_png(*state, "odd.png", 48, 24, 255);
    content content;
    assert_ok(load_pack(*state,
                        "pack.sheet { file = 'sheet.png', size = 32,\n"
                        "             names = { 'a', false, 'b', false, 'c' } }\n"
                        "pack.sheet { file = 'odd.png', size = 24, names = { false, 'd' } }",
                        &content, &error));
    assert_memory_equal(find_tile(&content, "a")->pixels, "\0\0\7\xff", 4);
    assert_memory_equal(find_tile(&content, "b")->pixels, "\x40\0\7\xff", 4);
    assert_memory_equal(find_tile(&content, "c")->pixels + tile_get_byte_count(32) - 4,
                        "\x3f\x3f\7", 3);
    const tile_def *enlarged = find_tile(&content, "d");
    assert_int_equal(enlarged->size, 128);
    assert_memory_equal(enlarged->pixels, "\x18\0", 2);
    assert_memory_equal(enlarged->pixels + tile_get_byte_count(128) - 4, "\x2f\x17", 2);
    pack_free(&content);
}

static void test_replacement_preserves_indices(void **state) {
    assert_int_equal(mkdir(temp_dir_get_path(*state, "art"), 0700), 0);
    temp_dir_write_png(*state, "art/stone.png", 64, 64, 255);
    temp_dir_write_text(*state, "art/._stone.png", "left by a file manager");
    temp_dir_write_text(*state, "art/notes.txt", "not a picture");
    temp_dir_write_wav(*state, "art/wood_step.wav", 8000, silence, 100);
    content content;
    assert_ok(load_pack(*state,
                        "pack.tiles { folder = 'art/' } pack.sounds { folder = 'art' }\n"
                        "pack.tile { name = 'again', file = 'art\\\\stone.png' }\n"
                        "pack.material { name = 'soil', tiles = { all = 'again', top = 'snow' } }",
                        &content, &error));
    assert_int_equal(content.tiles[get_block_def(&content, "stone_slab")->tiles[0]].size, 64);
    assert_int_equal(content_find_sound(&content, "wood_step")->size, 244);
    assert_string_equal(content.materials[1].name, "soil");
    assert_string_equal(content.tiles[content.materials[1].side_tile].name, "again");
    assert_string_equal(content.tiles[content.materials[1].top_tile].name, "snow");
    pack_free(&content);
}

static void test_directory_entries_replace_regardless_of_case(void **state) {
    temp_dir_write_png(*state, "Stone.png", 64, 64, 255);
    temp_dir_write_png(*state, "DIRT.PNG", 128, 128, 255);
    temp_dir_write_wav(*state, "Wood_Step.WAV", 8000, silence, 100);
    content content;
    assert_ok(load_pack(*state,
                        "pack.tiles { folder = '.' } pack.sounds { folder = '.' }\n"
                        "pack.block { name = 'mine', tiles = 'Stone' }",
                        &content, &error));
    assert_int_equal(content.tiles[get_block_def(&content, "stone")->tiles[0]].size, 64);
    assert_int_equal(content.tiles[get_block_def(&content, "mine")->tiles[0]].size, 64);
    assert_int_equal(find_tile(&content, "dirt")->size, 128);
    assert_int_equal(content_find_sound(&content, "wood_step")->size, 244);
    pack_free(&content);

    temp_dir_write_png(*state, "stone.PNG", 16, 16, 255);
    assert_pack_fails(*state, "pack.tiles { folder = '.' }",
                      "'Stone.png' and 'stone.PNG' differ only in letter case");
}

static void test_shape_reads_its_files(void **state) {
    buffer file = vox_begin(150);
    vox_add_model(&file, (int3){4, 4, 4}, (uint8_t[][4]){{0, 0, 0, 1}, {1, 0, 2, 9}}, 2);
    file = vox_end(file);
    temp_dir_write(*state, "statue.vox", file.bytes, file.size);
    temp_dir_write_png(*state, "gauze.png", 16, 16, 100);
    content content;
    assert_ok(
        load_pack(*state,
                  "pack.block { name = 'a', model = 'statue.vox' }\n"
                  "pack.block { name = 'b', boxes = {{ 0, 0, 0, 8, 8, 8, tiles = 'gauze.png' }} }",
                  &content, &error));
    const karst_case_desc *statue = &get_block_def(&content, "a")->shape_desc->base;
    assert_memory_equal(statue->voxel_size, ((int[]){2, 3, 1}), sizeof statue->voxel_size);
    assert_memory_equal(statue->voxels, "\1\0\0\0\0\11", 6);
    assert_int_equal(get_block_def(&content, "b")->opacity, KARST_TRANSLUCENT);
    pack_free(&content);
    buffer_free(&file);
}

static void test_errors_name_file_line_and_field(void **state) {
    temp_dir_write_png(*state, "small.png", 8, 8, 255);
    temp_dir_write_png(*state, "wide.png", 32, 16, 255);
    temp_dir_write_png(*state, "huge.png", 4097, 1, 255);
    temp_dir_write_text(*state, "text.png", "not a picture");
    temp_dir_write_png(*state, "cut.png", 64, 64, 255);
    assert_int_equal(truncate(temp_dir_get_path(*state, "cut.png"), 60), 0);
    temp_dir_write_wav(*state, "slow.wav", 10, silence, 10);
    temp_dir_write_wav(*state, "long.wav", 8000, silence, 80001);
    const char *cases[][2] = {
        {"block 'a'", "pack.block takes one table"},
        {"block { tiles = 'dirt' }", "block: field 'name': expected text in quotes, got nothing"},
        {"block { name = 'a[b]' }", "field 'name': expected up to 40"},
        {"block { name = 'air' }", "field 'name'"},
        {"block { name = 'a', colour = 1 }", "block 'a': field 'colour': unknown; expected name,"},
        {"block { name = 'a' }", "field 'tiles': a face has no tile"},
        {"block { name = 'a', like = 'b' }", "field 'like': 'b' has not been defined"},
        {"block { name = 'a', tiles = 'b' }", "field 'tiles': 'b' is neither a tile"},
        {"block { name = 'a', tiles = { up = 'dirt' } }", "field 'tiles.up': unknown"},
        {"block { name = 'a', tiles = { top = 'b.png' } }", "'tiles.top': cannot read 'b.png'"},
        {"block { name = 'dirt', shape = 'ball' }", "field 'shape': expected cube, log,"},
        {"block { name = 'dirt', shape = 'water' }", "field 'shape': only 'water'"},
        {"block { name = 'log' }", "field 'shape': it must stay 'log'"},
        {"block { name = 'dirt', tint = 'red' }", "field 'tint': expected a colour"},
        {"block { name = 'dirt', light = 16 }", "field 'light': expected a whole number from 0"},
        {"block { name = 'dirt', light = { 1, 0 / 0, 1 } }", "field 'light': expected a whole"},
        {"block { name = 'dirt', light = { 1, 2 } }", "field 'light': expected one level, or"},
        {"block { name = 'dirt', shades = 'no' }", "field 'shades': expected true or false"},
        {"block { name = 'dirt', sounds = 'tin' }", "field 'sounds': the set 'tin' needs"},
        {"block { name = 'dirt', category = 'A b' }", "field 'category': expected up to 40"},
        {"block { name = 'dirt', boxes = {} }", "field 'boxes': expected 1 to 256 entries"},
        {"block { name = 'dirt', boxes = {{ 0, 0, 0 }} }", "field 'boxes[1]': expected 6 entries"},
        {"block { name = 'dirt', boxes = {{ 0, 0, 0, 1, 17, 1 }} }",
         "'boxes[1]': expected a low and a high y"},
        {"block { name = 'dirt', boxes = {{ 0, 0, 0, 1, 0 / 0, 1 }} }",
         "'boxes[1]': expected 0 to 24"},
        {"block { name = 'dirt', cases = {{ boxes = {{ 0, 0, 0, 1, 1, 1, uv = { up = 1 } }} }} }",
         "field 'cases[1].boxes[1].uv.up': unknown"},
        {"block { name = 'dirt', cases = {{ tiles = 'b' }} }",
         "'cases[1].tiles': 'b' is not a tile"},
        {"block { name = 'dirt', cases = {{ when = 'lit=true' }} }",
         "'cases[1].when': there is no state 'lit'"},
        {"block { name = 'dirt', states = { 'a', 'b' } }",
         "field 'states': expected up to 8 named"},
        {"block { name = 'dirt', states = { a = { 1, 1 } } }", "'states.a': expected distinct"},
        {"block { name = 'dirt', states = { facing = { 'north', 'south' } } }",
         "'states.facing': when rotated, 'north' becomes 'facing=east'"},
        {"block { name = 'dirt', states = { a = { 1, 2, 3, rotated = { 2, 3, 1 } } } }",
         "'states.a': four rotations"},
        {"block { name = 'dirt', states = { a = { 1, 2, offsets = {{ 0, 0, 0 }, { 2, 0, 0 }} } } }",
         "field 'states.a.offsets'"},
        {"block { name = 'door', like = 'door', placement = {{ set = 'open=@top' }} }",
         "'placement[1].set': '@top' is not a value of 'open'"},
        {"block { name = 'dirt', use = 'open' }", "field 'use': expected a state"},
        {"block { name = 'log', states = { axis = { 'x', 'y', 'z' } } }",
         "'states.axis': it must keep 'y' as its first value"},
        {"block { name = 'a', model = 'wide.png' }", "field 'model': wide.png: not a .vox file"},
        {"material { name = 'dirt', light = 1 }", "material 'dirt': field 'light': unknown"},
        {"tile { name = 'a', file = 'small.png' }", "field 'file': 'small.png' is 8 by 8"},
        {"tile { name = 'a', file = 'wide.png' }", "field 'file': 'wide.png' is 32 by 16"},
        {"tile { name = 'a', file = 'huge.png' }", "huge.png: 4097 by 1 pixels is over the limit"},
        {"tile { name = 'a', file = 'text.png' }",
         "field 'file': text.png: invalid or truncated PNG"},
        {"tile { name = 'a', file = 'cut.png' }",
         "field 'file': cut.png: invalid or truncated PNG"},
        {"tiles { folder = 'absent' }", "field 'folder': cannot read 'absent'"},
        {"sheet { file = 'wide.png', size = 32, names = { 'a' } }", "field 'size': a sheet of 32"},
        {"sheet { file = 'wide.png', size = 16, names = { 'a', 'b', 'c' } }", "1 to 2 names"},
        {"sound { name = 'a', file = 'wide.png' }", "field 'file': wide.png: not a WAV file"},
        {"sound { name = 'a', file = 'slow.wav' }", "slow.wav: save it as mono or stereo PCM"},
        {"sound { name = 'a', file = 'long.wav' }", "long.wav: longer than the limit of 10 s"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        char code[256];
        snprintf(code, sizeof code, "-- a note\npack.%s", cases[index][0]);
        assert_pack_fails(*state, code, cases[index][1]);
        assert_pack_fails(*state, code, "/pack.lua:2: ");
    }
}

static void test_paths_outside_pack_are_rejected(void **state) {
    temp_dir *outer = *state, inner;
    temp_dir_write_png(outer, "private.png", 16, 16, 255);
    memcpy(inner.path, temp_dir_get_path(outer, "pack"), sizeof inner.path);
    assert_int_equal(mkdir(inner.path, 0700), 0);
    assert_int_equal(symlink("../private.png", temp_dir_get_path(&inner, "link.png")), 0);
    assert_int_equal(mkfifo(temp_dir_get_path(&inner, "pipe.png"), 0600), 0);

    const char *files[] = {"../private.png", "..\\\\private.png", "../absent.png", "link.png",
                           temp_dir_get_path(outer, "private.png")};
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        char code[2 * sizeof inner.file];
        snprintf(code, sizeof code, "pack.tile { name = 'a', file = '%s' }", files[index]);
        assert_pack_fails(&inner, code, "outside the pack's directory");
    }
    assert_pack_fails(&inner, "pack.tiles { folder = '..' }", "outside the pack's directory");
    assert_pack_fails(&inner, "pack.tile { name = 'a', file = 'pipe.png' }",
                      "not an ordinary file");
}

static void test_definition_limits_are_enforced(void **state) {
    assert_pack_fails(*state,
                      "for n = 1, 300 do pack.material { name = 'm' .. n, like = 'rock' } end",
                      "field 'name': a world holds at most 256 materials");
    assert_pack_fails(*state,
                      "for n = 1, 220 do pack.material { name = 'm' .. n, like = 'rock' } end",
                      "materials, over the limit of 224");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_block_accepts_every_field),
        temp_dir_test(test_opacity_is_derived_from_tiles),
        temp_dir_test(test_sheet_cells_are_row_major),
        temp_dir_test(test_replacement_preserves_indices),
        temp_dir_test(test_directory_entries_replace_regardless_of_case),
        temp_dir_test(test_shape_reads_its_files),
        temp_dir_test(test_errors_name_file_line_and_field),
        temp_dir_test(test_paths_outside_pack_are_rejected),
        temp_dir_test(test_definition_limits_are_enforced),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

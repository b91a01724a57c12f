// The text of signs in Sponge schematics.
#include "import_helpers.h"

#include <stdlib.h>
#include <zlib.h>

enum { CELL_COUNT = 4 };

// Makes a row of air, two signs and a stone, so that the clip starts at x = 1.
static buffer make_signs_file(int version, buffer entities, int entity_count) {
    static const char *const names[CELL_COUNT] = {"air", "oak_sign[rotation=4]",
                                                  "dark_oak_wall_sign[facing=east]", "stone"};
    buffer file =
        make_schem_file(version, (int3){CELL_COUNT, 1, 1}, names, CELL_COUNT, (int[]){0, 1, 2, 3});
    schem_add_entities(&file, version, entities, entity_count);
    return file;
}

static karst_clip *read_file(karst_world *world, temp_dir *directory, buffer file) {
    return read_clip(world, (karst_import_desc){.path = save_file(directory, "a.schem", file)});
}

static void assert_field_equal(const karst_clip *clip, int3 cell, const char *key,
                               const char *expected) {
    karst_bytes text;
    assert_true(karst_metadata_get_string(karst_clip_get_metadata(clip, cell), key, &text));
    char *copy = memcpy(calloc(text.size + 1, 1), text.data, text.size);
    assert_string_equal(copy, expected);
    free(copy);
}

static void test_each_version_and_form_keeps_text(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int version = 1; version <= 3; version++)
        for (int is_old = 0; is_old < 2; is_old++) {
            buffer entities = {};
            nbt_add_sign(&entities, version,
                         (sign_entity){{1, 0, 0},
                                       {"{\"text\":\"\"}", "\"Tea \\\"\\u00e9\\\"\"",
                                        "{\"extra\":[{\"text\":\"b\",\"extra\":[\"c\"]},\"d\"],"
                                        "\"bold\":true,\"text\":\"a\"}",
                                        "null"},
                                       is_old});
            nbt_add_sign(&entities, version,
                         (sign_entity){{2, 0, 0},
                                       {"[\"x\",{\"translate\":\"y\"}]", "{unquoted", "12",
                                        "\xc2\xa7"
                                        "6gold \xed\xa0\xbd\xed\xb8\x80 \xff"},
                                       is_old});
            karst_clip *clip = read_file(world, *state, make_signs_file(version, entities, 2));
            assert_field_equal(clip, (int3){0, 0, 0}, "text", "\nTea \"é\"\nabcd");
            assert_field_equal(clip, (int3){1, 0, 0}, "text", "xy\n{unquoted\n12\ngold 😀 ?");
            karst_clip_free(clip);
        }
    close_world(world);
}

static void add_position(buffer *entities, int x, int length) {
    nbt_add_tag_header(entities, 11, "Pos");
    append_big_endian(entities, (uint64_t)length, 4);
    for (int index = 0; index < length; index++)
        append_big_endian(entities, index ? 0 : (uint64_t)x, 4);
}

static void add_list_header(buffer *entities, const char *name, int type, int count) {
    nbt_add_tag_header(entities, 9, name);
    append_big_endian(entities, (uint64_t)type, 1);
    append_big_endian(entities, (uint64_t)count, 4);
}

static void add_string_tag(buffer *entities, const char *name, const char *text) {
    nbt_add_tag_header(entities, 8, name);
    nbt_add_string(entities, text);
}

static void test_nbt_components_keep_text(void **state) {
    buffer entities = {};
    nbt_add_sign(&entities, 2, (sign_entity){{1, 0, 0}, {"\"quoted\"", "null"}});
    add_position(&entities, 2, 3);
    nbt_add_tag_header(&entities, 10, "back_text");
    add_list_header(&entities, "messages", 10, 2);
    add_list_header(&entities, "extra", 8, 1);
    nbt_add_string(&entities, "b");
    add_string_tag(&entities, "text", "a");
    append_big_endian(&entities, 0, 1);
    add_string_tag(&entities, "", "c");
    append_big_endian(&entities, 0, 3);
    buffer file = make_signs_file(2, entities, 2);
    file.size--;
    nbt_add_tag_header(&file, 3, "DataVersion");
    append_big_endian(&file, 4325, 4); // Minecraft 1.21.5
    append_big_endian(&file, 0, 1);

    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_clip *clip = read_file(world, *state, file);
    assert_field_equal(clip, (int3){0, 0, 0}, "text", "\"quoted\"\nnull");
    assert_field_equal(clip, (int3){1, 0, 0}, "back_text", "ab\nc");
    karst_clip_free(clip);
    close_world(world);
}

static void test_invalid_entities_are_skipped(void **state) {
    static char long_line[40000];
    memset(long_line, 'a', sizeof long_line - 1);
    static const int3 cells[] = {{0, 0, 0}, {3, 0, 0}, {-1, 0, 0}, {INT32_MAX, INT32_MIN, 1}};
    buffer entities = {};
    int count = 0;
    for (; count < (int)COUNT_OF(cells); count++)
        nbt_add_sign(&entities, 2, (sign_entity){cells[count], {"misplaced"}});
    nbt_add_sign(&entities, 2, (sign_entity){{1, 0, 0}, {long_line, long_line}});

    add_position(&entities, 1, 2);
    add_string_tag(&entities, "Text1", "short position");
    append_big_endian(&entities, 0, 1);

    add_position(&entities, 1, 3);
    add_string_tag(&entities, "front_text", "not a compound");
    for (int depth = 0; depth < 100; depth++)
        nbt_add_tag_header(&entities, 10, "Text1");
    for (int depth = 0; depth <= 100; depth++)
        append_big_endian(&entities, 0, 1);

    add_position(&entities, 1, 3);
    add_string_tag(&entities, "Text1", "oversized");
    for (int index = 0; index < 30; index++)
        add_string_tag(&entities, "padding", long_line);
    append_big_endian(&entities, 0, 1);

    nbt_add_sign(&entities, 2, (sign_entity){{2, 0, 0}, {"valid"}});
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_clip *clip = read_file(world, *state, make_signs_file(2, entities, count + 5));
    assert_string_equal(get_clip_block_name(world, clip, (int3){}), "sign[facing=west]");
    assert_int_equal(karst_clip_get_metadata(clip, (int3){0, 0, 0}).size, 0);
    assert_field_equal(clip, (int3){1, 0, 0}, "text", "valid");
    assert_int_equal(karst_clip_get_metadata(clip, (int3){2, 0, 0}).size, 0);
    karst_clip_free(clip);

    entities = (buffer){};
    nbt_add_sign(&entities, 3, (sign_entity){{1, 0, 0}, {"text"}});
    assert_truncations_fail(world, *state, make_signs_file(3, entities, 1));
    close_world(world);
}

static void set_sign(karst_world *world, int3 cell, const char *block, const char *text) {
    static uint8_t storage[KARST_MAX_METADATA_BYTES];
    karst_bytes metadata;
    set_cell(world, cell, block);
    assert_ok(karst_metadata_set_string((karst_bytes){}, "text", (karst_bytes){text, strlen(text)},
                                        storage, &metadata, &error));
    assert_ok(karst_set_metadata(world, cell, metadata, &error));
}

static bool file_contains(const char *path, const char *expected) {
    static char bytes[1 << 16];
    gzFile file = gzopen(path, "rb");
    const int size = gzread(file, bytes, sizeof bytes);
    gzclose(file);
    for (int offset = 0; offset + (int)strlen(expected) <= size; offset++)
        if (memcmp(bytes + offset, expected, strlen(expected)) == 0)
            return true;
    return false;
}

static void test_export_escapes_and_round_trips_text(void **state) {
    static const char text[] = "\"a\\b\"\t😀\n\n§6 é\n4\n5";
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    set_sign(world, (int3){-1, 2, 3}, "sign", text);
    set_sign(world, (int3){40, 2, 3}, "wall_sign[facing=east]", "east");
    set_sign(world, (int3){41, 2, 3}, "wall_sign", "outside");
    set_sign(world, (int3){5, 2, 3}, "stone", "no sign");
    karst_export_desc desc = {temp_dir_get_path(*state, "out.schem"), {{-1, 2, 3}, {40, 2, 3}}};
    assert_ok(karst_export(world, &desc, &error));
    assert_true(
        file_contains(desc.path, "{\"text\":\"\\\"a\\\\b\\\"\\t\xed\xa0\xbd\xed\xb8\x80\"}"));
    assert_false(file_contains(desc.path, "outside"));
    assert_false(file_contains(desc.path, "no sign"));

    karst_clip *clip = read_clip(world, (karst_import_desc){.path = desc.path});
    assert_field_equal(clip, (int3){0, 0, 0}, "text", text);
    assert_field_equal(clip, (int3){41, 0, 0}, "text", "east");
    karst_clip_free(clip);

    static char quotes[40000];
    memset(quotes, '"', sizeof quotes - 1);
    set_sign(world, (int3){0, 2, 3}, "sign", quotes);
    assert_fails(karst_export(world, &desc, &error), "the sign at 1,0,0");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_each_version_and_form_keeps_text),
        temp_dir_test(test_nbt_components_keep_text),
        temp_dir_test(test_invalid_entities_are_skipped),
        temp_dir_test(test_export_escapes_and_round_trips_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

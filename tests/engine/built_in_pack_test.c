#include "support/test.h"

#include "base/coords.h"
#include "karst.h"
#include "pack/pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

static int load_content(void **state) {
    *state = calloc(1, sizeof(content));
    assert_ok(pack_add_built_in(*state, &error));
    return 0;
}

static int free_content(void **state) {
    pack_free(*state);
    free(*state);
    return 0;
}

static void test_documented_names_exist(void **state) {
    const content *content = *state;
    assert_true(content->block_count >= 60 && content->material_count >= 12);
    block_table *table;
    assert_ok(block_table_create(&table, content, &error));
    char blocks[] = "air stone dirt grass sand planks brick log[axis=x] leaves glass water "
                    "stone_slab[half=top] stone_stairs[facing=east] torch lamp_red lamp_green "
                    "lamp_blue #c04030 planks[tint=#c04030]";
    for (char *name = strtok(blocks, " "); name; name = strtok(nullptr, " "))
        assert_string_equal(block_table_get_variant(table, find_test_block(table, name))->text,
                            name);
    block_table_destroy(table);
    const char *materials[] = {"rock", "soil", "turf", "sand", "snow"};
    for (int index = 0; index < (int)COUNT_OF(materials); index++)
        assert_int_equal(content_find_material(content, materials[index]), index);
}

static void test_coloured_lamps_emit_one_channel(void **state) {
    assert_memory_equal(&get_block_def(*state, "lamp_red")->glow, "\17\0\0", 3);
    assert_memory_equal(&get_block_def(*state, "lamp_green")->glow, "\0\17\0", 3);
    assert_memory_equal(&get_block_def(*state, "lamp_blue")->glow, "\0\0\17", 3);
}

static void test_every_shape_and_opacity_is_used(void **state) {
    const content *content = *state;
    unsigned shapes = 1 << KARST_SHAPE_NONE | 1 << KARST_SHAPE_CUSTOM;
    for (int index = 0; index < content->block_count; index++)
        shapes |= 1U << content->blocks[index]->shape;
    assert_int_equal(shapes, (1 << KARST_SHAPE_COUNT) - 1);
    assert_int_equal(get_block_def(content, "stone")->opacity, KARST_OPAQUE);
    assert_int_equal(get_block_def(content, "leaves")->opacity, KARST_CUTOUT);
    assert_int_equal(get_block_def(content, "glass")->opacity, KARST_CUTOUT);
    assert_int_equal(get_block_def(content, "glass_red")->opacity, KARST_TRANSLUCENT);
    assert_int_equal(get_block_def(content, "water")->opacity, KARST_TRANSLUCENT);
    assert_true(get_block_def(content, "snowy_leaves")->shades);
}

static void mark_tiles(const content *content, const char *const *names, int count, bool *used) {
    for (int index = 0; index < count; index++)
        if (names[index] && names[index][0] != '@')
            used[content_find_tile(content, names[index])] = true;
}

static void mark_shape_tiles(const content *content, const karst_shape_desc *shape, bool *used) {
    for (size_t case_index = 0; case_index <= shape->case_count; case_index++) {
        const karst_case_desc *item = case_index ? &shape->cases[case_index - 1] : &shape->base;
        for (size_t index = 0; index < item->box_count; index++)
            mark_tiles(content, item->boxes[index].tiles, KARST_FACE_COUNT, used);
    }
}

static void mark_model_tiles(const content *content, const karst_entity_type *type, bool *used) {
    for (size_t part = 0; part < type->part_count; part++)
        for (size_t index = 0; index < type->parts[part].box_count; index++)
            mark_tiles(content, type->parts[part].boxes[index].tiles, KARST_FACE_COUNT, used);
}

static void test_every_tile_is_used(void **state) {
    const content *content = *state;
    bool used[MAX_TILES] = {0};
    for (int index = 0; index < content->block_count; index++) {
        for (int face = 0; face < KARST_FACE_COUNT; face++)
            used[content->blocks[index]->tiles[face]] = true;
        mark_shape_tiles(content, def_get_shape(content->blocks[index]), used);
    }
    for (int index = 0; index < content->material_count; index++)
        used[content->materials[index].top_tile] = used[content->materials[index].side_tile] = true;
    for (size_t index = 0; index < content->entity_type_count; index++)
        mark_model_tiles(content, content->entity_types[index], used);
    for (int index = 0; index < content->tile_count; index++)
        if (!used[index])
            fail_msg("nothing shows the tile '%s'", content->tiles[index].name);
}

static void test_snapshot_equals_result_of_lua(void **state) {
    const content *loaded = *state;
    content expected = {};
    blob actual_bytes, expected_bytes;
    assert_ok(pack_run_built_in(&expected, &error));
    assert_ok(pack_serialise(loaded, &actual_bytes, &error));
    assert_ok(pack_serialise(&expected, &expected_bytes, &error));
    assert_int_equal(actual_bytes.size, expected_bytes.size);
    assert_memory_equal(actual_bytes.bytes, expected_bytes.bytes, expected_bytes.size);
    assert_int_equal(loaded->sound_count, expected.sound_count);
    for (int index = 0; index < expected.sound_count; index++) {
        assert_string_equal(loaded->sounds[index].name, expected.sounds[index].name);
        assert_ptr_equal(loaded->sounds[index].wav.bytes, expected.sounds[index].wav.bytes);
    }
    heap_free(actual_bytes.bytes);
    heap_free(expected_bytes.bytes);
    pack_free(&expected);
}

static void test_every_block_has_category(void **state) {
    const content *content = *state;
    for (int index = 0; index < content->block_count; index++)
        if (!content->blocks[index]->category[0])
            fail_msg("block '%s' has no category", content->blocks[index]->name);
}

static void test_full_transparent_class_keeps_light_barriers(void **state) {
    block_table *table;
    assert_ok(block_table_create(&table, *state, &error));
    table->reserves_ids = true;
    const block_def *slab = get_block_def(*state, "stone_slab");
    block_state tinted = {.tinted = true};
    karst_block block;
    for (int count = 0; block_table_intern_state(table, slab, tinted, &block, nullptr); count++) {
        assert_int_not_equal(block_table_get_variant(table, block)->light_barriers, 0);
        tinted.tint = (karst_colour){1, (uint8_t)(count >> 8), (uint8_t)count};
    }
    assert_true(table->is_exhausted);
    block_table_destroy(table);
}

static void test_stored_size_is_bounded(void **state) {
    blob stored;
    assert_ok(pack_serialise(*state, &stored, &error));
    void *compressed = malloc(stored.size);
    assert_in_range(ZSTD_compress(compressed, stored.size, stored.bytes, stored.size, 1), 1,
                    46 << 10);
    free(compressed);
    heap_free(stored.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_documented_names_exist),
        cmocka_unit_test(test_coloured_lamps_emit_one_channel),
        cmocka_unit_test(test_every_shape_and_opacity_is_used),
        cmocka_unit_test(test_every_tile_is_used),
        cmocka_unit_test(test_snapshot_equals_result_of_lua),
        cmocka_unit_test(test_every_block_has_category),
        cmocka_unit_test(test_full_transparent_class_keeps_light_barriers),
        cmocka_unit_test(test_stored_size_is_bounded),
    };
    return cmocka_run_group_tests(tests, load_content, free_content);
}

// Properties that hold for every state of every block, in the built-in pack and the test pack.
#include "support/test.h"

#include "edit/transform.h"
#include "grid/state_model.h"
#include "pack/pack.h"
#include "store/memory_backend.h"
#include "store/palette.h"

#include <xxhash.h>

static content all_content;

static int create_table(void **state) {
    assert_ok(pack_add_built_in(&all_content, &error) &&
              pack_add_directory(&all_content, KARST_ROOT "/tests/support/shapes_pack",
                                 (karst_progress){}, &error) &&
              block_table_create((block_table **)state, &all_content, &error));
    return 0;
}

static int destroy_table(void **state) {
    block_table_destroy(*state);
    pack_free(&all_content);
    return 0;
}

static void check_every_state(block_table *blocks, void check(block_table *, karst_block)) {
    for (int index = 0; index < all_content.block_count; index++) {
        const block_def *def = all_content.blocks[index];
        block_state state = {};
        do {
            karst_block block;
            assert_ok(block_table_intern_state(blocks, def, state, &block, &error));
            check(blocks, block);
        } while (state_advance(def_get_shape(def), &state));
    }
}

static karst_block apply_transform(block_table *blocks, karst_block block,
                                   grid_transform transform) {
    assert_ok(transform_block(blocks, block, transform, &block, &error));
    return block;
}

static void check_names(block_table *blocks, karst_block block) {
    const block_variant *variant = block_table_get_variant(blocks, block);
    const karst_shape_desc *shape = def_get_shape(variant->def);
    const block_def *def;
    block_state state;
    assert_ok(block_text_parse(&all_content, variant->text, TEXT_TYPED, &def, &state, &error));
    assert_true(def == variant->def && state_values_equal(state, variant->state));

    // The same state, with every default spelled out and the keys reversed.
    block_name name;
    block_name_split(&name, def->name);
    for (size_t index = shape->property_count; index-- > 0;)
        block_name_set(&name, shape->properties[index].name,
                       shape->properties[index].values[state.values[index]]);
    char text[BLOCK_TEXT_SIZE];
    block_name_format(&name, text, sizeof text);
    assert_int_equal(find_test_block(blocks, text), block);
}

static void test_each_state_has_one_name(void **state) { check_every_state(*state, check_names); }

static void check_identities(block_table *blocks, karst_block block) {
    karst_block rotated = block;
    for (int turn = 1; turn <= 4; turn++) {
        rotated = apply_transform(blocks, rotated, (grid_transform){.quarter_turns = 1});
        assert_int_equal(rotated, apply_transform(blocks, block, (grid_transform){turn}));
    }
    assert_int_equal(rotated, block);
    for (karst_mirror mirror = KARST_MIRROR_X; mirror <= KARST_MIRROR_Z; mirror++) {
        const grid_transform transform = {.mirror = mirror};
        assert_int_equal(
            apply_transform(blocks, apply_transform(blocks, block, transform), transform), block);
    }
}

static void test_four_rotations_or_two_mirrors_are_identity(void **state) {
    check_every_state(*state, check_identities);
}

static uint64_t hash_boxes(model_box_list list, uint64_t seed) {
    uint64_t sum = 0;
    for (int index = 0; index < list.count; index++)
        sum += XXH3_64bits_withSeed(&list.boxes[index], sizeof *list.boxes, seed);
    return sum;
}

// Covers the boxes, and the distinct corners of each face, in any order.
static uint64_t hash_geometry(const model_form *form) {
    uint64_t sum = hash_boxes(form->volume, 1) + hash_boxes(form->collision, 2) +
                   hash_boxes(form->selection, 3);
    for (int index = 0; index < form->group_starts[MODEL_GROUP_COUNT]; index++) {
        const int16_t (*corners)[3] = form->faces[index].quad.corners;
        uint64_t face_sum = 0;
        for (int corner = 0; corner < 4; corner++)
            if (memcmp(corners[corner], corners[(corner + 1) % 4], sizeof *corners) != 0)
                face_sum += XXH3_64bits(corners[corner], sizeof *corners);
        sum += XXH3_64bits(&face_sum, sizeof face_sum);
    }
    return sum;
}

static void check_transformed_geometry(block_table *blocks, karst_block block,
                                       grid_transform transform) {
    const block_variant *variant = block_table_get_variant(blocks, block),
                        *actual = block_table_get_variant(
                            blocks, apply_transform(blocks, block, transform));
    model_builder builder = model_builder_create(nullptr);
    state_build_model(&builder, &all_content, variant->def, variant->state);
    if (transform.mirror)
        model_mirror(&builder, transform.mirror == KARST_MIRROR_X ? 0 : 2);
    model_rotate(&builder, 1, transform.quarter_turns);
    block_model *expected = model_finalize(&builder);
    assert_non_null(expected);
    assert_int_equal(actual->model->form_count, expected->form_count);
    assert_int_equal(actual->model->connectable_faces, expected->connectable_faces);
    // A pane has no facing, so without connections it always runs from west to east.
    for (int form = variant->def->shape == KARST_SHAPE_PANE; form < expected->form_count; form++)
        if (hash_geometry(&actual->model->forms[form]) != hash_geometry(&expected->forms[form]))
            fail_msg("%s, with %d turns and mirror %d, does not look like %s", variant->text,
                     transform.quarter_turns, transform.mirror, actual->text);
    heap_free(expected);
    model_builder_free(&builder);

    if (variant->support_face != KARST_FACE_COUNT)
        assert_int_equal(actual->support_face, transform_face(variant->support_face, transform));
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        assert_int_equal(actual->linked_faces >> transform_face(face, transform) & 1,
                         variant->linked_faces >> face & 1);
}

static void check_geometry(block_table *blocks, karst_block block) {
    check_transformed_geometry(blocks, block, (grid_transform){.quarter_turns = 1});
    check_transformed_geometry(blocks, block, (grid_transform){.mirror = KARST_MIRROR_X});
    check_transformed_geometry(blocks, block, (grid_transform){.mirror = KARST_MIRROR_Z});
}

static void test_transformed_state_has_transformed_geometry(void **state) {
    check_every_state(*state, check_geometry);
}

static void test_foreign_names_transform_with_their_stand_ins(void **state) {
    static const char *const stored[] = {
        "door\tminecraft:iron_door[facing=north,half=lower,hinge=left,open=false]",
        "door[open=true]\tdoors:door_steel_a[open=true]",
        "stone_stairs\tstairs:stair_ice",
        "door[facing=north]\tdoor[facing=north,hinge=right,powered=true]",
    };
    for (size_t index = 0; index < COUNT_OF(stored); index++) {
        karst_block block;
        assert_ok(block_table_restore(*state, stored[index], &block, &error));
        check_identities(*state, block);
        check_geometry(*state, block);
    }
}

static void test_two_stored_spellings_decode_to_one_block(void **state) {
    static const char *const names[] = {"stone_stairs", "stone_stairs[facing=north]"};
    static palette palette;
    store_backend *backend;
    store *store;
    assert_ok(memory_backend_create(&backend, nullptr, &error) &&
              store_open(&store, nullptr, backend, &error) && store_begin(store, &error) &&
              store_write(store, "blocks", &(uint16_t){2}, sizeof(uint16_t), &error) &&
              store_write(store, "block/1", names[0], strlen(names[0]), &error) &&
              store_write(store, "block/2", names[1], strlen(names[1]), &error) &&
              store_end(store, true, &error) && palette_load(&palette, store, *state, &error));
    uint16_t numbers[] = {1, 2};
    assert_true(palette_decode(&palette, numbers, 2));
    assert_int_equal(numbers[0], find_test_block(*state, "stone_stairs"));
    assert_int_equal(numbers[1], numbers[0]);
    store_close(store);
    backend_close(backend);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_state_has_one_name),
        cmocka_unit_test(test_four_rotations_or_two_mirrors_are_identity),
        cmocka_unit_test(test_transformed_state_has_transformed_geometry),
        cmocka_unit_test(test_foreign_names_transform_with_their_stand_ins),
        cmocka_unit_test(test_two_stored_spellings_decode_to_one_block),
    };
    return cmocka_run_group_tests(tests, create_table, destroy_table);
}

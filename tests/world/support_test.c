// Plants, torches, ladders and door halves are removed with their support. Cells at 0 and -1 are in
// different chunks.
#include "support/world.h"

static const karst_box test_box = {{-12, -12, -12}, {12, 12, 12}};

#define assert_block_name(world, x, y, z, name)                                                    \
    assert_string_equal(get_block_name(world, (int3){x, y, z}), name)

static void test_attached_blocks_are_removed_with_support_in_one_step(void **state) {
    static const char *const torches[KARST_FACE_COUNT] = {
        "torch[facing=west]", "ladder[facing=east]", "torch", "torch", "ladder",
        "torch[facing=south]"};
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int at = -1; at <= 1; at++) {
        const int3 block = {at, at, at};
        set_cell(world, block, "stone");
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            set_cell(world, int3_add(block, get_face_normal(face)), torches[face]);
        set_cell(world, block, "stone_slab");
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            assert_string_equal(get_block_name(world, int3_add(block, get_face_normal(face))),
                                torches[face]);
        uint64_t before = get_checksum(world, test_box);
        set_cell(world, block, "air");
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            assert_string_equal(
                get_block_name(world, int3_add(block, get_face_normal(face))),
                face == KARST_FACE_BOTTOM ? "torch" : "air"); // that torch was never supported
        uint64_t after = get_checksum(world, test_box);
        assert_true(undo_edit(world) && get_checksum(world, test_box) == before);
        assert_true(redo_edit(world) && get_checksum(world, test_box) == after);
        fill_box(world, test_box, "air");
    }
    close_world(world);
}

static void test_stack_is_removed_only_where_unsupported(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    set_cell(world, (int3){0, -3, 0}, "sand");
    fill_box(world, (karst_box){{0, -2, 0}, {0, 40, 0}}, "reeds");
    set_cell(world, (int3){0, -3, 0}, "air");
    assert_block_name(world, 0, 40, 0, "air");
    assert_true(undo_edit(world));

    karst_clip *clip;
    set_cell(world, (int3){5, 0, 0}, "brick");
    assert_ok(karst_copy(world, (karst_box){{5, -1, 0}, {5, 0, 0}}, &clip, &error));
    assert_ok(karst_paste(world, &(karst_paste_desc){.clip = clip, .at = {0, -1, 0}}, &error));
    karst_clip_free(clip);
    assert_block_name(world, 0, -1, 0, "air");
    assert_block_name(world, 0, 0, 0, "brick");
    assert_block_name(world, 0, 40, 0, "reeds");
    close_world(world);
}

static void remove_ground(karst_world *world, int method) {
    const karst_box pit = {{-4, -6, -4}, {4, -1, 4}};
    karst_brush brush = {.mode = KARST_BRUSH_REMOVE, .at = {0, -2, 0}, .radius = 4};
    karst_clip *air;
    switch (method) {
    case 0:
        sculpt_brush(world, brush);
        break;
    case 1:
        brush.mode = KARST_BRUSH_FLATTEN;
        brush.radius = 7;
        karst_stroke_begin(world);
        for (int op_index = 0; op_index < 3; op_index++)
            sculpt_brush(world, brush);
        assert_ok(karst_stroke_end(world, &error));
        break;
    case 2:
        assert_ok(karst_clear(world, pit, &error));
        break;
    default:
        assert_ok(karst_copy(world, (karst_box){{0, 40, 0}, {8, 45, 8}}, &air, &error));
        assert_ok(karst_paste(world, &(karst_paste_desc){.clip = air, .at = pit.low}, &error));
        karst_clip_free(air);
    }
}

static void test_plants_are_removed_where_ground_is_removed_or_raised(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    sculpt_brush(world, (karst_brush){.shape = KARST_BRUSH_BOX, .at = {0, -11, 0}, .radius = 11});
    const karst_box plant_box = {{-9, 0, -9}, {9, 0, 9}};
    fill_box(world, plant_box, "poppy");
    set_cell(world, (int3){1, -1, 1}, "stone");
    uint64_t before = get_checksum(world, test_box);
    for (int method = 0; method < 4; method++) {
        remove_ground(world, method);
        FOR_BOX (cell, plant_box) {
            karst_contents below = get_contents(world, (int3){cell.x, -1, cell.z});
            assert_string_equal(get_block_name(world, cell),
                                below.buried || below.block ? "poppy" : "air");
        }
        assert_block_name(world, 0, 0, 0, "air");
        assert_true(undo_edit(world) && get_checksum(world, test_box) == before);
    }
    set_cell(world, (int3){1, -1, 1}, "air"); // the ground is still there
    assert_block_name(world, 1, 0, 1, "poppy");

    set_cell(world, (int3){1, 0, 0}, "torch");
    sculpt_brush(world, (karst_brush){.radius = 4});
    assert_block_name(world, 0, 0, 0, "air");
    assert_block_name(world, 1, 0, 0, "torch");
    assert_block_name(world, 8, 0, 8, "poppy");
    close_world(world);
}

static void test_floating_torch_survives_clearing_chunk_below(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    set_cell(world, (int3){9, 31, 9}, "stone");
    set_cell(world, (int3){9, 32, 9}, "torch");
    set_cell(world, (int3){5, 32, 5}, "torch");
    fill_box(world, (karst_box){{0, 0, 0}, {31, 31, 31}}, "air");
    assert_block_name(world, 9, 32, 9, "air");
    assert_block_name(world, 5, 32, 5, "torch");
    close_world(world);
}

static void test_unsupported_torch_is_removed_in_non_resident_chunk(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    set_cell(world, (int3){-1, 5, 5}, "stone");
    set_cell(world, (int3){0, 5, 5}, "torch[facing=east]");
    close_world(world);
    world = open_test_world(*state, nullptr, KARST_NO_WORKERS);
    set_cell(world, (int3){-1, 5, 5}, "air");
    close_world(world);
    world = open_test_world(*state, nullptr, KARST_NO_WORKERS);
    assert_block_name(world, 0, 5, 5, "air");
    assert_true(undo_edit(world));
    assert_block_name(world, 0, 5, 5, "torch[facing=east]");
    close_world(world);
}

static void test_paste_keeps_unsupported_blocks_of_clip(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    static const char *const names[] = {"poppy", "torch", "ladder", "door[half=top]"};
    for (int x = 0; x < (int)COUNT_OF(names); x++)
        set_cell(world, (int3){x, 20, 0}, names[x]);
    karst_clip *clip;
    assert_ok(karst_copy(world, (karst_box){{0, 19, -1}, {3, 20, 1}}, &clip, &error));
    fill_box(world, test_box, "stone");
    assert_ok(karst_paste(world, &(karst_paste_desc){.clip = clip, .at = {0, -1, -1}}, &error));
    karst_clip_free(clip);
    for (int x = 0; x < (int)COUNT_OF(names); x++)
        assert_block_name(world, x, 0, 0, names[x]);
    close_world(world);
}

static void test_edits_remove_both_door_halves(void **state) {
    static const char *const door_halves[] = {"door", "door[half=top]"};
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int floor = -1; floor <= 0; floor++)
        for (int hit = 0; hit < 2; hit++) {
            const int3 cell = {0, floor + hit, 0}, other = {0, floor + !hit, 0};
            set_cell(world, cell, door_halves[hit]);
            set_cell(world, other, door_halves[!hit]);
            uint64_t intact_checksum = get_checksum(world, test_box);
            const char *const replacements[] = {"air", "brick", "fence", door_halves[!hit]};
            for (size_t index = 0; index < COUNT_OF(replacements); index++) {
                set_cell(world, cell, replacements[index]);
                assert_string_equal(get_block_name(world, cell), replacements[index]);
                assert_string_equal(get_block_name(world, other), "air");
                assert_true(undo_edit(world) && get_checksum(world, test_box) == intact_checksum);
            }
            set_cell(world, cell, hit ? "door[half=top,open=true]" : "door[open=true]");
            assert_string_equal(get_block_name(world, other),
                                hit ? "door" : "door[half=top,open=true]");
            fill_box(world, (karst_box){{0, -32 * !hit, 0}, {31, 31 - 32 * !hit, 31}}, "air");
            assert_true(floor == 0 || get_contents(world, other).block == KARST_AIR);
            fill_box(world, test_box, "air");
        }
    for (int y = 0; y < 4; y++) // two stacked doors
        set_cell(world, (int3){0, y, 0}, door_halves[y % 2]);
    set_cell(world, (int3){0, 2, 0}, "air");
    assert_block_name(world, 0, 3, 0, "air");
    assert_block_name(world, 0, 1, 0, door_halves[1]);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_attached_blocks_are_removed_with_support_in_one_step),
        temp_dir_test(test_stack_is_removed_only_where_unsupported),
        temp_dir_test(test_plants_are_removed_where_ground_is_removed_or_raised),
        temp_dir_test(test_floating_torch_survives_clearing_chunk_below),
        temp_dir_test(test_unsupported_torch_is_removed_in_non_resident_chunk),
        temp_dir_test(test_paste_keeps_unsupported_blocks_of_clip),
        temp_dir_test(test_edits_remove_both_door_halves),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

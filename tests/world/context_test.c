// Edit contexts: each author has their own history, stroke and accountant.
#include "support/world_file.h"

static const karst_box row = {{30, 5, 0}, {33, 5, 0}};

static karst_context *open_context(karst_world *world, const char *author) {
    karst_context *context;
    assert_ok(karst_context_open(&context, world, author, &error));
    return context;
}

static void assert_row_is(karst_world *world, const char *first, const char *others) {
    FOR_BOX (cell, row)
        assert_string_equal(get_block_name(world, cell), cell.x == row.low.x ? first : others);
}

static void test_undo_keeps_later_work_of_another_author(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    karst_context *first = open_context(world, "first"), *second = open_context(world, "second");
    assert_null(karst_world_set_context(world, first));
    fill_box(world, row, "brick");
    assert_ptr_equal(karst_world_set_context(world, second), first);
    set_cell(world, row.low, "glass");
    close_world(world);

    world = open_existing_world(*state, "test.karst");
    assert_false(undo_edit(world));
    second = open_context(world, "second");
    first = open_context(world, "first");
    karst_world_set_context(world, first);
    assert_true(undo_edit(world));
    assert_row_is(world, "glass", "air");
    assert_false(undo_edit(world));
    assert_true(redo_edit(world));
    assert_row_is(world, "glass", "brick");
    karst_world_set_context(world, second);
    assert_true(undo_edit(world));
    assert_row_is(world, "brick", "brick");
    close_world(world);
    assert_int_equal(check_world(*state, "test.karst", false).faults, 0);
}

static void test_undo_keeps_ground_of_another_author(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    sculpt_brush(world, (karst_brush){.radius = 8, .material = 1});
    karst_context *other = open_context(world, "other");
    karst_world_set_context(world, other);
    sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_PAINT, .radius = 3, .material = 2});
    karst_context_close(other);
    assert_true(undo_edit(world));
    assert_int_equal(get_contents(world, (int3){0}).material, 2);
    assert_false(get_contents(world, (int3){6, 0, 0}).buried);
    close_world(world);
}

static void test_undo_puts_no_water_into_cube_of_another_author(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_cell(world, row.low, "water");
    set_cell(world, row.low, "air");
    karst_context *other = open_context(world, "other");
    karst_world_set_context(world, other);
    set_cell(world, row.low, "brick");
    karst_context_close(other);
    assert_true(undo_edit(world));
    assert_int_equal(get_contents(world, row.low).water, 0);
    close_world(world);
}

static void test_undo_keeps_water_source_of_another_author(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_cell(world, (int3){0}, "water");
    assert_ok(karst_flow(world, 1, &error));
    set_cell(world, (int3){2, 0, 0}, "air");
    karst_context *other = open_context(world, "other");
    karst_world_set_context(world, other);
    set_cell(world, (int3){2, 0, 0}, "water");
    karst_context_close(other);
    assert_true(undo_edit(world));
    assert_int_equal(get_contents(world, (int3){2, 0, 0}).water, KARST_WATER_SOURCE);
    close_world(world);
}

static void test_interleaved_strokes_stay_separate(void **state) {
    karst_world *world = open_test_world(*state, "void", 2);
    karst_context *contexts[] = {nullptr, open_context(world, "other")};
    for (int index = 0; index < 2; index++) {
        karst_world_set_context(world, contexts[index]);
        karst_stroke_begin(world);
    }
    for (int op_index = 0; op_index < 6; op_index++) {
        karst_world_set_context(world, contexts[op_index % 2]);
        sculpt_brush(world,
                     (karst_brush){.at = {40.0 * op_index, 0, 0}, .radius = 9, .background = true});
    }
    assert_ok(karst_stroke_end(world, &error));
    karst_world_set_context(world, nullptr);
    assert_true(undo_edit(world));
    assert_false(undo_edit(world));
    for (int op_index = 0; op_index < 6; op_index++)
        assert_int_equal(get_contents(world, (int3){40 * op_index, 0, 0}).buried, op_index % 2);
    karst_world_set_context(world, contexts[1]);
    assert_true(undo_edit(world));
    assert_false(get_contents(world, (int3){200, 0, 0}).buried);
    close_world(world);
}

static bool veto_edit(void *, const karst_block_change *, size_t, karst_error *error) {
    *error = (karst_error){KARST_ERROR_LIMIT, "none left"};
    return false;
}

static void test_accountant_belongs_to_its_context(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    karst_world_set_context(world, open_context(world, "other"));
    karst_world_set_accountant(world, (karst_accountant){veto_edit, .counts_new_edits = true});
    assert_fails(karst_fill(world, row, find_block(world, "brick"), &error), "none left");
    karst_world_set_context(world, nullptr);
    fill_box(world, row, "brick");
    close_world(world);
}

static void test_author_opens_once_and_reopens_with_history(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    karst_context *context = open_context(world, "other"), *duplicate;
    assert_fails(karst_context_open(&duplicate, world, "other", &error), "already");
    assert_fails(karst_context_open(&duplicate, world, "", &error), "1 to 120 bytes");
    for (int saves = 0; saves <= 1; saves++) {
        karst_world_set_context(world, context);
        karst_stroke_begin(world);
        fill_box(world, row, "brick");
        karst_context_close(context);
        assert_false(undo_edit(world));
        if (saves)
            assert_ok(karst_world_save(world, &error));
        karst_world_set_context(world, context = open_context(world, "other"));
        assert_true(undo_edit(world));
        assert_row_is(world, "air", "air");
    }
    close_world(world);
}

static void test_stroke_that_cancels_out_keeps_redo_steps(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    fill_box(world, row, "brick");
    assert_true(undo_edit(world));
    karst_stroke_begin(world);
    fill_box(world, row, "glass");
    assert_ok(karst_world_save(world, &error));
    fill_box(world, row, "air");
    assert_ok(karst_stroke_end(world, &error));
    assert_false(undo_edit(world));
    assert_true(redo_edit(world));
    assert_row_is(world, "brick", "brick");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_undo_keeps_later_work_of_another_author),
        temp_dir_test(test_undo_keeps_ground_of_another_author),
        temp_dir_test(test_undo_puts_no_water_into_cube_of_another_author),
        temp_dir_test(test_undo_keeps_water_source_of_another_author),
        temp_dir_test(test_interleaved_strokes_stay_separate),
        temp_dir_test(test_accountant_belongs_to_its_context),
        temp_dir_test(test_author_opens_once_and_reopens_with_history),
        temp_dir_test(test_stroke_that_cancels_out_keeps_redo_steps),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

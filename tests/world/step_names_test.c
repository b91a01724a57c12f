// Tests the names of undo steps, and the list of steps.
#include "support/world_file.h"
#include "world/world.h"

#include <stdio.h>

static void set_name(karst_world *world, const char *name) {
    assert_ok(karst_history_set_name(world, name, &error));
}

// `expected` has each name followed by '+' if the step is done, and otherwise by '-'.
static void assert_history_equals(karst_world *world, const char *expected) {
    const karst_history_info history = karst_history_describe(world);
    char actual[256] = "";
    for (size_t index = 0, length = 0; index < history.step_count; index++) {
        karst_step_info step;
        assert_ok(karst_history_get_step(world, index, &step, &error));
        length += (size_t)snprintf(actual + length, sizeof actual - length, "%s%c", step.name,
                                   index < history.done_count ? '+' : '-');
    }
    assert_string_equal(actual, expected);
}

static size_t count_stored_names(karst_world *world) {
    assert_ok(karst_world_save(world, &error));
    buffer keys = {};
    assert_ok(store_list(world->storage.store, UNDO_PREFIX, &keys, &error));
    size_t count = 0;
    FOR_KEYS (key, keys)
        count += key_is_step_label(key);
    buffer_free(&keys);
    return count;
}

static karst_world *reopen_world(temp_dir *directory, karst_world *world) {
    close_world(world);
    return open_existing_world(directory, "test.karst");
}

static void test_names_follow_their_steps_across_reopening(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_cell(world, (int3){0, 1, 0}, "stone");
    set_name(world, "Mur é");
    set_cell(world, (int3){0, 2, 0}, "#102030");
    set_name(world, "No change");
    set_cell(world, (int3){0, 3, 0}, "air");
    world = reopen_world(*state, world);
    set_name(world, "Unused");
    assert_true(undo_edit(world) && undo_edit(world)); // before any name has been listed
    world = reopen_world(*state, world);
    size_t freed_count;
    assert_ok(karst_block_reclaim(world, &freed_count, &error));
    assert_true(freed_count > 0);
    assert_history_equals(world, "+Mur é-No change-");
    assert_true(redo_edit(world));
    assert_int_equal(count_stored_names(world), 2);
    close_world(world);
    assert_int_equal(check_world(*state, "test.karst", false).faults, 0);

    world = open_existing_world(*state, "test.karst");
    assert_history_equals(world, "+Mur é+No change-");
    assert_true(undo_edit(world));
    set_cell(world, (int3){0, 4, 0}, "stone");
    assert_history_equals(world, "++");
    assert_int_equal(count_stored_names(world), 0);
    close_world(world);
}

static void test_open_group_keeps_its_name_after_a_crash(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_name(world, "First");
    karst_stroke_begin(world);
    set_cell(world, (int3){0, 1, 0}, "stone");
    set_name(world, "Second");
    set_cell(world, (int3){0, 2, 0}, "stone");
    assert_ok(karst_world_save(world, &error));
    copy_world_with_wal(*state, "test.karst", "crashed.karst");
    close_world(world);
    world = open_existing_world(*state, "crashed.karst");
    assert_history_equals(world, "First+");
    close_world(world);
}

static void test_background_stroke_keeps_the_name_of_its_submission(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    get_checksum(world, (karst_box){{-40, -40, -40}, {40, 40, 40}});
    set_name(world, "Add");
    karst_stroke_begin(world);
    sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_ADD, .radius = 12, .background = true});
    assert_ok(karst_stroke_end(world, &error));
    assert_true(karst_world_describe(world).dabs_ahead > 0);
    set_name(world, "Place");
    set_cell(world, (int3){0, 20, 0}, "stone");
    assert_history_equals(world, "Add+Place+");
    close_world(world);
}

static void test_damaged_name_does_not_block_undo(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_name(world, "Tower");
    set_cell(world, (int3){0, 1, 0}, "stone");
    close_world(world);
    run_sql(*state, "test.karst", "DELETE FROM entries WHERE key = 'undo/0/0/name'");
    check_world(*state, "test.karst", true);
    world = open_existing_world(*state, "test.karst");
    assert_true(undo_edit(world));
    assert_history_equals(world, "-");
    close_world(world);
}

static void test_invalid_arguments_are_rejected(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    char name[KARST_MAX_STEP_NAME + 2] = {};
    set_name(world, memset(name, 'a', KARST_MAX_STEP_NAME));
    name[KARST_MAX_STEP_NAME] = 'a';
    assert_fails(karst_history_set_name(world, name, &error), "at most 63 bytes");
    assert_fails(karst_history_set_name(world, "\xff", &error), "UTF-8");
    assert_int_equal(strlen(karst_history_get_name(world)), KARST_MAX_STEP_NAME);
    assert_fails(karst_history_get_step(world, 0, &(karst_step_info){}, &error), "step 0");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_names_follow_their_steps_across_reopening),
        temp_dir_test(test_open_group_keeps_its_name_after_a_crash),
        temp_dir_test(test_background_stroke_keeps_the_name_of_its_submission),
        temp_dir_test(test_damaged_name_does_not_block_undo),
        temp_dir_test(test_invalid_arguments_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

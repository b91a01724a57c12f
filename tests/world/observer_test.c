// Listeners and validators see each change's author, positions and values.
#include "support/world_file.h"

#include <stdio.h>

typedef struct observer {
    karst_world *world;
    karst_context *closed_context; // the listener closes it
    bool removes_itself;
    int change_count, cell_count;
    char author[16];
    karst_cell_change last_cell;
} observer;

static bool record_cell(void *context, const karst_cell_change *cell) {
    observer *observer = context;
    observer->cell_count++;
    observer->last_cell = *cell;
    return true;
}

static void record_change(void *context, const karst_change *change) {
    observer *observer = context;
    observer->change_count++;
    snprintf(observer->author, sizeof observer->author, "%s", change->author ?: "(none)");
    assert_ok(karst_change_list_cells(change, record_cell, observer, &error));
    if (observer->removes_itself)
        karst_world_remove_listener(observer->world, (karst_listener){record_change, observer});
    karst_context_close(observer->closed_context);
    observer->closed_context = nullptr;
}

static void add_observer(observer *observer) {
    assert_ok(karst_world_add_listener(observer->world, (karst_listener){record_change, observer},
                                       &error));
}

static karst_context *select_new_context(karst_world *world, const char *author) {
    karst_context *context;
    assert_ok(karst_context_open(&context, world, author, &error));
    karst_world_set_context(world, context);
    return context;
}

static void test_listeners_receive_author_and_old_values(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    observer first = {world, .removes_itself = true}, second = {world};
    add_observer(&first);
    add_observer(&second);
    fill_box(world, (karst_box){{30, 5, 0}, {33, 5, 0}}, "brick");
    assert_int_equal(first.change_count, 1);
    assert_int_equal(second.change_count, 2);
    assert_int_equal(second.cell_count, 4);
    assert_string_equal(second.author, "");

    select_new_context(world, "builder");
    set_cell(world, (int3){33, 5, 0}, "glass");
    assert_string_equal(second.author, "builder");
    assert_true(int3_equal(second.last_cell.cell, (int3){33, 5, 0}));
    assert_int_equal(second.last_cell.before.block, find_block(world, "brick"));
    assert_int_equal(second.last_cell.after.block, find_block(world, "glass"));
    sculpt_brush(world, (karst_brush){.at = {-8, -8, -8}, .radius = 2});
    assert_true(second.last_cell.distance_after < second.last_cell.distance_before);
    assert_int_equal(first.change_count, 1);
    close_world(world);
}

static void test_simulation_makes_no_undo_steps(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    observer observer = {world};
    add_observer(&observer);
    set_cell(world, (int3){0}, "brick");
    karst_context *simulation = select_new_context(world, nullptr);
    karst_stroke_begin(world);
    set_cell(world, (int3){1, 0, 0}, "glass");
    assert_string_equal(observer.author, "(none)");
    assert_false(undo_edit(world));
    karst_context_close(simulation);
    close_world(world);

    world = open_existing_world(*state, "test.karst");
    assert_true(undo_edit(world));
    assert_string_equal(get_block_name(world, (int3){0}), "air");
    assert_string_equal(get_block_name(world, (int3){1, 0, 0}), "glass");
    close_world(world);
}

static void test_listener_may_close_the_editing_context(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    observer observer = {world, select_new_context(world, "builder")};
    add_observer(&observer);
    karst_stroke_begin(world);
    fill_box(world, (karst_box){{30, 5, 0}, {33, 5, 0}}, "brick");
    assert_null(karst_world_set_context(world, nullptr));
    select_new_context(world, "builder");
    assert_true(undo_edit(world));
    assert_string_equal(get_block_name(world, (int3){33, 5, 0}), "air");
    close_world(world);
}

static bool protect_above_31(void *, const karst_change *change, karst_error *refusal) {
    *refusal = (karst_error){KARST_ERROR_LIMIT, "protected"};
    return change->box.high.y <= 31;
}

static void assert_validator_vetoes(temp_dir *directory, size_t budget) {
    karst_world *world;
    const karst_world_desc desc = {.path = temp_dir_get_path(directory, "test.karst"),
                                   .terrain = "void",
                                   .memory_budget = budget};
    assert_ok(karst_world_open(&world, &desc, &error));
    const karst_box column = {{0, -40, 0}, {0, 40, 0}};
    set_cell(world, (int3){0, 31, 0}, "brick");
    select_new_context(world, "guest");
    set_cell(world, (int3){0, 32, 0}, "torch");
    karst_world_set_validator(world, (karst_validator){protect_above_31});
    const uint64_t sum = get_checksum(world, column);
    assert_fails(karst_fill(world, column, find_block(world, "glass"), &error), "protected");
    // The torch would lose its support.
    assert_fails(karst_set(world, (int3){0, 31, 0}, KARST_AIR, &error), "protected");
    assert_fails(karst_undo(world, nullptr, &error), "protected");
    assert_int_equal(get_checksum(world, column), sum);
    set_cell(world, (int3){0}, "glass");
    karst_world_set_context(world, nullptr);
    fill_box(world, column, "glass");
    close_world(world);
}

static void test_validator_vetoes_by_position(void **state) { assert_validator_vetoes(*state, 0); }
static void test_validator_vetoes_streamed_edit(void **state) {
    assert_validator_vetoes(*state, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_listeners_receive_author_and_old_values),
        temp_dir_test(test_simulation_makes_no_undo_steps),
        temp_dir_test(test_listener_may_close_the_editing_context),
        temp_dir_test(test_validator_vetoes_by_position),
        temp_dir_test(test_validator_vetoes_streamed_edit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// The build tool with shaped blocks: the preview, the outline, item counts and props.
#include "client/build_tool.h"
#include "client/outline.h"
#include "client_fixture.h"

static void set_named_block(client *client, int x, int y, int z, const char *name) {
    assert_ok(
        karst_set(client->world, (karst_cell){x, y, z}, find_block(client->world, name), &error));
}

static void test_preview_matches_the_placed_cells(void **state) {
    client *client = open_client(*state, "flat");
    static const struct {
        const char *name;
        size_t cell_count;
    } items[] = {{"bed", 2}, {"door", 2}, {"stone_stairs", 1}, {"chair", 1}};
    for (int index = 0; index < (int)COUNT_OF(items); index++) {
        set_item_count(client, items[index].name, 1);
        select_item(client, items[index].name);
        look_at(client, 3.5, 0, 0.5);
        client_update_target(client);
        karst_block_plan plan;
        assert_true(build_tool_plan_preview(client, &plan));
        assert_int_equal(plan.own_count, items[index].cell_count);
        client_tap_action(client, ACTION_PLACE);
        for (size_t part = 0; part < plan.own_count; part++)
            assert_int_equal(get_contents(client->world, plan.cells[part].cell).block,
                             plan.cells[part].block);
        assert_int_equal(get_item_count(client, items[index].name), 0);

        select_item(client, "stone");
        const karst_cell last = plan.cells[plan.own_count - 1].cell;
        click_at(client, ACTION_PICK, last.x + 0.5, last.y + 0.4, last.z + 0.5);
        assert_string_equal(player_get_selected_name(client->player), items[index].name);
        client_tap_action(client, ACTION_BREAK);
        assert_int_equal(get_item_count(client, items[index].name), 1);
    }
    close_client(client);
}

static void test_no_preview_when_a_click_would_not_place(void **state) {
    client *client = open_client(*state, "flat");
    karst_block_plan plan;
    select_item(client, "stone_slab");
    look_at(client, 0.5, 0, 0.4); // inside the player
    client_update_target(client);
    assert_false(build_tool_plan_preview(client, &plan));
    set_named_block(client, 0, 0, -3, "door");
    look_at(client, 0.5, 1, -2.1);
    client_update_target(client);
    assert_false(build_tool_plan_preview(client, &plan));
    client_press_action(client, ACTION_CROUCH);
    assert_true(build_tool_plan_preview(client, &plan));
    close_client(client);
}

static void test_double_slab_is_two_items(void **state) {
    client *client = open_client(*state, "flat");
    set_item_count(client, "brick_slab", 2);
    select_item(client, "brick_slab");
    click_at(client, ACTION_PLACE, 0.5, 0, -2.5);
    click_at(client, ACTION_PLACE, 0.5, 0.5, -2.5);
    assert_block(client, 0, 0, -3, "brick_slab[half=both]");
    assert_int_equal(get_item_count(client, "brick_slab"), 0);
    client_tap_action(client, ACTION_BREAK);
    assert_int_equal(get_item_count(client, "brick_slab"), 2);
    close_client(client);
}

static double measure_distance(karst_point a, karst_point b) {
    return point_length(point_subtract(a, b));
}

// Returns the total length of the outline of `name`, counting coincident edges once.
static double measure_outline(client *client, const char *name) {
    set_named_block(client, 0, 0, -3, name);
    look_at(client, 0.5, 0.25, -2.1);
    client_update_target(client);
    outline outline;
    outline_build(&outline, client->world, &client->target);
    double length = 0;
    for (size_t index = 0; index < outline.edge_count; index++) {
        const karst_bounds edge = outline.edges[index];
        size_t first = 0;
        while (measure_distance(outline.edges[first].low, edge.low) > 0 ||
               measure_distance(outline.edges[first].high, edge.high) > 0)
            first++;
        length += first == index ? measure_distance(edge.low, edge.high) : 0;
    }
    return length;
}

static void test_outline_follows_the_selection_boxes(void **state) {
    client *client = open_client(*state, "flat");
    assert_float_equal(measure_outline(client, "stone"), 12, 1e-6);
    assert_float_equal(measure_outline(client, "stone_slab"), 10, 1e-6);
    assert_float_equal(measure_outline(client, "stone_stairs"), 14, 1e-6);
    assert_float_equal(measure_outline(client, "door"), 4 * (1 + 2 + 3.0 / 16), 1e-6);
    close_client(client);
}

// Returns the greatest x of the selection boxes in the cell 4, `y`, 0, or 0 if it has none.
static double get_selection_east(client *client, int y) {
    karst_bounds boxes[8];
    size_t count;
    assert_ok(karst_get_selection(client->world, (karst_cell){4, y, 0}, boxes, 8, &count, &error));
    assert_in_range(count, 0, 8);
    double east = 0;
    for (size_t index = 0; index < count; index++)
        east = fmax(east, boxes[index].high.x);
    return east;
}

static void test_selection_includes_connections(void **state) {
    client *client = open_client(*state, "flat");
    set_named_block(client, 4, 0, 0, "fence");
    assert_float_equal(get_selection_east(client, 0), 4.625, 1e-6);
    set_named_block(client, 5, 0, 0, "fence");
    assert_float_equal(get_selection_east(client, 0), 5, 1e-6);
    assert_float_equal(get_selection_east(client, 1), 0, 1e-6);
    close_client(client);
}

// Exports a row of `length` voxels, and makes a prop of it. Returns the selected item's name.
static const char *define_row_prop(client *client, temp_dir *directory, const char *file_name,
                                   int length) {
    const karst_export_desc row = {temp_dir_get_path(directory, file_name),
                                   .box = {{1, -1, 0}, {length, -1, 0}}};
    assert_ok(karst_export(client->world, &row, &error));
    assert_ok(client_define_prop(client, row.path, &error));
    return player_get_selected_name(client->player);
}

static void test_prop_is_named_after_its_file_and_saved(void **state) {
    client *client = open_client(*state, "flat");
    assert_string_equal(define_row_prop(client, *state, "Old Bench (1).vox", 2), "old_bench_1");
    assert_string_equal(define_row_prop(client, *state, "лавка.vox", 2), "prop");
    assert_string_equal(define_row_prop(client, *state, "air.vox", 2), "air_2");
    assert_string_equal(define_row_prop(client, *state, "stone.vox", 2), "stone_2");
    assert_string_equal(define_row_prop(client, *state, "stone.vox", 3), "stone_3");
    assert_string_equal(define_row_prop(client, *state, "stone.vox", 2), "stone_2");
    click_at(client, ACTION_PLACE, 3.5, 0, 0.5);
    close_client(client);

    client = open_client(*state, "flat");
    assert_block(client, 3, 0, 0, "stone_2[facing=east]");
    assert_string_equal(player_get_selected_name(client->player), "stone_2");
    assert_int_equal(get_item_count(client, "stone_2"), 63);
    close_client(client);
}

static void test_invalid_prop_file_changes_nothing(void **state) {
    client *client = open_client(*state, "flat");
    temp_dir *directory = *state;
    const size_t block_count = karst_block_count(client->world);
    assert_fails(
        client_define_prop(client, temp_dir_write_text(directory, "stone.vox", "text"), &error),
        "stone.vox: not a .vox file");
    assert_fails(
        client_define_prop(client, temp_dir_write_text(directory, "empty.vox", ""), &error),
        "empty.vox: not a .vox file");
    assert_fails(
        client_define_prop(client, temp_dir_write_text(directory, "cut.vox", "VOX 1"), &error),
        "cut.vox: ");
    assert_fails(client_define_prop(client, temp_dir_get_path(directory, "absent.vox"), &error),
                 "absent.vox: No such file");
    assert_fails(client_define_prop(client, directory->path, &error), "not a regular file");
    assert_int_equal(karst_block_count(client->world), block_count);
    assert_string_equal(player_get_selected_name(client->player), "stone");
    close_client(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_preview_matches_the_placed_cells),
        temp_dir_test(test_no_preview_when_a_click_would_not_place),
        temp_dir_test(test_double_slab_is_two_items),
        temp_dir_test(test_outline_follows_the_selection_boxes),
        temp_dir_test(test_selection_includes_connections),
        temp_dir_test(test_prop_is_named_after_its_file_and_saved),
        temp_dir_test(test_invalid_prop_file_changes_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

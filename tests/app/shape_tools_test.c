// The shape tools, patterns and symmetry, driven by actions on flat blocks, whose top is y = 0.
#include "client/blend_options.h"
#include "client_fixture.h"

static client *open_flying_client(void **state) {
    client *client = open_client(*state, "flat");
    client_tap_action(client, ACTION_FLY);
    controller_teleport_player(client, (karst_point){0.5, 14, 12.5});
    return client;
}

static void aim_at(client *client, double x, double y, double z) {
    look_at(client, x, y, z);
    client_advance_frame(client, FRAME_SECONDS);
}

// Presses on the ground in one column, and aims at another with the button held.
static void begin_drag(client *client, const tool *tool, int x0, int z0, int x1, int z1) {
    assert_true(client_choose_tool(client, tool));
    look_at(client, x0 + 0.5, 0, z0 + 0.5);
    client_press_action(client, ACTION_PLACE);
    aim_at(client, x1 + 0.5, 0, z1 + 0.5);
}

static void assert_caption(const client *client, bool is_warning, const char *expected) {
    assert_true(client->preview.is_visible);
    if (!strstr(client->preview.caption, expected))
        fail_msg("expected '%s' in '%s'", expected, client->preview.caption);
    assert_int_equal(client->preview.is_warning, is_warning);
}

static void test_dragged_wall_matches_its_preview_and_is_charged(void **state) {
    client *client = open_flying_client(state);
    select_item(client, "brick");
    begin_drag(client, &tool_wall, -3, 0, 2, 5);
    client_scroll_wheel(client, -1);
    aim_at(client, 2.5, 0, 5.5);
    assert_caption(client, false, "6 × 6, 3 high · 18 blocks");
    assert_int_equal(client->preview.block_count, 18);
    assert_block(client, -3, 0, 0, "air");
    client_release_action(client, ACTION_PLACE);
    for (size_t index = 0; index < 18; index++)
        assert_string_equal(get_block_name(client->world, client->preview.blocks[index].low),
                            "brick");
    assert_int_equal(get_item_count(client, "brick"), 256 - 18);
    client_tap_action(client, ACTION_UNDO);
    assert_block(client, 2, 2, 5, "air");
    assert_int_equal(get_item_count(client, "brick"), 256);
    close_client(client);
}

static void test_short_inventory_is_shown_and_keeps_the_points(void **state) {
    client *client = open_flying_client(state);
    select_item(client, "glass");
    begin_drag(client, &tool_floor, -5, -5, 4, 4);
    assert_caption(client, true, "Glass: that takes 36 more than you have");
    client_release_action(client, ACTION_PLACE);
    assert_true(pop_rejection(client, "Glass: that takes 36 more than you have"));
    assert_block(client, 0, 0, 0, "air");
    click_at(client, ACTION_PLACE, 0.5, 0, 0.5);
    assert_int_equal(get_item_count(client, "glass"), 64 - 36);
    close_client(client);
}

static void test_cancel_builds_nothing(void **state) {
    client *client = open_flying_client(state);
    begin_drag(client, &tool_line, 0, 0, 5, 0);
    client_tap_action(client, ACTION_BREAK);
    client_release_action(client, ACTION_PLACE);
    assert_ptr_equal(client->tool, &tool_line);
    assert_false(undo_edit(client->world));
    close_client(client);
}

static void test_snapped_line_rises_and_orients_its_logs(void **state) {
    client *client = open_flying_client(state);
    select_item(client, "log");
    begin_drag(client, &tool_line, 0, 0, 5, 1);
    client_tap_action(client, ACTION_ROTATE);
    client_release_action(client, ACTION_PLACE);
    assert_block(client, 4, 0, 0, "log[axis=x]");
    begin_drag(client, &tool_line, -6, 0, -6, 0);
    aim_at(client, -5.5, 5, 0.5);
    client_release_action(client, ACTION_PLACE);
    assert_block(client, -6, 5, 0, "log");
    assert_block(client, -6, 6, 0, "air");
    close_client(client);
}

static void test_storeys_and_roof_stack_on_the_last_shape(void **state) {
    client *client = open_flying_client(state);
    client_tap_action(client, ACTION_CREATIVE);
    select_item(client, "brick");
    begin_drag(client, &tool_walls, -4, -3, 4, 3);
    client_release_action(client, ACTION_PLACE);
    assert_block(client, 0, 0, 0, "brick");
    assert_block(client, 4, 4, 3, "brick");
    select_item(client, "plaster");
    client_tap_action(client, ACTION_CONFIRM);
    client_tap_action(client, ACTION_CONFIRM);
    assert_block(client, 0, 5, 0, "plaster");
    assert_block(client, 0, 6, 0, "air");

    select_item(client, "roof_tiles");
    client_choose_tool(client, &tool_gabled_roof);
    client_tap_action(client, ACTION_CONFIRM);
    aim_at(client, 0, 0, 0);
    assert_caption(client, false, "11 × 9, 5 high");
    client_tap_action(client, ACTION_CONFIRM);
    assert_block(client, 0, 10, 3, "roof_slope");
    assert_block(client, 4, 11, 0, "plaster");
    assert_block(client, 5, 13, 0, "roof_slab");
    close_client(client);
}

static void test_inset_walls_erase_and_glaze_a_window(void **state) {
    client *client = open_client(*state, "flat");
    controller_teleport_player(client, (karst_point){0.5, 0, 6.5});
    fill_box(client->world, (karst_box){{-4, 0, 0}, {4, 4, 0}}, "brick");
    client_choose_tool(client, &tool_wall);
    click_at(client, ACTION_BREAK, -2.5, 2.5, 1);
    aim_at(client, -1.5, 0.5, 1);
    assert_caption(client, false, "2 × 1, 3 high · 6 blocks");
    client_tap_action(client, ACTION_BREAK);
    assert_block(client, -2, 0, 0, "air");
    assert_int_equal(get_item_count(client, "brick"), 256 + 6);

    select_item(client, "glass_pane");
    client_press_action(client, ACTION_SPRINT);
    click_at(client, ACTION_PLACE, 1.5, 1.5, 1);
    client_release_action(client, ACTION_SPRINT);
    click_at(client, ACTION_PLACE, 2.5, 2.5, 1);
    assert_block(client, 2, 2, 0, "glass_pane");
    assert_int_equal(get_item_count(client, "glass_pane"), 64 - 4);
    close_client(client);
}

static void select_box(client *client, karst_box box) {
    client_set_mode(client, MODE_SELECT);
    client->selection = (select_tool){.has_box = true, .corners = {box.low, box.high}};
}

static void test_large_shape_on_selection_has_a_bounded_preview(void **state) {
    client *client = open_flying_client(state);
    client_tap_action(client, ACTION_CREATIVE);
    select_box(client, (karst_box){{-100, 0, -100}, {99, 79, 99}});
    client_choose_tool(client, &tool_dome);
    client_tap_action(client, ACTION_CONFIRM);
    aim_at(client, 0, 0, 0);
    assert_caption(client, false, "200 × 200, 80 high");
    assert_in_range(client->preview.block_count, 1000, MAX_PREVIEW_BLOCKS - 1);
    assert_true(client->preview.blocks->size > 1);
    close_client(client);
}

static void test_fill_and_replace_use_the_pattern(void **state) {
    client *client = open_flying_client(state);
    const karst_box box = {{-4, 0, -4}, {3, 0, 3}};
    for (int slot = 0; slot < 2; slot++) // stone and planks
        blend_add_slot(client, slot);
    select_box(client, box);
    client_choose_tool(client, &tool_fill);
    const int64_t stone_count = 256 - get_item_count(client, "stone");
    assert_in_range(stone_count, 16, 48);
    assert_int_equal(get_item_count(client, "planks"), 256 - (64 - stone_count));

    blend_remove_entry(client, 0);
    blend_add_slot(client, 2); // brick
    set_cell(client->world, (int3){0, 1, 0}, "stone");
    aim_at(client, 0.5, 2, 0.5);
    client_choose_tool(client, &tool_replace);
    assert_int_equal(get_item_count(client, "stone"), 256);
    assert_int_equal(get_item_count(client, "planks") + get_item_count(client, "brick"), 512 - 64);
    close_client(client);
}

static void test_symmetry_places_and_breaks_in_one_step(void **state) {
    client *client = open_client(*state, "flat");
    controller_teleport_player(client, (karst_point){0.5, 0, 3.5});
    select_item(client, "stone_stairs");
    aim_at(client, 0.5, 0, 0.5);
    client_tap_action(client, ACTION_MIRROR);
    aim_at(client, 4.5, 0, 2.5);
    assert_int_equal(client->preview.block_count, 2);
    assert_int_equal(client->preview.quad_count, 1);
    client_tap_action(client, ACTION_PLACE);
    assert_block(client, 4, 0, 2, "stone_stairs[facing=east]");
    assert_block(client, -4, 0, 2, "stone_stairs[facing=west]");
    assert_int_equal(get_item_count(client, "stone_stairs"), 62);
    click_at(client, ACTION_BREAK, -3.5, 0.2, 2.5);
    assert_block(client, 4, 0, 2, "air");
    client_tap_action(client, ACTION_UNDO);
    client_tap_action(client, ACTION_UNDO);
    assert_int_equal(get_item_count(client, "stone_stairs"), 64);
    assert_false(undo_edit(client->world));
    close_client(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_dragged_wall_matches_its_preview_and_is_charged),
        temp_dir_test(test_short_inventory_is_shown_and_keeps_the_points),
        temp_dir_test(test_cancel_builds_nothing),
        temp_dir_test(test_snapped_line_rises_and_orients_its_logs),
        temp_dir_test(test_storeys_and_roof_stack_on_the_last_shape),
        temp_dir_test(test_inset_walls_erase_and_glaze_a_window),
        temp_dir_test(test_large_shape_on_selection_has_a_bounded_preview),
        temp_dir_test(test_fill_and_replace_use_the_pattern),
        temp_dir_test(test_symmetry_places_and_breaks_in_one_step),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

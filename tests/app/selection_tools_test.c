// The tools that fit blocks and ground together, and those that move a selection, from the client.
#include "client_fixture.h"

#include "client/tools.h"

static const karst_box hut = {{-2, 0, -9}, {2, 3, -5}};

// A mound of turf on the flat terrain, which buries `hut`.
static client *open_mound_client(void **state) {
    client *client = open_client(*state, "flat");
    karst_brush mound = {.at = {0.5, 0, -9}, .radius = 7};
    assert_ok(karst_material_find(client->world, "turf", &mound.material, &error));
    sculpt_brush(client->world, mound);
    select_item(client, "planks");
    set_item_count(client, "planks", 1000);
    return client;
}

static void select_box(client *client, karst_box box) {
    client_set_mode(client, MODE_SELECT);
    client->selection.has_box = true;
    client->selection.corners[0] = box.low;
    client->selection.corners[1] = box.high;
}

static int count_buried(const client *client, karst_box box) {
    int count = 0;
    FOR_BOX (cell, box)
        count += get_contents(client->world, cell).buried;
    return count;
}

static void test_fill_and_hollow_carve_unless_turned_off(void **state) {
    client *client = open_mound_client(state);
    const int buried_count = count_buried(client, hut);
    select_box(client, hut);
    client_tap_action(client, ACTION_SLOT + BOX_FILL);
    client_tap_action(client, ACTION_SLOT + BOX_HOLLOW);
    assert_int_equal(count_buried(client, hut), 0);
    assert_int_equal(get_item_count(client, "planks"), 1000 - 100 + 18);
    client_tap_action(client, ACTION_UNDO);
    client_tap_action(client, ACTION_UNDO);
    advance_time(client, 0.1, FRAME_SECONDS);

    option_step(client, &selection_carve_option, 1);
    client_tap_action(client, ACTION_SLOT + BOX_FILL);
    assert_true(buried_count > 0);
    assert_int_equal(count_buried(client, hut), buried_count);
    assert_true(client_choose_tool(client, &tool_carve));
    assert_int_equal(count_buried(client, hut), 0);
    assert_int_equal(get_item_count(client, "planks"), 900);
    close_client(client);
}

static void test_cut_and_paste_leave_terrain_and_add_foundation(void **state) {
    client *client = open_mound_client(state);
    select_box(client, hut);
    client_tap_action(client, ACTION_SLOT + BOX_FILL);
    const karst_box surroundings = box_expand(hut, 2);
    const int buried_count = count_buried(client, surroundings);
    select_box(client, surroundings);
    client_tap_action(client, ACTION_CUT);
    assert_int_equal(get_item_count(client, "planks"), 1000);
    assert_int_equal(count_buried(client, surroundings), buried_count);
    assert_block(client, 0, -1, -7, "grass");

    client_tap_action(client, ACTION_PASTE);
    client_tap_action(client, ACTION_LARGER);
    client_tap_action(client, ACTION_STRONGER);
    click_at(client, ACTION_PLACE, 0.5, 0, 8.5);
    assert_block(client, 2, 4, 10, "planks");
    assert_block(client, 2, 0, 10, "planks");
    assert_int_equal(get_item_count(client, "planks"), 1000 - 125);
    close_client(client);
}

static void test_connected_blocks_move_and_stack(void **state) {
    client *client = open_client(*state, "flat");
    fill_box(client->world, (karst_box){{0, 0, -5}, {1, 2, -5}}, "cobblestone");
    set_item_count(client, "cobblestone", 12);
    client_set_mode(client, MODE_SELECT);
    client_tap_action(client, ACTION_SLOT + BOX_CONNECTED);
    click_at(client, ACTION_BREAK, 0.5, 0, -2);
    assert_true(pop_rejection(client, "select a box instead"));
    look_at(client, 0.5, 1.5, -4);
    client_advance_frame(client, FRAME_SECONDS);
    assert_string_equal(client->preview.caption, "6 blocks");
    assert_int_equal(client->preview.quad_count, 22);
    client_tap_action(client, ACTION_BREAK);

    client_tap_action(client, ACTION_SLOT + BOX_MOVE);
    look_at(client, 6.5, 0, 0.5);
    client_advance_frame(client, FRAME_SECONDS);
    assert_int_equal(client->preview.block_count, 6);
    client_tap_action(client, ACTION_LARGER);
    client_tap_action(client, ACTION_PLACE);
    assert_block(client, 0, 0, -5, "air");
    assert_block(client, 6, 0, 0, "cobblestone");
    assert_block(client, 7, 2, 0, "cobblestone");
    assert_int_equal(get_item_count(client, "cobblestone"), 12);

    client_tap_action(client, ACTION_SLOT + BOX_STACK);
    client_tap_action(client, ACTION_LARGER);
    client_tap_action(client, ACTION_LARGER);
    client_tap_action(client, ACTION_PLACE);
    assert_true(pop_rejection(client, "6 more than you have"));
    client_tap_action(client, ACTION_SMALLER);
    client_advance_frame(client, FRAME_SECONDS);
    assert_int_equal(client->preview.block_count, 12);
    client_tap_action(client, ACTION_PLACE);
    assert_block(client, 11, 2, 0, "cobblestone");
    assert_int_equal(get_item_count(client, "cobblestone"), 0);
    assert_true(undo_edit(client->world));
    assert_block(client, 8, 0, 0, "air");
    assert_block(client, 7, 0, 0, "cobblestone");
    close_client(client);
}

static void test_conversion_is_charged_to_inventory(void **state) {
    client *client = open_client(*state, "flat");
    const karst_box lawn = {{4, -1, 4}, {5, -1, 5}};
    set_item_count(client, "grass", 0);
    select_box(client, lawn);
    assert_true(client_choose_tool(client, &tool_to_ground));
    assert_int_equal(count_buried(client, lawn), 4);
    assert_int_equal(get_item_count(client, "grass"), 4);
    assert_true(client_choose_tool(client, &tool_to_blocks));
    assert_block(client, 4, -1, 4, "grass");
    assert_int_equal(get_item_count(client, "grass"), 0);
    close_client(client);
}

static void test_break_and_dig_take_layer_under_crosshair(void **state) {
    client *client = open_mound_client(state);
    look_at(client, 0.5, 1.5, -5);
    client_update_target(client);
    const karst_hit ground = client->target;
    assert_int_equal(ground.kind, KARST_HIT_GROUND);
    client_tap_action(client, ACTION_BREAK);
    assert_false(get_contents(client->world, ground.cell).buried);

    client_set_mode(client, MODE_SCULPT);
    click_at(client, ACTION_BREAK, 0.5, 0, 8.5);
    assert_true(undo_edit(client->world) && redo_edit(client->world));
    assert_block(client, 0, -1, 8, "air");
    assert_false(client->sculpt.on_blocks);
    close_client(client);
}

static void test_inset_blocks_continue_level_into_slope(void **state) {
    client *client = open_mound_client(state);
    assert_true(client_choose_tool(client, &tool_inset));
    look_at(client, 0.5, 0.8, -2.1);
    client_advance_frame(client, FRAME_SECONDS);
    assert_int_equal(client->preview.block_count, 1);
    client_tap_action(client, ACTION_PLACE);
    assert_block(client, 0, 0, -3, "planks");
    click_at(client, ACTION_PLACE, 0.5, 1, -2.7);
    assert_block(client, 0, 0, -4, "planks");
    assert_int_equal(count_buried(client, (karst_box){{0, 0, -4}, {0, 2, -3}}), 0);
    assert_true(get_contents(client->world, (int3){0, 3, -4}).buried);
    assert_int_equal(get_item_count(client, "planks"), 998);
    close_client(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_fill_and_hollow_carve_unless_turned_off),
        temp_dir_test(test_cut_and_paste_leave_terrain_and_add_foundation),
        temp_dir_test(test_connected_blocks_move_and_stack),
        temp_dir_test(test_conversion_is_charged_to_inventory),
        temp_dir_test(test_break_and_dig_take_layer_under_crosshair),
        temp_dir_test(test_inset_blocks_continue_level_into_slope),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Strokes, spans, and the tools of select mode.
#include "client_fixture.h"

static const karst_box checked_box = {{-24, -16, -31}, {24, 16, 8}};

static void add_ground_cube(client *client, double x, double y, double z, double radius) {
    sculpt_brush(client->world,
                 (karst_brush){.shape = KARST_BRUSH_BOX, .at = {x, y, z}, .radius = radius});
}

// Flat ground at y = 0, with the player flying above its south end.
static client *open_sculpting_client(temp_dir *directory) {
    client *client = open_client(directory, "void");
    assert_true(client->player->flying);
    add_ground_cube(client, 0, -24, -8, 24);
    controller_teleport_player(client, (karst_point){0.5, 10, 0.5});
    client_tap_action(client, ACTION_SWITCH_MODE);
    return client;
}

static bool is_inside_ground(client *client, int x, int y, int z) {
    return get_contents(client->world, (int3){x, y, z}).buried;
}

static void drag_brush(client *client, action button, karst_point from, double to_x, int frames) {
    look_at(client, from.x, from.y, from.z);
    client_press_action(client, button);
    for (int frame = 1; frame <= frames; frame++) {
        look_at(client, from.x + (to_x - from.x) * frame / frames, from.y, from.z);
        client_advance_frame(client, FRAME_SECONDS);
    }
    client_release_action(client, button);
}

static void test_stroke_is_one_undo_step_at_any_frame_rate(void **state) {
    client *client = open_sculpting_client(*state);
    uint64_t initial_checksum = get_checksum(client->world, checked_box), checksums[3];
    const double frames[] = {0.5, FRAME_SECONDS, 0.002};
    look_at(client, 0.5, 0, -9.5);
    for (int i = 0; i < 3; i++) {
        client_press_action(client, ACTION_BREAK);
        advance_time(client, 1, frames[i]);
        client_release_action(client, ACTION_BREAK);
        assert_false(is_inside_ground(client, 0, -3, -12));
        assert_true(is_inside_ground(client, 0, -14, -22));
        checksums[i] = get_checksum(client->world, checked_box);
        assert_int_equal(checksums[i], checksums[0]);
        client_tap_action(client, ACTION_UNDO);
        assert_int_equal(get_checksum(client->world, checked_box), initial_checksum);
    }
    close_client(client);
}

static void test_tap_applies_one_brush_op(void **state) {
    client *client = open_sculpting_client(*state);
    click_at(client, ACTION_BREAK, -7.5, 0, -9.5);
    click_at(client, ACTION_PLACE, 8.5, 0, -9.5);
    assert_false(is_inside_ground(client, -8, -1, -10));
    assert_true(is_inside_ground(client, 8, 0, -10));
    close_client(client);
}

static void test_fast_stroke_is_continuous(void **state) {
    client *client = open_sculpting_client(*state);
    client->sculpt.radius = 2;
    drag_brush(client, ACTION_PLACE, (karst_point){-15, 0, -19.5}, 15, 6);
    for (int x = -14; x <= 14; x++)
        assert_true(is_inside_ground(client, x, 0, -20) || is_inside_ground(client, x, 0, -19));
    close_client(client);
}

static void test_stroke_keeps_depth_across_gap(void **state) {
    client *client = open_sculpting_client(*state);
    add_ground_cube(client, -14, 11, -20, 4);
    add_ground_cube(client, 14, 11, -20, 4);
    const int durations[] = {20, 90, 240};
    for (int i = 0; i < 3; i++) {
        drag_brush(client, ACTION_PLACE, (karst_point){-11, 11.5, -16}, 11, durations[i]);
        for (int x = -10; x < 10; x++) {
            bool spanned = false;
            for (int z = -22; z < -10; z++)
                spanned |= is_inside_ground(client, x, 11, z);
            if (!spanned)
                fail_msg("a gap at x = %d after %d frames", x, durations[i]);
        }
        client_tap_action(client, ACTION_UNDO);
    }
    close_client(client);
}

static void test_span_tool_adds_and_removes_with_mirror(void **state) {
    client *client = open_sculpting_client(*state);
    click_at(client, ACTION_MIRROR, 0, 0, -10);
    client_tap_action(client, ACTION_SLOT + TOOL_SPAN);
    for (int z = -8; z >= -28; z -= 20)
        add_ground_cube(client, 12, 8, z, 2);
    client->sculpt.radius = 1.5;
    click_at(client, ACTION_PLACE, 10, 8.5, -8);
    assert_false(is_inside_ground(client, 10, 8, -18));
    click_at(client, ACTION_PLACE, 0, 50, 0);
    assert_true(pop_rejection(client, "where the bridge should end"));
    click_at(client, ACTION_PLACE, 10, 8.5, -28);
    assert_true(is_inside_ground(client, 10, 8, -18) && is_inside_ground(client, -11, 8, -18));
    click_at(client, ACTION_BREAK, 8.5, 8.5, -12);
    click_at(client, ACTION_BREAK, 8.5, 8.5, -24);
    assert_false(is_inside_ground(client, 8, 8, -18) || is_inside_ground(client, -9, 8, -18) ||
                 is_inside_ground(client, 9, 8, -18));
    close_client(client);
}

static void test_flatten_and_paint_tools_edit_ground(void **state) {
    client *client = open_sculpting_client(*state);
    sculpt_brush(client->world, (karst_brush){.at = {0, 0, -12}, .radius = 2});
    client_tap_action(client, ACTION_SLOT + TOOL_FLATTEN);
    drag_brush(client, ACTION_BREAK, (karst_point){-6, 0, -12}, 6, 180);
    assert_true(is_inside_ground(client, 0, -1, -12) && !is_inside_ground(client, 0, 0, -12));
    client_tap_action(client, ACTION_SLOT + TOOL_PAINT);
    client_tap_action(client, ACTION_NEXT);
    click_at(client, ACTION_BREAK, 0, 0, -12);
    assert_int_equal(get_contents(client->world, (int3){0, -1, -12}).material,
                     client->sculpt.material);
    assert_int_not_equal(get_contents(client->world, (int3){9, -1, -12}).material,
                         client->sculpt.material);
    close_client(client);
}

static void test_smooth_tool_removes_spike(void **state) {
    client *client = open_sculpting_client(*state);
    sculpt_brush(client->world,
                 (karst_brush){.at = {0.5, 0, -11.5}, .sweep = {0, 2, 0}, .radius = 0.8});
    assert_true(is_inside_ground(client, 0, 1, -12));
    client_tap_action(client, ACTION_SLOT + TOOL_SMOOTH);
    look_at(client, 0.5, 1, -11.5);
    client_press_action(client, ACTION_BREAK);
    advance_time(client, 1, FRAME_SECONDS);
    client_release_action(client, ACTION_BREAK);
    assert_true(is_inside_ground(client, 0, -1, -12) && !is_inside_ground(client, 0, 1, -12));
    close_client(client);
}

static void test_additive_brush_excludes_player(void **state) {
    client *client = open_sculpting_client(*state);
    client_tap_action(client, ACTION_FLY);
    fill_box(client->world, (karst_box){{-3, 2, -3}, {3, 2, 3}}, "brick");
    const karst_point aims[] = {{0.5, 0, 0.4}, {0.5, 0, -3}};
    for (int i = 0; i < 4; i++) {
        controller_teleport_player(client, (karst_point){0.5, 0.02, 0.5});
        client->sculpt.radius = i < 2 ? 3 : 16;
        drag_brush(client, ACTION_PLACE, aims[i % 2], 0.5, 60);
        assert_true(is_player_near(client, (karst_point){0.5, 0, 0.5}, 0.3));
        assert_false(is_inside_ground(client, 0, 0, 0) || is_inside_ground(client, 0, 1, 0));
        assert_false(is_inside_ground(client, 0, 1, 2)); // the cell behind the player stays empty
        client_tap_action(client, ACTION_UNDO);
    }
    close_client(client);
}

static void test_block_brush_charges_inventory(void **state) {
    client *client = open_client(*state, "flat");
    client_tap_action(client, ACTION_SWITCH_MODE);
    client_tap_action(client, ACTION_ON_BLOCKS);
    client_tap_action(client, ACTION_ROTATE);
    client->sculpt.radius = 2;
    int64_t stones = get_item_count(client, "stone");
    click_at(client, ACTION_PLACE, 0.2, 0, -9.8);
    assert_block(client, 0, 1, -10, "stone");
    assert_in_range(stones - get_item_count(client, "stone"), 32, 64);
    // The stock covers the brush, but not its mirror image too.
    set_item_count(client, "stone", 70);
    click_at(client, ACTION_MIRROR, 0, 0, 10);
    click_at(client, ACTION_PLACE, 8.2, 0, 10.2);
    assert_int_equal(get_item_count(client, "stone"), 70);
    assert_true(pop_rejection(client, "more than you have"));
    client_tap_action(client, ACTION_GO_HOME);
    assert_int_equal(client->sculpt.mirror, KARST_MIRROR_NONE);

    client_scroll_wheel(client, 4);
    click_at(client, ACTION_PLACE, 20, 0, 0);
    assert_true(pop_rejection(client, "more than you have"));
    assert_block(client, 20, 0, 0, "air");
    close_client(client);
}

static void test_box_tools_update_inventory_atomically(void **state) {
    client *client = open_client(*state, "flat");
    client_tap_action(client, ACTION_SELECT_MODE);
    client_tap_action(client, ACTION_SLOT + BOX_FILL);
    assert_true(pop_rejection(client, "select a box"));
    click_at(client, ACTION_BREAK, 2.5, 0, -2.5);
    click_at(client, ACTION_PLACE, 4.5, 0, -4.5);
    for (int i = 0; i < 3; i++)
        client_tap_action(client, ACTION_STRONGER);
    client_tap_action(client, ACTION_WEAKER);
    look_at(client, 0.5, 20, 0);
    client_tap_action(client, ACTION_LARGER);

    select_item(client, "door");
    client_tap_action(client, ACTION_SLOT + BOX_FILL);
    assert_true(pop_rejection(client, "one at a time"));
    select_item(client, "lamp_red");
    client_tap_action(client, ACTION_SLOT + BOX_FILL);
    assert_true(pop_rejection(client, "20 more"));
    assert_block(client, 3, 1, -4, "air");

    int64_t bricks = get_item_count(client, "brick"), planks = get_item_count(client, "planks");
    select_item(client, "brick");
    client_tap_action(client, ACTION_SLOT + BOX_FILL);
    assert_int_equal(get_item_count(client, "brick"), bricks - 36);
    client_tap_action(client, ACTION_SLOT + BOX_HOLLOW);
    assert_block(client, 3, 1, -4, "air");
    assert_int_equal(get_item_count(client, "brick"), bricks - 34);
    select_item(client, "planks");
    click_at(client, ACTION_SLOT + BOX_REPLACE, 3, 1, -3);
    assert_int_equal(get_item_count(client, "brick"), bricks);
    assert_int_equal(get_item_count(client, "planks"), planks - 34);
    client_tap_action(client, ACTION_CUT);
    assert_int_equal(get_item_count(client, "planks"), planks);
    close_client(client);
}

static void test_paste_matches_preview(void **state) {
    client *client = open_client(*state, "flat");
    set_cell(client->world, (int3){2, 0, -4}, "stone_stairs[facing=east]");
    set_cell(client->world, (int3){4, 0, -4}, "brick");
    client_tap_action(client, ACTION_SELECT_MODE);
    click_at(client, ACTION_BREAK, 2.5, 0.25, -3);
    click_at(client, ACTION_PLACE, 4.5, 0.5, -3);
    client_tap_action(client, ACTION_COPY);
    client_tap_action(client, ACTION_PASTE);
    client_tap_action(client, ACTION_ROTATE);
    click_at(client, ACTION_PLACE, -4.5, 0, -4.5);
    assert_block(client, -5, 0, -6, "stone_stairs[facing=south]");
    assert_block(client, -5, 0, -4, "brick");

    const paste_tool *paste = &client->paste;
    karst_cell low = paste_tool_get_box(client).low;
    assert_int_equal(paste->preview.count, 2);
    for (const preview_cube *cube = paste->preview.cubes; cube < paste->preview.cubes + 2; cube++)
        assert_block(client, low.x + cube->low.x, low.y + cube->low.y, low.z + cube->low.z,
                     karst_block_describe(client->world, cube->block)->name);
    close_client(client);
}

static void test_large_preview_is_downsampled_without_gaps(void **state) {
    client *client = open_client(*state, "flat");
    assert_ok(client_try_send(client, &(command){COMMAND_COPY, .box = {{0, -1, 0}, {99, 8, 99}}},
                              &error));
    const clip_preview *preview = &client->paste.preview;
    assert_int_equal(preview->cube_size, 2);
    assert_int_equal(preview->count, 50 * 50);
    close_client(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_large_preview_is_downsampled_without_gaps),
        temp_dir_test(test_stroke_is_one_undo_step_at_any_frame_rate),
        temp_dir_test(test_tap_applies_one_brush_op),
        temp_dir_test(test_fast_stroke_is_continuous),
        temp_dir_test(test_stroke_keeps_depth_across_gap),
        temp_dir_test(test_span_tool_adds_and_removes_with_mirror),
        temp_dir_test(test_flatten_and_paint_tools_edit_ground),
        temp_dir_test(test_smooth_tool_removes_spike),
        temp_dir_test(test_additive_brush_excludes_player),
        temp_dir_test(test_block_brush_charges_inventory),
        temp_dir_test(test_box_tools_update_inventory_atomically),
        temp_dir_test(test_paste_matches_preview),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

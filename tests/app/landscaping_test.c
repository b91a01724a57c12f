// The landscaping tools, through a client's actions.
#include "../world/landscape_helpers.h"
#include "client/stamp_tool.h"
#include "client_fixture.h"
#include "support/model_files.h"

static const karst_box region = {{-32, -16, -48}, {31, 31, 15}};

// The player flies 12 cells above the flat terrain.
static client *open_flying_client(temp_dir *directory, const tool *tool) {
    client *client = open_client(directory, "flat");
    get_checksum(client->world, region);
    assert_true(client_send(client, &(command){COMMAND_SET_CREATIVE, .enabled = true}));
    assert_true(client_send(client, &(command){COMMAND_SET_FLYING, .enabled = true}));
    controller_teleport_player(client, (karst_point){0, 12, 8});
    assert_true(client_choose_tool(client, tool));
    return client;
}

static void assert_one_step_restores(client *client, uint64_t checksum) {
    assert_int_not_equal(get_checksum(client->world, region), checksum);
    client_tap_action(client, ACTION_UNDO);
    assert_int_equal(get_checksum(client->world, region), checksum);
}

static void hold_button(client *client, action button, double seconds) {
    client_press_action(client, button);
    advance_time(client, seconds, FRAME_SECONDS);
    client_release_action(client, button);
}

static void test_held_raise_grows_a_hill_in_place(void **state) {
    client *client = open_flying_client(*state, &tool_raise);
    sculpt_brush(client->world,
                 (karst_brush){.shape = KARST_BRUSH_BOX, .at = {0, -14, -14}, .radius = 15});
    const uint64_t before = get_checksum(client->world, region);
    client->sculpt.radius = 6;
    look_at(client, 0, 1, -14);
    hold_button(client, ACTION_PLACE, 2);
    const double top = get_height(client->world, 0, -14);
    assert_true(top > 3.5);
    assert_true(get_height(client->world, 0, -12) < top && get_height(client->world, 0, -16) < top);
    assert_one_step_restores(client, before);
    close_client(client);
}

static void test_raise_moves_blocks_on_block_terrain(void **state) {
    client *client = open_flying_client(*state, &tool_raise);
    click_at(client, ACTION_PLACE, 0.5, 0, -9.5);
    assert_block(client, 0, 0, -10, "grass");
    click_at(client, ACTION_BREAK, 10.5, 0, -9.5);
    assert_block(client, 10, -1, -10, "air");
    close_client(client);
}

static void test_path_is_marked_previewed_and_laid_in_one_step(void **state) {
    client *client = open_flying_client(*state, &tool_path);
    const uint64_t before = get_checksum(client->world, region);
    click_at(client, ACTION_PLACE, -12, 0, -5);
    client_tap_action(client, ACTION_PLACE);
    assert_true(pop_rejection(client, "too near"));
    client_tap_action(client, ACTION_CONFIRM);
    assert_true(pop_rejection(client, "two points"));
    click_at(client, ACTION_PLACE, 0, 0, -15);
    click_at(client, ACTION_PLACE, 0, 0, -28);
    client_tap_action(client, ACTION_BREAK);
    click_at(client, ACTION_PLACE, 12, 0, -5);
    client_advance_frame(client, FRAME_SECONDS);
    assert_true(client->preview.quad_count > 25);
    assert_non_null(strstr(client->preview.caption, "Road: 3"));
    client_tap_action(client, ACTION_CONFIRM);
    assert_int_equal(client->path.route.point_count, 0);
    assert_string_equal(get_cover(client->world, 0, -15), "gravel");
    assert_block(client, 0, -1, -26, "grass");
    assert_one_step_restores(client, before);
    close_client(client);
}

static void test_bridge_is_charged_and_keeps_its_points_if_rejected(void **state) {
    client *client = open_flying_client(*state, &tool_path);
    assert_true(client_send(client, &(command){COMMAND_SET_CREATIVE, .enabled = false}));
    assert_true(client_choose_tool(client, &tool_bridge));
    client->path.elevation = 5;
    client->path.route.has_railings = false;
    click_at(client, ACTION_PLACE, -8, 0, -10);
    click_at(client, ACTION_PLACE, 8, 0, -10);
    set_item_count(client, "stone_brick", 5);
    client_tap_action(client, ACTION_CONFIRM);
    assert_true(pop_rejection(client, ""));
    set_item_count(client, "stone_brick", 900);
    client_tap_action(client, ACTION_CONFIRM);
    const int placed =
        count_blocks(client->world, (karst_box){{-12, -4, -16}, {12, 8, -4}}, "stone_brick");
    assert_true(placed > 80);
    assert_int_equal(get_item_count(client, "stone_brick"), 900 - placed);
    close_client(client);
}

static void test_vegetation_drag_is_one_step_and_other_button_removes(void **state) {
    client *client = open_flying_client(*state, &tool_plant);
    const tool_option *species = client_find_option(client, ACTION_NEXT);
    for (int index = 0; species->choices[index] || karst_species_get_name((size_t)index); index++) {
        char title[BLOCK_NAME_SIZE];
        format_display_name(karst_species_get_name((size_t)index), title);
        assert_string_equal(species->choices[index], title);
    }
    const uint64_t before = get_checksum(client->world, region);
    look_at(client, -15, 0, -15);
    client_press_action(client, ACTION_PLACE);
    for (int x = -15; x <= 15; x += 3) {
        look_at(client, x, 0, -15);
        client_advance_frame(client, FRAME_SECONDS);
    }
    client_release_action(client, ACTION_PLACE);
    const uint64_t planted = get_checksum(client->world, region);
    assert_true(count_blocks(client->world, (karst_box){{5, 0, -24}, {24, 0, -6}}, "log") > 0);
    client->plant.planting.radius = 32;
    click_at(client, ACTION_BREAK, 0, 0, -15);
    assert_int_equal(get_checksum(client->world, region), before);
    assert_one_step_restores(client, planted);
    assert_one_step_restores(client, before);
    close_client(client);
}

static void test_stamp_previews_adds_subtracts_and_asks_for_its_file(void **state) {
    client *client = open_flying_client(*state, &tool_stamp);
    const uint64_t before = get_checksum(client->world, region);
    client->stamp.stamp.size = 24;
    look_at(client, 0, 0, -16);
    client_advance_frame(client, FRAME_SECONDS);
    assert_true(client->preview.line_count > 500);
    client_tap_action(client, ACTION_BREAK);
    assert_near(get_height(client->world, 0, -16), -4.8, 0.3);
    assert_one_step_restores(client, before);

    client->stamp.source = STAMP_FROM_FILE;
    client_tap_action(client, ACTION_PLACE);
    assert_string_equal(client->requested_screen, "height_map");
    buffer png = make_png_file(3, 3, 1, 16, false, (uint16_t[]){0, 0, 0, 0, 9, 0, 0, 0, 0});
    assert_ok(stamp_tool_load_file(client, temp_dir_write(*state, "peak.png", png.bytes, png.size),
                                   &error));
    buffer_free(&png);
    client_tap_action(client, ACTION_PLACE);
    assert_true(get_height(client->world, 0, -16) > 3);
    close_client(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_held_raise_grows_a_hill_in_place),
        temp_dir_test(test_raise_moves_blocks_on_block_terrain),
        temp_dir_test(test_path_is_marked_previewed_and_laid_in_one_step),
        temp_dir_test(test_bridge_is_charged_and_keeps_its_points_if_rejected),
        temp_dir_test(test_vegetation_drag_is_one_step_and_other_button_removes),
        temp_dir_test(test_stamp_previews_adds_subtracts_and_asks_for_its_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

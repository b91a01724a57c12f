// Tests the tool that fills a basin.
#include "client_fixture.h"

// The player stands in a pool whose interior is from -4 to 4, and from y = 0 to y = 2.
static client *open_pool(temp_dir *directory) {
    client *client = open_client(directory, "flat");
    fill_box(client->world, (karst_box){{-5, 0, -5}, {5, 2, 5}}, "stone");
    fill_box(client->world, (karst_box){{-4, 0, -4}, {4, 2, 4}}, "air");
    assert_true(client_choose_tool(client, &tool_fill_basin));
    return client;
}

static void test_click_fills_previewed_basin_as_one_step(void **state) {
    client *client = open_pool(*state);
    look_at(client, 5, 1.5, 0.5);
    client_advance_frame(client, FRAME_SECONDS);
    assert_string_equal(client->preview.caption, "Fills 162 cells, to y = 2");
    assert_int_equal(client->preview.quad_count, 9);
    client_scroll_wheel(client, 1);
    client_advance_frame(client, FRAME_SECONDS);
    assert_string_equal(client->preview.caption, "Fills 243 cells, to y = 3");

    client_tap_action(client, ACTION_PLACE);
    assert_block(client, -4, 2, 4, "water");
    assert_block(client, -4, 3, 4, "air");
    client_advance_frame(client, FRAME_SECONDS);
    assert_string_equal(client->preview.caption, "Full to y = 3");
    assert_int_equal(client->preview.quad_count, 0);
    client_tap_action(client, ACTION_UNDO);
    assert_block(client, -4, 0, 4, "air");
    close_client(client);
}

static void test_leak_is_previewed_and_rejected(void **state) {
    client *client = open_pool(*state);
    set_cell(client->world, (int3){-2, 1, 5}, "air");
    look_at(client, 5, 1.5, 0.5);
    client_advance_frame(client, FRAME_SECONDS);
    assert_true(client->preview.is_warning);
    assert_non_null(strstr(client->preview.caption, "leak at -2, 1, 5"));
    client_tap_action(client, ACTION_PLACE);
    assert_true(pop_rejection(client, "leak at -2,1,5"));
    assert_block(client, 0, 0, 0, "air");
    close_client(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_click_fills_previewed_basin_as_one_step),
        temp_dir_test(test_leak_is_previewed_and_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Pinned blocks, the history list, and the palette's and the options panel's tools.
#include "application_fixture.h"
#include "client_fixture.h"
#include "ui/menus/catalogue.h"

static void pin_selected_block(client *client, int key_index) {
    client_press_action(client, ACTION_PIN);
    client_tap_action(client, ACTION_SLOT + key_index);
    client_release_action(client, ACTION_PIN);
}

static void assert_key_selects(client *client, int key_index, const char *expected) {
    client_tap_action(client, ACTION_SLOT + key_index);
    assert_string_equal(player_get_selected_name(client->player), expected);
}

static void test_pins_survive_reclaim_and_reopening(void **state) {
    client *client = open_client(*state, "flat");
    select_item(client, "#123456");
    pin_selected_block(client, 1);
    pin_selected_block(client, 7); // moves it
    assert_key_selects(client, 1, "planks");
    pin_selected_block(client, 0);
    assert_ok(karst_block_reclaim(client->world, &(size_t){}, &error));
    find_block(client->world, "#654321");
    assert_key_selects(client, 7, "#123456");
    close_client(client);

    client = open_client(*state, nullptr);
    assert_key_selects(client, 0, "planks");
    assert_int_equal(get_item_count(client, "#123456"), 0);
    pin_selected_block(client, 0); // unpins it
    assert_key_selects(client, 0, "stone");
    assert_fails(
        client_try_send(client, &(command){COMMAND_PIN_BLOCK, .pin.index = PIN_COUNT}, &error),
        "pin.index");
    assert_fails(
        client_try_send(client, &(command){COMMAND_PIN_BLOCK, .pin = {7, "nothing"}}, &error),
        "nothing");
    assert_key_selects(client, 7, "#123456");
    close_client(client);
}

static void fill_column(client *client, int x) {
    assert_ok(
        client_try_send(client, &(command){COMMAND_FILL, .box = {{x, 9, 9}, {x, 10, 9}}}, &error));
}

static void test_history_list_jumps_and_names_the_step(void **state) {
    application *app = open_application(*state, 160, 90);
    client *client = app->ui.session->client;
    for (int x = 0; x < 12; x++)
        fill_column(client, x);
    send_key(app, SDL_SCANCODE_U, KMOD_NONE);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 11);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    advance_time(client, 2 * FRAME_SECONDS, FRAME_SECONDS);
    assert_block(client, 0, 9, 9, "stone");
    assert_block(client, 1, 9, 9, "air");
    assert_int_equal(get_item_count(client, "stone"), 254);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_UP, 2);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    send_key(app, SDL_SCANCODE_U, KMOD_NONE);
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
    send_key(app, SDL_SCANCODE_Z, KMOD_CTRL); // follows the two pending redos
    assert_int_equal(karst_history_describe(client->world).done_count, 2);
    application_run_frame(app);
    assert_string_equal(app->ui.toast.text, "Undid “Fill: Stone”");
    assert_ok(application_close(app, &error));
}

static void search_palette(application *app, const char *text) {
    send_key(app, SDL_SCANCODE_I, KMOD_NONE);
    send_text(app, text);
}

static void test_search_starts_empty_and_finds_tools(void **state) {
    application *app = open_application(*state, 160, 90);
    const client *client = app->ui.session->client;
    search_palette(app, "brick");
    send_key(app, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    search_palette(app, "flat");
    assert_string_equal(app->menus.palette.search.text, "flat");
    send_key(app, SDL_SCANCODE_A, KMOD_CTRL);
    send_text(app, "soften"); // a keyword
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_ptr_equal(client->tool, &tool_smooth);
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
    client_tap_action(app->ui.session->client, ACTION_CREATIVE); // which lists the roof blocks too
    search_palette(app, "roof");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_ptr_equal(client->tool, &tool_gabled_roof);
    catalogue results;
    assert_true(catalogue_build(&results, client->player, true));
    catalogue_filter(&results, CATEGORY_ALL, "ground to blocks"); // matches both conversions
    assert_ptr_equal(results.tools.items[0], &tool_to_blocks);
    catalogue_free(&results);
    search_palette(app, "plan");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_string_equal(player_get_selected_name(client->player), "planks");
    search_palette(app, "history");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_int_equal(app->ui.screen, SCREEN_HISTORY);
    assert_ok(application_close(app, &error));
}

static void test_gamepad_chooses_a_tool_and_sets_its_options(void **state) {
    application *app = open_application(*state, 160, 90);
    const client *client = app->ui.session->client;
    press_button(app, SDL_CONTROLLER_BUTTON_Y, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_BACK, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 2);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_ptr_equal(client->tool, &tool_flatten);
    press_button(app, SDL_CONTROLLER_BUTTON_BACK, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_UP, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_int_equal(app->ui.screen, SCREEN_OPTIONS);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 2);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_LEFT, 1);
    assert_int_equal(client->sculpt.shape, KARST_BRUSH_CYLINDER);
    assert_ok(application_close(app, &error));
}

static void test_block_option_is_chosen_in_the_palette(void **state) {
    application *app = open_application(*state, 160, 90);
    client *client = app->ui.session->client;
    client_choose_tool(client, &tool_path);
    client_tap_action(client, ACTION_ROTATE); // a bridge
    client->path.uses_blocks = true;
    send_key(app, SDL_SCANCODE_Z, KMOD_NONE);
    const option_list options = client_list_options(client);
    for (int index = 0; options.items[index]->type != OPTION_BLOCK; index++) {
        const tool_option *option = options.items[index];
        const int widget_count =
            option->type == OPTION_MATERIAL ? option_count_values(client, option) : 1;
        for (int widget = 0; widget < widget_count; widget++)
            send_key(app, SDL_SCANCODE_TAB, KMOD_NONE);
    }
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    send_text(app, "log");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_int_equal(app->ui.screen, SCREEN_OPTIONS);
    assert_string_equal(client->path.route.block_name, "log");
    assert_string_equal(player_get_selected_name(client->player), "stone");
    assert_ok(application_close(app, &error));
}

static void test_text_of_the_opening_key_is_not_typed(void **state) {
    application *app = open_application(*state, 160, 90);
    press_key(SDL_SCANCODE_T, KMOD_NONE);
    SDL_PushEvent(&(SDL_Event){.text = {SDL_TEXTINPUT, .text = "t"}});
    press_key(SDL_SCANCODE_X, KMOD_NONE);
    send_text(app, "x");
    assert_string_equal(app->menus.console.entry.text, "x");
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_pins_survive_reclaim_and_reopening),
        temp_dir_test(test_history_list_jumps_and_names_the_step),
        temp_dir_test(test_search_starts_empty_and_finds_tools),
        temp_dir_test(test_gamepad_chooses_a_tool_and_sets_its_options),
        temp_dir_test(test_block_option_is_chosen_in_the_palette),
        temp_dir_test(test_text_of_the_opening_key_is_not_typed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

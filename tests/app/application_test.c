// The main loop, the menus and the window's events.
#include "application_fixture.h"
#include "client/paste_tool.h"
#include "ui/menus/export_menu.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static void navigate_down_and_accept(application *app, int steps) {
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, steps);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
}

static void set_axis(application *app, SDL_GameControllerAxis axis, Sint16 value) {
    send_event(
        app, (SDL_Event){.caxis = {SDL_CONTROLLERAXISMOTION, .axis = (Uint8)axis, .value = value}});
}

static void test_gamepad_controls_game_and_menus(void **state) {
    application *app = open_application(*state, 160, 90);
    const player *player = app->ui.session->client->player;
    assert_true(app->hud.help);
    while (session_get_load_progress(app->ui.session) < 1)
        application_run_frame(app);
    set_axis(app, SDL_CONTROLLER_AXIS_RIGHTY, SDL_JOYSTICK_AXIS_MAX);
    set_axis(app, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    while (player->pitch > -1 || player->body.feet.z > 0)
        application_run_frame(app);
    int slot_count = player->inventory.slot_count;
    set_axis(app, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    assert_int_equal(player->inventory.slot_count, slot_count + 1);
    set_axis(app, SDL_CONTROLLER_AXIS_LEFTY, 0);

    assert_false(SDL_IsScreenSaverEnabled());
    press_button(app, SDL_CONTROLLER_BUTTON_START, 1);
    assert_true(SDL_IsScreenSaverEnabled());
    navigate_down_and_accept(app, 1);
    assert_int_equal(app->ui.screen, SCREEN_SETTINGS);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 5);
    navigate_down_and_accept(app, 8);
    assert_int_equal(app->ui.screen, SCREEN_CONTROLS);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 1);
    navigate_down_and_accept(app, ACTION_LIGHT); // requires scrolling
    press_button(app, SDL_CONTROLLER_BUTTON_Y, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_B, 3);
    press_button(app, SDL_CONTROLLER_BUTTON_Y, 1);
    assert_true(app->ui.session->client->hand_light);
    assert_ok(application_close(app, &error));

    app = open_application(*state, 160, 90);
    assert_int_equal(app->ui.screen, SCREEN_WORLDS);
    assert_false(app->hud.help);
    assert_true(ui_get_setting(&app->ui, SETTING_FIELD_OF_VIEW) == 75);
    application_run_frame(app);
    assert_int_not_equal(app->ui.worlds.entries[0].thumbnail, 0);

    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 1);
    navigate_down_and_accept(app, 1);
    assert_int_equal(app->ui.screen, SCREEN_DELETE);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 1);
    assert_int_equal(app->ui.worlds.count, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_int_equal(app->ui.worlds.count, 0);
    assert_ok(application_close(app, &error));
}

static void test_rename_and_delete_reject_open_world(void **state) {
    application *app = open_application(*state, 160, 90);
    assert_ok(world_list_scan_directory(&app->ui.worlds, &error));
    const world_entry *entry = &app->ui.worlds.entries[0];
    assert_fails(world_delete(entry, &error), "My world");
    assert_fails(world_rename(entry, "Other", &error), "My world");
    file_path path;
    assert_fails(world_list_make_path("My world", &path, &error), "already");
    assert_ok(world_list_make_path("../up/down", &path, &error));
    assert_string_equal(world_name_from_path(path.text).text, "../up/down");
    assert_memory_equal(path.text, entry->path.text,
                        strlen(entry->path.text) - strlen("My world.karst"));
    assert_ok(application_close(app, &error));
}

static void test_edit_is_drawn_in_next_frame(void **state) {
    application *app = open_application(*state, 160, 90);
    session *session = app->ui.session;
    camera_apply_rotation(session->client, 0, -0.7);
    while (session_get_load_progress(session) < 1)
        application_run_frame(app);
    size_t triangles = renderer_describe(session->renderer).triangles;
    for (int i = 0; i < 2; i++)
        send_event(app, (SDL_Event){.button = {i ? SDL_MOUSEBUTTONUP : SDL_MOUSEBUTTONDOWN,
                                               .button = SDL_BUTTON_RIGHT, .state = !i}});
    application_run_frame(app);
    assert_true(renderer_describe(session->renderer).triangles > triangles);
    assert_ok(application_close(app, &error));
}

static void test_radius_slider_uses_wheel_steps(void **state) {
    application *app = open_application(*state, 160, 90);
    client_set_mode(app->ui.session->client, MODE_SCULPT);
    send_key(app, SDL_SCANCODE_Z, KMOD_NONE);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 4);
    assert_true(app->ui.session->client->sculpt.radius == 8);
    assert_ok(application_close(app, &error));
}

static void test_quit_prompts_while_saving_fails(void **state) {
    application *app = open_application(*state, 160, 90);
    karst_block brick;
    assert_ok(karst_block_find(app->ui.session->world, "brick", &brick, &error));
    struct rlimit original_limit;
    getrlimit(RLIMIT_FSIZE, &original_limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, original_limit.rlim_max});
    bool set = karst_set(app->ui.session->world, (karst_cell){5, 5, 5}, brick, nullptr);
    while (!app->ui.save_failure.error.status)
        application_run_frame(app);
    bool reported = strstr(app->ui.toast.text, "cannot save");
    send_event(app, (SDL_Event){.type = SDL_QUIT});
    navigate_down_and_accept(app, 1); // the "Try again" button
    bool prompted = !app->ui.quitting && app->ui.screen == SCREEN_SAVE_FAILURE;
    setrlimit(RLIMIT_FSIZE, &original_limit);
    assert_true(set && reported && prompted);
    while (app->ui.save_failure.error.status)
        application_run_frame(app);
    assert_string_equal(app->ui.toast.text, "Everything is saved again");
    send_event(app, (SDL_Event){.type = SDL_QUIT});
    assert_true(app->ui.quitting);
    assert_ok(application_close(app, &error));

    app = open_application(*state, 160, 90);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    karst_contents contents;
    assert_ok(karst_get(app->ui.session->world, (karst_cell){5, 5, 5}, &contents, &error));
    assert_int_equal(contents.block, brick);
    assert_ok(application_close(app, &error));
}

static void test_pause_stops_clock_and_drawing(void **state) {
    application *app = open_application(*state, 160, 90);
    press_button(app, SDL_CONTROLLER_BUTTON_START, 1);
    double hour = sim_get_hour(app->ui.session->client->sim);
    do
        application_run_frame(app);
    while (app->pending_frame_count > 0);
    assert_true(session_get_load_progress(app->ui.session) == 1);
    app->ui.screenshot_requested = true; // cleared by any frame that is drawn
    application_run_frame(app);
    assert_true(app->ui.screenshot_requested && sim_get_hour(app->ui.session->client->sim) == hour);
    assert_non_null(karst_record_get(app->ui.session->world, "player", &(size_t){0}));
    assert_ok(application_close(app, &error));
}

// `row` is the format's index in the export menu.
static void export_selection(application *app, karst_cell low, karst_cell high, int row) {
    select_tool *selection = &app->ui.session->client->selection;
    selection->has_box = true;
    selection->corners[0] = high;
    selection->corners[1] = low;
    export_menu_show(&app->ui);
    navigate_down_and_accept(app, row);
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
}

static void finish_export(application *app) {
    while (app->ui.session->exporter.thread)
        application_run_frame(app);
}

static void test_selection_exports_in_background(void **state) {
    enum { STL = 2, MAP = 7 };
    application *app = open_application(*state, 160, 90);
    export_menu_show(&app->ui);
    assert_non_null(strstr(app->ui.toast.text, "Select a box first"));

    karst_block brick;
    assert_ok(karst_block_find(app->ui.session->world, "brick", &brick, &error));
    assert_ok(karst_set(app->ui.session->world, (karst_cell){5, 5, 5}, brick, &error));
    export_selection(app, (karst_cell){4, 4, 4}, (karst_cell){6, 6, 6}, STL);
    finish_export(app);
    assert_non_null(strstr(app->ui.toast.text, "exports/My world-1.stl"));
    struct stat file;
    assert_int_equal(stat(temp_dir_get_path(*state, "karst/exports/My world-1.stl"), &file), 0);
    assert_int_equal(file.st_size, 84 + 12 * 50);

    const karst_cell low = {0, KARST_MIN_Y, 0}, high = {8191, KARST_MAX_Y, 8191};
    export_selection(app, low, high, MAP);
    while (app->ui.session->exporter.progress == 0)
        application_run_frame(app);
    export_menu_show(&app->ui);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    finish_export(app);

    export_selection(app, low, high, STL);
    finish_export(app);
    assert_non_null(strstr(app->ui.toast.text, "the limit is"));
    export_selection(app, low, high, MAP);
    assert_ok(application_close(app, &error));
    assert_int_equal(remove(temp_dir_get_path(*state, "karst/exports/My world-1.stl")), 0);
    assert_int_equal(remove(temp_dir_get_path(*state, "karst/exports")),
                     0); // fails unless it is empty
}

static void test_dropped_file_is_imported_to_clipboard(void **state) {
    application *app = open_application(*state, 160, 90);
    client *client = app->ui.session->client;
    const paste_tool *paste = &client->paste;
    karst_export_desc turf = {temp_dir_get_path(*state, "turf.VOX"),
                              .box = {{0, -1, 0}, {2, 5, 1}}};
    assert_ok(karst_export(client->world, &turf, &error));
    ui_show_screen(&app->ui, SCREEN_PAUSE);
    drop_file(app,
              temp_dir_write_text(*state, "wrong.txt", "its error gives way to the next file"));
    drop_file(app, temp_dir_get_path(*state, "turf.VOX"));
    assert_int_equal(app->ui.screen, SCREEN_DROP);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_string_equal(app->ui.toast.text, "");
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
    assert_true(client->tool == &tool_paste && paste->merge);
    assert_int_equal(paste->preview.count, 6);
    application_run_frame(app);
    assert_string_equal(app->ui.toast.text, "Copied turf.VOX: 3 × 1 × 2");

    const karst_block grass = karst_clip_get(client->player->clipboard.clip, (karst_cell){0}).block;
    assert_int_equal(inventory_count(&client->player->inventory, grass), 0);
    client_press_action(client, ACTION_PLACE);
    karst_contents pasted;
    assert_ok(karst_get(client->world, paste_tool_get_box(client).low, &pasted, &error));
    assert_int_equal(pasted.block, grass);

    drop_file(app, temp_dir_get_path(*state, "turf.VOX"));
    app->menus.drop.size_index = 2; // 12 cells
    app->menus.drop.quarter_turns = 1;
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    application_run_frame(app);
    assert_string_equal(app->ui.toast.text, "Copied turf.VOX: 8 × 4 × 12");

    drop_file(app, temp_dir_write_text(*state, "notes.txt", "not a model"));
    assert_non_null(strstr(app->ui.toast.text, "notes.txt: it is not"));
    assert_int_equal(karst_clip_size(client->player->clipboard.clip).x, 8);
    assert_ok(application_close(app, &error));
}

static void test_console_line_stops_on_interrupt_or_quit(void **state) {
    application *app = open_application(*state, 160, 90);
    console *console = &app->menus.console;
    for (int closes_window = 0; closes_window <= 1; closes_window++) {
        ui_show_screen(&app->ui, SCREEN_CONSOLE);
        text_field_set_text(&console->entry, "while true do end");
        press_key(SDL_SCANCODE_RETURN, KMOD_NONE);
        press_key(SDL_SCANCODE_ESCAPE, KMOD_NONE); // type-ahead
        if (closes_window)
            SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
        else
            press_key(SDL_SCANCODE_C, KMOD_LCTRL);
        application_run_frame(app);
        assert_string_equal(console->log.texts[console->log.added - 1], "console: stopped");
        assert_int_equal(app->ui.screen, SCREEN_PLAY);
        assert_int_equal(app->ui.quitting, closes_window);
    }
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_console_line_stops_on_interrupt_or_quit),
        temp_dir_test(test_gamepad_controls_game_and_menus),
        temp_dir_test(test_rename_and_delete_reject_open_world),
        temp_dir_test(test_edit_is_drawn_in_next_frame),
        temp_dir_test(test_radius_slider_uses_wheel_steps),
        temp_dir_test(test_dropped_file_is_imported_to_clipboard),
        temp_dir_test(test_quit_prompts_while_saving_fails),
        temp_dir_test(test_pause_stops_clock_and_drawing),
        temp_dir_test(test_selection_exports_in_background),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

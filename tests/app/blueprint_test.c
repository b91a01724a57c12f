// The blueprint library, and the clipboard that outlasts a session.
#include "application_fixture.h"
#include "client/tools.h"
#include "platform/file.h"
#include "support/model_files.h"
#include "support/world.h"

static const karst_box pillar = {{40, 10, 40}, {40, 12, 40}};

static void select_pillar(application *app, const char *block) {
    client *client = app->ui.session->client;
    fill_box(client->world, pillar, block);
    client_set_mode(client, MODE_SELECT);
    client->selection.has_box = true;
    client->selection.corners[0] = pillar.low;
    client->selection.corners[1] = pillar.high;
}

static void open_other_world(application *app, temp_dir *directory) {
    assert_ok(ui_close_world(&app->ui, &error));
    karst_world_desc desc = app->ui.world_desc;
    desc.path = temp_dir_get_path(directory, "other.karst");
    assert_ok(ui_open_world(&app->ui, &desc, &error));
}

static void wait_for_job(application *app) {
    assert_true(blueprint_job_is_running(&app->ui.session->blueprint_job));
    while (blueprint_job_is_running(&app->ui.session->blueprint_job)) {
        SDL_Delay(1);
        blueprint_menu_poll_job(&app->ui, &app->menus.blueprints);
    }
}

static void enter_text(application *app, const char *text) {
    send_key(app, SDL_SCANCODE_BACKSPACE, KMOD_CTRL);
    send_text(app, text);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
}

static void assert_pasting(const application *app, const char *expected_block) {
    const client *client = app->ui.session->client;
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
    assert_ptr_equal(client->tool, &tool_paste);
    const karst_block block = karst_clip_get(client->player->clipboard.clip, (karst_cell){}).block;
    assert_string_equal(karst_block_describe(client->world, block)->name, expected_block);
}

static void test_blueprint_is_shared_and_replaced_only_on_confirmation(void **state) {
    static const char name[] = "../a/b %41 \"é\"";
    application *app = open_application(*state, 160, 90);
    select_pillar(app, "brick");
    send_key(app, SDL_SCANCODE_S, KMOD_CTRL);
    enter_text(app, name);
    wait_for_job(app);

    select_pillar(app, "sand");
    send_key(app, SDL_SCANCODE_S, KMOD_CTRL);
    enter_text(app, name);
    assert_int_equal(app->menus.blueprints.page, BLUEPRINT_REPLACE);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE); // Cancel has the focus
    assert_false(blueprint_job_is_running(&app->ui.session->blueprint_job));

    open_other_world(app, *state);
    send_key(app, SDL_SCANCODE_B, KMOD_CTRL);
    const blueprint_list *list = &app->menus.blueprints.list;
    assert_int_equal(list->count, 1);
    assert_string_equal(list->items[0].name, name);
    enter_text(app, "A/B");
    assert_pasting(app, "brick");
    assert_false(app->ui.session->client->player->clipboard.is_imported);

    select_pillar(app, "sand");
    send_key(app, SDL_SCANCODE_S, KMOD_CTRL);
    enter_text(app, name);
    send_key(app, SDL_SCANCODE_TAB, KMOD_NONE);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    wait_for_job(app);
    select_pillar(app, "stone");
    send_key(app, SDL_SCANCODE_C, KMOD_CTRL);
    send_key(app, SDL_SCANCODE_B, KMOD_CTRL);
    enter_text(app, "é");
    assert_pasting(app, "sand");
    assert_ok(application_close(app, &error));
}

static void import_with_gamepad(application *app, const char *typed_path) {
    send_key(app, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    blueprint_menu_show(&app->ui, &app->menus.blueprints);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_UP, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 2);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_int_equal(app->ui.screen, SCREEN_FILES);
    enter_text(app, typed_path);
    wait_for_job(app);
}

// From the details of a blueprint, activates the button `offset` below Paste.
static void open_dialog(application *app, int offset) {
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_int_equal(app->menus.blueprints.page, BLUEPRINT_DETAILS);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, offset);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
}

static void test_import_rename_and_delete(void **state) {
    setenv("HOME", ((temp_dir *)*state)->path, true);
    buffer file = make_schem_file(2, (int3){1, 1, 1}, (const char *[]){"mod:pipe"}, 1, (int[]){0});
    temp_dir_write(*state, "pipe.schem", file.bytes, file.size);
    temp_dir_write(*state, "cut.schem", file.bytes, file.size / 2);
    buffer_free(&file);
    application *app = open_application(*state, 160, 90);
    const blueprint_list *list = &app->menus.blueprints.list;
    import_with_gamepad(app, "~/cut.schem");
    assert_non_null(strstr(app->ui.toast.text, "cut.schem: "));
    app->ui.toast = (toast){};
    import_with_gamepad(app, "~/pipe.schem");
    import_with_gamepad(app, "~/pipe.schem");
    assert_int_equal(list->count, 2);
    assert_string_equal(list->items[1].name, "pipe 2");

    open_dialog(app, 1); // the imported blueprint has the focus
    enter_text(app, "pipe");
    assert_string_equal(app->ui.toast.text, "There is already a blueprint called 'pipe'");
    enter_text(app, "Drain");
    assert_string_equal(list->items[0].name, "Drain");

    open_dialog(app, 2);
    assert_int_equal(list->count, 2);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_int_equal(list->count, 1);
    enter_text(app, "pipe");
    assert_pasting(app, "mod:pipe");
    assert_true(app->ui.session->client->player->clipboard.is_imported);
    assert_ok(application_close(app, &error));
}

static void test_only_visible_thumbnails_load(void **state) {
    application *app = open_application(*state, 160, 90);
    blueprint_menu_show(&app->ui, &app->menus.blueprints);
    for (int index = 0; index < 300; index++) {
        char name[64];
        snprintf(name, sizeof name, "karst/blueprints/%03d.kclip", index);
        temp_dir_write_text(*state, name, "damaged");
    }
    blueprint_menu_show(&app->ui, &app->menus.blueprints);
    const blueprint_list *list = &app->menus.blueprints.list;
    for (int frame = 0; frame < 8; frame++) {
        menus_run_pass(&app->menus, &app->ui, (menu_input){});
        assert_int_equal(list->items[11].is_loaded, frame > 0);
    }
    assert_false(list->items[30].is_loaded);
    assert_ok(application_close(app, &error));
}

static void test_clipboard_is_saved_during_play_and_restored_in_another_world(void **state) {
    application *app = open_application(*state, 160, 90);
    select_pillar(app, "brick");
    send_key(app, SDL_SCANCODE_C, KMOD_CTRL);
    while (!file_exists(temp_dir_get_path(*state, "karst/clipboard.kclip"))) {
        SDL_Delay(1);
        client_advance_frame(app->ui.session->client, 0);
    }
    select_pillar(app, "sand");
    send_key(app, SDL_SCANCODE_C, KMOD_CTRL);
    open_other_world(app, *state);
    send_key(app, SDL_SCANCODE_V, KMOD_CTRL);
    assert_pasting(app, "sand");

    assert_ok(ui_close_world(&app->ui, &error));
    temp_dir_write_text(*state, "karst/clipboard.kclip", "KCLP");
    open_other_world(app, *state);
    send_key(app, SDL_SCANCODE_V, KMOD_CTRL);
    client_event event = {};
    assert_true(event_queue_pop(&app->ui.session->client->events, &event));
    assert_non_null(strstr(event.text, "clipboard.kclip: the file is truncated"));
    select_pillar(app, "stone");
    send_key(app, SDL_SCANCODE_C, KMOD_CTRL);
    send_key(app, SDL_SCANCODE_V, KMOD_CTRL);
    assert_pasting(app, "stone");
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_blueprint_is_shared_and_replaced_only_on_confirmation),
        temp_dir_test(test_import_rename_and_delete),
        temp_dir_test(test_only_visible_thumbnails_load),
        temp_dir_test(test_clipboard_is_saved_during_play_and_restored_in_another_world)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// The screen for choosing a file.
#include "application_fixture.h"
#include "common/failure.h"
#include "platform/directory.h"

static bool accept_file(ui_context *, void *context, const char *path, karst_error *error) {
    SDL_strlcpy(context, get_base_name(path), PATH_SIZE);
    return !strstr(path, "rejected") || failure(error, KARST_ERROR_DATA, "it is rejected");
}

static void show_browser(application *app, char *accepted_name) {
    static const char *const extensions[] = {".png", nullptr};
    file_browser_show(&app->ui, (file_request){"Choose", extensions, accept_file, accepted_name,
                                               .parent = SCREEN_PAUSE});
}

static void test_browser_navigates_filters_and_accepts(void **state) {
    temp_dir *directory = *state;
    assert_true(directory_create(temp_dir_get_path(directory, "maps"), DIRECTORY_ACCESS_DEFAULT));
    static const char *const names[] = {"maps/b.PNG", "maps/a.txt", "maps/.a.png",
                                        "maps/rejected.png", "maps/Wide valley.png"};
    for (size_t index = 0; index < SDL_arraysize(names); index++)
        temp_dir_write(directory, names[index], "", 0);
    setenv("HOME", directory->path, true);
    application *app = open_application(directory, 160, 90);
    char accepted_name[PATH_SIZE] = "";

    show_browser(app, accepted_name);
    send_text(app, "~/maps");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_int_equal(app->menus.file_browser.list.count, 3);
    send_text(app, "rej");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_string_equal(app->ui.toast.text, "it is rejected");
    assert_int_equal(app->ui.screen, SCREEN_FILES);
    send_key(app, SDL_SCANCODE_BACKSPACE, KMOD_CTRL);
    send_text(app, "VALLEY wi");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_string_equal(accepted_name, "Wide valley.png");
    assert_int_equal(app->ui.screen, SCREEN_PAUSE);

    show_browser(app, accepted_name);
    press_button(app, SDL_CONTROLLER_BUTTON_DPAD_DOWN, 1);
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_string_equal(accepted_name, "b.PNG");
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_browser_navigates_filters_and_accepts)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// The limits of a sign's text, its command and its editor.
#include "application_fixture.h"
#include "sign_fixture.h"
#include "support/world.h"

#define FULL_LINE "0123456789abcdef0123456789abcdef"

static const karst_cell sign_cell = {0, 0, -2};

#define assert_normalized(source, expected)                                                        \
    do {                                                                                           \
        char text[SIGN_TEXT_SIZE];                                                                 \
        const bool is_same = sign_text_normalize((karst_bytes){source, sizeof(source) - 1}, text); \
        assert_string_equal(text, expected);                                                       \
        assert_int_equal(is_same,                                                                  \
                         sizeof(source) == sizeof(expected) && !strcmp(source, expected));         \
    } while (false)

static void test_text_is_normalized(void **) {
    assert_normalized("", "");
    assert_normalized("Café\n\nмир \n", "Café\n\nмир \n");
    assert_normalized("a\0b\tc\x1b\x7f\xc2\x85z", "a b c   z");
    assert_normalized("\xff\xc3 \xed\xa0\x80", "?? ???");
    assert_normalized(FULL_LINE, FULL_LINE);
    assert_normalized(FULL_LINE "x", FULL_LINE "\nx");
    assert_normalized("two " FULL_LINE, "two\n" FULL_LINE);
    assert_normalized("1\n2\n3\n4\n5\n6\n", "1\n2\n3\n4\n5\n6");
    assert_normalized("1\n2\n3\n4\n5\n6\n7", "1\n2\n3\n4\n5\n6…");
}

static void test_normalized_random_bytes_are_valid(void **) {
    static const char *const pieces[] = {"a", " ", "\n", "é", "😀", "\xc2", "\x80", "\t"};
    random_stream random = {1};
    for (int trial = 0; trial < 2000; trial++) {
        char source[4096] = "", text[SIGN_TEXT_SIZE];
        const int first = random_next_int(&random, 0, 7), last = random_next_int(&random, first, 7);
        for (int count = random_next_int(&random, 0, 400); count > 0; count--)
            SDL_strlcat(source, pieces[random_next_int(&random, first, last)], sizeof source);
        sign_text_normalize((karst_bytes){source, strlen(source)}, text);
        assert_true(sign_text_is_valid(text));
    }
}

static void assert_field(const application *app, const char *key, const char *expected) {
    karst_bytes metadata, value = {"", 0};
    assert_ok(karst_get_metadata(app->ui.session->world, sign_cell, &metadata, &error));
    karst_metadata_get_string(metadata, key, &value);
    assert_int_equal(value.size, strlen(expected));
    assert_memory_equal(value.data, expected, value.size);
    karst_bytes_free(metadata);
}

static void click_place_button(application *app) {
    for (int is_up = 0; is_up <= 1; is_up++)
        send_event(app, (SDL_Event){.button = {is_up ? SDL_MOUSEBUTTONUP : SDL_MOUSEBUTTONDOWN,
                                               .button = SDL_BUTTON_RIGHT, .state = !is_up}});
    assert_int_equal(app->ui.screen, SCREEN_SIGN);
}

// Places a sign in `sign_cell`, which opens the editor, and aims at its board.
static application *open_with_sign(void **state) {
    application *app = open_application(*state, 160, 90);
    client *client = app->ui.session->client;
    get_checksum(client->world, (karst_box){{-8, -8, -8}, {8, 8, 8}});
    client_tap_action(client, ACTION_CREATIVE);
    client_select_item(client, find_block(client->world, "sign"));
    camera_apply_rotation(client, 0, -0.68);
    click_place_button(app);
    camera_apply_rotation(client, 0, 0.25);
    return app;
}

static void test_editor_saves_cancels_and_undoes(void **state) {
    application *app = open_with_sign(state);
    store_sign_field(app->ui.session->world, sign_cell, "owner", "smith");
    send_text(app, "Caféé");
    send_key(app, SDL_SCANCODE_BACKSPACE, KMOD_NONE);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    send_text(app, "ир");
    send_key(app, SDL_SCANCODE_HOME, KMOD_NONE);
    send_text(app, "м");
    send_key(app, SDL_SCANCODE_UP, KMOD_NONE);
    send_key(app, SDL_SCANCODE_DELETE, KMOD_NONE);
    application_run_frame(app);
    send_key(app, SDL_SCANCODE_RETURN, KMOD_LCTRL);
    assert_int_equal(app->ui.screen, SCREEN_PLAY);
    assert_field(app, "text", "Cfé\nмир");
    assert_field(app, "owner", "smith");

    click_place_button(app);
    send_text(app, "!");
    send_key(app, SDL_SCANCODE_ESCAPE, KMOD_NONE);
    assert_field(app, "text", "Cfé\nмир");
    click_place_button(app);
    send_text(app, "?");
    press_button(app, SDL_CONTROLLER_BUTTON_A, 1);
    assert_field(app, "text", "Cfé\nмир?");
    client_tap_action(app->ui.session->client, ACTION_UNDO);
    assert_field(app, "text", "Cfé\nмир");
    assert_ok(application_close(app, &error));
}

static void test_editor_keeps_text_within_limits(void **state) {
    application *app = open_with_sign(state);
    for (int index = 0; index < 40; index++)
        send_text(app, "é");
    for (int index = 0; index < 10; index++)
        send_key(app, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_true(app->menus.sign_editor.hit_limit);
    assert_int_equal(strlen(app->menus.sign_editor.field.text), 2 * 40 + SIGN_MAX_LINES - 1);
    send_key(app, SDL_SCANCODE_ESCAPE, KMOD_NONE);

    // Stored text that exceeds the limits survives unless it is edited.
    store_sign_field(app->ui.session->world, sign_cell, "text", FULL_LINE "\t\xff");
    click_place_button(app);
    assert_string_equal(app->menus.sign_editor.field.text, FULL_LINE "\n?");
    send_key(app, SDL_SCANCODE_RETURN, KMOD_LCTRL);
    assert_field(app, "text", FULL_LINE "\t\xff");
    assert_ok(application_close(app, &error));
}

static void test_command_rejects_invalid_text_and_cells(void **state) {
    application *app = open_with_sign(state);
    client *client = app->ui.session->client;
    command invalid[] = {{COMMAND_SET_TEXT, .sign = {sign_cell, FULL_LINE "x"}},
                         {COMMAND_SET_TEXT, .sign = {sign_cell, "\n\n\n\n\n\n"}},
                         {COMMAND_SET_TEXT, .sign = {sign_cell, "\xff"}},
                         {COMMAND_SET_TEXT, .sign = {sign_cell, "\x1b"}}};
    for (int index = 0; index < (int)COUNT_OF(invalid); index++)
        assert_fails(client_try_send(client, &invalid[index], &error), "6 lines of 32");
    command on_grass = {COMMAND_SET_TEXT, .sign = {{0, -1, 0}, "x"}};
    assert_fails(client_try_send(client, &on_grass, &error), "no sign at 0,-1,0");
    assert_field(app, "text", "");
    assert_ok(application_close(app, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_text_is_normalized),
        cmocka_unit_test(test_normalized_random_bytes_are_valid),
        temp_dir_test(test_editor_saves_cancels_and_undoes),
        temp_dir_test(test_editor_keeps_text_within_limits),
        temp_dir_test(test_command_rejects_invalid_text_and_cells),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// Loading and saving the settings file.
#include "support/temp_dir.h"
#include "support/test.h"
#include "ui/user/settings_file.h"

#include <locale.h>
#include <uchar.h>

static void test_settings_round_trip(void **state) {
    settings saved = settings_get_defaults(false), loaded = settings_get_defaults(true);
    saved.values[SETTING_FIELD_OF_VIEW] = 95;
    saved.values[SETTING_INVERT] = true;
    bindings_assign_trigger(&saved.bindings, DEVICE_KEYS, ACTION_JUMP,
                            (trigger){TRIGGER_KEY, SDL_SCANCODE_W});
    bindings_assign_trigger(&saved.bindings, DEVICE_KEYS, ACTION_FLY,
                            (trigger){TRIGGER_KEY, SDL_SCANCODE_BACKSLASH});
    bindings_assign_trigger(&saved.bindings, DEVICE_KEYS, ACTION_PICK,
                            (trigger){TRIGGER_KEY, SDL_SCANCODE_NONUSBACKSLASH});
    bindings_assign_trigger(
        &saved.bindings, DEVICE_KEYS, ACTION_CUT,
        (trigger){TRIGGER_SHORTCUT, SDL_SCANCODE_TO_KEYCODE(SDL_SCANCODE_LANG1)});
    bindings_assign_trigger(&saved.bindings, DEVICE_PAD, ACTION_BREAK, (trigger){0});
    assert_int_equal(saved.bindings.triggers[DEVICE_KEYS][ACTION_FORWARD].code, SDL_SCANCODE_SPACE);
    const char *path = temp_dir_get_path(*state, "settings.lua");
    assert_ok(settings_save(&saved, &loaded, path, &error));
    assert_ok(settings_load(&loaded, path, nullptr, &error));
    assert_memory_equal(&loaded, &saved, sizeof saved);
}

static void test_settings_accept_bom_crlf_and_comma_locale(void **state) {
    temp_dir *directory = *state;
    setenv("LOCPATH", directory->path, true);
    assert_int_equal(system("localedef -i de_DE -f ISO-8859-1 \"$LOCPATH/de_DE\""), 0);
    assert_non_null(setlocale(LC_NUMERIC, "de_DE"));
    const char *path =
        temp_dir_write_text(directory, "s.lua", "\xef\xbb\xbfvolume = 12.5\r\nkey_jump = 'J'\r\n");
    settings loaded = settings_get_defaults(false), saved = loaded;
    assert_ok(settings_load(&loaded, path, nullptr, &error));
    loaded.values[SETTING_FIELD_OF_VIEW] = 70.5;
    assert_ok(settings_save(&loaded, &saved, path, &error));
    setlocale(LC_NUMERIC, "C");
    assert_ok(settings_load(&saved, path, nullptr, &error));
    assert_true(saved.values[SETTING_VOLUME] == 12.5 &&
                saved.values[SETTING_FIELD_OF_VIEW] == 70.5);
    assert_int_equal(saved.bindings.triggers[DEVICE_KEYS][ACTION_JUMP].code, SDL_SCANCODE_J);
}

static void test_settings_error_reports_line(void **state) {
    const char *invalid_lines[] = {"volume = 101", "volume = 0/0",
                                   "vsync = yes",  "key_jump = 'Hyperspace'",
                                   "volume = = 3", "while true do end"};
    for (size_t i = 0; i < sizeof invalid_lines / sizeof invalid_lines[0]; i++) {
        char text[100];
        snprintf(text, sizeof text, "\xef\xbb\xbfinvert = true\r\n\r\n%s\r\n", invalid_lines[i]);
        settings settings = settings_get_defaults(false);
        assert_fails(
            settings_load(&settings, temp_dir_write_text(*state, "s.lua", text), nullptr, &error),
            "s.lua:3:");
        assert_true(settings.values[SETTING_INVERT] == 0);
    }
    settings settings = settings_get_defaults(false);
    assert_fails(
        settings_load(&settings, temp_dir_write_text(*state, "s.lua", "\033Lua"), nullptr, &error),
        "s.lua: this is compiled");
    static const char16_t utf16[] = u"\ufeffvolume = 5";
    assert_fails(settings_load(&settings, temp_dir_write(*state, "s.lua", utf16, sizeof utf16),
                               nullptr, &error),
                 "s.lua: the file is UTF-16, and must be saved as UTF-8");
}

static void assert_file_text(const char *path, const char *expected) {
    char *text = SDL_LoadFile(path, nullptr);
    assert_string_equal(text, expected);
    SDL_free(text);
}

static void test_save_preserves_formatting(void **state) {
    const char *path = temp_dir_write_text(*state, "s.lua",
                                           "\xef\xbb\xbfvolume=10 -- quiet\r\n"
                                           "--[[\nvolume = 5\n]]\n"
                                           "colour = 'red'\n"
                                           "  key_fly = '-'; -- left hand\n"
                                           "sensitivity = 2 * 30\n"
                                           "invert = true -- the end");
    settings before = settings_get_defaults(false);
    karst_error warning;
    assert_ok(settings_load(&before, path, &warning, &error));
    assert_non_null(strstr(warning.message, "s.lua:5: there is no setting 'colour'"));
    settings now = before, loaded = settings_get_defaults(false);
    now.values[SETTING_VOLUME] = 45;
    now.values[SETTING_SENSITIVITY] = 70;
    bindings_assign_trigger(&now.bindings, DEVICE_KEYS, ACTION_FLY,
                            (trigger){TRIGGER_KEY, SDL_SCANCODE_F9});
    assert_ok(settings_save(&now, &before, path, &error));
    assert_file_text(path,
                     "\xef\xbb\xbfvolume=45 -- quiet\r\n"
                     "--[[\nvolume = 5\n]]\n"
                     "colour = 'red'\n"
                     "  key_fly = \"F9\"; -- left hand\n"
                     "sensitivity = 2 * 30\n"
                     "invert = true -- the end\n"
                     "sensitivity = 70\n"
                     "key_smaller = \"F\"\n"); // swapped when ACTION_FLY was rebound
    assert_ok(settings_load(&loaded, path, nullptr, &error));
    assert_memory_equal(&loaded, &now, sizeof now);
}

static void test_save_preserves_concurrent_edits(void **state) {
    settings before = settings_get_defaults(false), now = before;
    now.values[SETTING_INVERT] = true;
    const char *path = temp_dir_write_text(*state, "s.lua", "volume = 5\n");
    assert_ok(settings_save(&now, &before, path, &error));
    assert_file_text(path, "volume = 5\ninvert = true\n");
    const char *const invalid_files[] = {"volume = loud\n", "volume = 5 return\n"};
    for (size_t i = 0; i < SDL_arraysize(invalid_files); i++) {
        path = temp_dir_write_text(*state, "s.lua", invalid_files[i]);
        assert_fails(settings_save(&now, &before, path, &error), "s.lua");
        assert_file_text(path, invalid_files[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_settings_round_trip),
        temp_dir_test(test_settings_accept_bom_crlf_and_comma_locale),
        temp_dir_test(test_settings_error_reports_line),
        temp_dir_test(test_save_preserves_formatting),
        temp_dir_test(test_save_preserves_concurrent_edits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

// The whole application in an offscreen window, driven by synthetic SDL events.
#pragma once

#include "driver_leaks.h"
#include "support/temp_dir.h"
#include "support/test.h"
#include "ui/application.h"

static inline application *open_application_with_mods(temp_dir *directory, int width, int height,
                                                      mod_options mods) {
    setenv("XDG_DATA_HOME", directory->path, true);
    setenv("XDG_CONFIG_HOME", directory->path, true);
    setenv("SDL_AUDIODRIVER", "dummy", true);
    application_desc desc = {.world = {.terrain = "flat", .workers = KARST_NO_WORKERS},
                             .mods = mods,
                             .window = {"Karst", width, height, .offscreen = true},
                             .overrides[SETTING_VIEW] = {true, KARST_MIN_VIEW}};
    application *app;
    assert_ok(application_open(&app, &desc, &error));
    return app;
}

static inline application *open_application(temp_dir *directory, int width, int height) {
    return open_application_with_mods(directory, width, height, (mod_options){});
}

static inline void send_event(application *app, SDL_Event event) {
    SDL_PushEvent(&event);
    input_poll_events(&app->input);
}

static inline void press_button(application *app, SDL_GameControllerButton button, int times) {
    for (int i = 1; i <= 2 * times; i++)
        send_event(
            app, (SDL_Event){.cbutton = {i % 2 ? SDL_CONTROLLERBUTTONDOWN : SDL_CONTROLLERBUTTONUP,
                                         .button = (Uint8)button, .state = i % 2}});
}

static inline void drop_file(application *app, const char *path) {
    SDL_Event event = {.type = SDL_DROPFILE};
    assert_true(SDL_asprintf(&event.drop.file, "%s", path) > 0); // the event handler frees it
    send_event(app, event);
}

static inline void press_key(SDL_Scancode scancode, SDL_Keymod modifiers) {
    SDL_Keysym key = {scancode, SDL_GetKeyFromScancode(scancode), .mod = (Uint16)modifiers};
    SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYDOWN, .state = SDL_PRESSED, .keysym = key}});
}

// Unlike press_key, this also handles the event.
static inline void send_key(application *app, SDL_Scancode scancode, SDL_Keymod modifiers) {
    press_key(scancode, modifiers);
    input_poll_events(&app->input);
}

static inline void send_text(application *app, const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    send_event(app, event);
}

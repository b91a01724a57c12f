// State that all screens share: the window, the settings, the session and the current screen. It
// depends on none of the screens.
#pragma once

#include "render/gl/window.h"
#include "ui/play/session.h"
#include "ui/toolkit/line_icons.h"
#include "ui/toolkit/toast.h"
#include "ui/toolkit/widgets.h"
#include "ui/user/mod_bindings.h"
#include "ui/user/preferences.h"
#include "ui/user/world_list.h"

typedef enum screen {
    SCREEN_PLAY,
    SCREEN_PALETTE, // the simulation keeps running from this until SCREEN_PAUSE, or with others
                    // always
    SCREEN_OPTIONS,
    SCREEN_HISTORY,
    SCREEN_BLEND,
    SCREEN_CONSOLE,
    SCREEN_EXPORT,
    SCREEN_DROP,
    SCREEN_SIGN,
    SCREEN_FILES,
    SCREEN_BLUEPRINTS,
    SCREEN_MAP,
    SCREEN_FORM,
    SCREEN_CHAT,
    SCREEN_PLAYERS,
    SCREEN_PLAYER,
    SCREEN_BAN,
    SCREEN_PHOTO, // the panel of photo mode, which is otherwise SCREEN_PLAY
    SCREEN_PAUSE,
    SCREEN_MOD_KEYS,
    SCREEN_INVITE,
    SCREEN_SAVE_FAILURE,
    SCREEN_SETTINGS,
    SCREEN_CONTROLS,
    SCREEN_WORLDS,
    SCREEN_NEW_WORLD,
    SCREEN_RENAME,
    SCREEN_DELETE,
    SCREEN_JOIN,
    SCREEN_CONNECTING,
    SCREEN_DISCONNECTED,
} screen;

// While `active`, the next trigger on `device` is bound to `action`.
typedef struct binding_capture {
    bool active;
    device device;
    action action;                      // ACTION_COUNT for the key of a mod
    char mod_key_name[ELEMENT_ID_SIZE]; // otherwise empty
} binding_capture;

typedef struct save_failure {
    karst_error error; // set while saving fails
    bool quitting;     // the pending request is to quit, and not to show the world list
} save_failure;

struct ui_context;

// What SCREEN_FILES asks the user for: see file_browser_show.
typedef struct file_request {
    const char *title;
    const char *const *extensions; // of the files to list, such as ".png"; ends with nullptr
    // If it fails, `error` is shown and the browser stays open. It may show another screen.
    bool (*accept)(struct ui_context *ui, void *context, const char *path, karst_error *error);
    void *context;
    screen parent; // shown after `accept` succeeds, or the user cancels
    bool is_new;   // the browser has not yet read its directory
} file_request;

typedef struct ui_context {
    karst_world_desc world_desc; // command-line options that apply to every world
    mod_options mod_options;     // likewise
    const char *title;
    bool unattended;

    gl_window window;
    SDL_Rect windowed_rect; // the bounds to restore after an explicit full-screen resize
    painter painter;
    widgets widgets;
    toast toast;
    line_icons line_icons;

    preferences preferences;
    mod_bindings mod_bindings;
    device last_device; // selects the labels in the key guide
    binding_capture capture;

    sim_runner runner; // for the simulation of each session
    session *session;  // nullptr while no world is open
    world_list worlds;
    save_failure save_failure;
    file_request file_request;
    screen screen;
    double frame_start;
    bool screenshot_requested; // of the next frame
    bool quitting;
} ui_context;

void ui_show_screen(ui_context *ui, screen screen);
void ui_show_world_list(ui_context *ui); // rescans the directory

// Sets relative mouse mode and text input to suit the current screen and camera.
void ui_update_input_mode(ui_context *ui);

// Converts the window coordinates `x` and `y` to the painter's logical units.
SDL_FPoint ui_convert_window_point(const ui_context *ui, int x, int y);

// Resizes the painter to the window's drawable size.
void ui_update_size(ui_context *ui);

double ui_get_setting(const ui_context *ui, setting setting);
void ui_set_setting(ui_context *ui, setting setting, double value);
void ui_apply_settings(ui_context *ui); // vsync and full screen

constexpr double RADIANS_PER_MOUSE_COUNT = 0.0026;

typedef struct look_delta {
    double right, up; // in radians
} look_delta;

// Applies the sensitivity and inversion settings to a rotation by `right` and `down` radians.
look_delta ui_scale_look(const ui_context *ui, double right, double down);

// Returns the label of `action` on the last device used, or else on the keyboard.
trigger_text ui_get_action_label(const ui_context *ui, action action);

// Lists the keys of the session's mods, or none if no world is open.
mod_keys ui_list_mod_keys(const ui_context *ui);

void ui_press_mod_key(const ui_context *ui, const mod_key *key);

// Shows `error` as a toast unless `succeeded`, and returns `succeeded`.
bool ui_show_error_if_failed(ui_context *ui, bool succeeded, const karst_error *error);

// The same, but bad input is shown as a brief rejection.
bool ui_show_rejection_if_failed(ui_context *ui, bool succeeded, const karst_error *error);

bool ui_open_world(ui_context *ui, const karst_world_desc *desc, karst_error *error);
bool ui_open_guest_session(ui_context *ui, multiplayer *guest, karst_error *error); // takes `guest`
bool ui_close_world(ui_context *ui, karst_error *error); // succeeds if none is open

// Closes the world even if saving fails. request_world_exit asks for confirmation first.
void ui_exit_to_world_list(ui_context *ui);

// Draws the world, or a backdrop if none is open.
bool ui_draw_scene(const ui_context *ui, bool with_overlays, karst_error *error);

// Returns a painter for a frame drawn outside the main loop, even during a menu pass.
painter ui_make_standalone_painter(const ui_context *ui);

#include "ui/context.h"

#include "client/clipboard_file.h"
#include "platform/clock.h"
#include "shared/world_location.h"
#include "ui/play/multiplayer.h"
#include "ui/play/world_view.h"
#include "ui/user/screenshots.h"

static const float reference_height = 900; // in pixels; the interface scales up in taller windows

bool ui_show_error_if_failed(ui_context *ui, bool succeeded, const karst_error *error) {
    if (!succeeded)
        toast_show_message(&ui->toast, TOAST_ERROR, error->message);
    return succeeded;
}

bool ui_show_rejection_if_failed(ui_context *ui, bool succeeded, const karst_error *error) {
    if (!succeeded)
        toast_show_message(&ui->toast,
                           error->status == KARST_ERROR_ARGUMENT ||
                                   error->status == KARST_ERROR_LIMIT
                               ? TOAST_REJECTION
                               : TOAST_ERROR,
                           error->message);
    return succeeded;
}

double ui_get_setting(const ui_context *ui, setting setting) {
    return preferences_get(&ui->preferences, setting);
}

look_delta ui_scale_look(const ui_context *ui, double right, double down) {
    double speed = ui_get_setting(ui, SETTING_SENSITIVITY) / 100;
    return (look_delta){right * speed,
                        down * (ui_get_setting(ui, SETTING_INVERT) != 0 ? speed : -speed)};
}

trigger_text ui_get_action_label(const ui_context *ui, action action) {
    const bindings *bindings = &ui->preferences.settings.bindings;
    trigger on_device = bindings->triggers[ui->last_device][action];
    return trigger_get_label(on_device.kind ? on_device : bindings->triggers[DEVICE_KEYS][action]);
}

mod_keys ui_list_mod_keys(const ui_context *ui) {
    return ui->session ? mod_bindings_resolve(&ui->mod_bindings, &ui->preferences.settings.bindings,
                                              ui->session->client->player->interface)
                       : (mod_keys){};
}

void ui_press_mod_key(const ui_context *ui, const mod_key *key) {
    command press = {.type = COMMAND_PRESS_KEY};
    SDL_strlcpy(press.key_name, key->info->id, sizeof press.key_name);
    client_send(ui->session->client, &press);
}

// Returns pixels per window coordinate, which exceeds 1 on a high-DPI display.
static float get_pixel_ratio(const ui_context *ui) {
    int units, pixels;
    SDL_GetWindowSize(ui->window.sdl, &units, nullptr);
    SDL_GL_GetDrawableSize(ui->window.sdl, &pixels, nullptr);
    return (float)pixels / (float)SDL_max(units, 1);
}

void ui_update_size(ui_context *ui) {
    int width, height;
    SDL_GL_GetDrawableSize(ui->window.sdl, &width, &height);
    float base_scale = fmaxf(get_pixel_ratio(ui), (float)height / reference_height);
    // The scale is frozen during a drag, so that the slider stays under the cursor.
    float scale = ui->widgets.dragging
                      ? ui->painter.scale
                      : base_scale * (float)ui_get_setting(ui, SETTING_SCALE) / 100;
    painter_resize(&ui->painter, SDL_max(width, 1), SDL_max(height, 1), scale);
}

SDL_FPoint ui_convert_window_point(const ui_context *ui, int x, int y) {
    float units = get_pixel_ratio(ui) / ui->painter.scale;
    return (SDL_FPoint){((float)x + 0.5F) * units, ((float)y + 0.5F) * units};
}

static void set_window_rect(SDL_Window *window, SDL_Rect bounds) {
    SDL_SetWindowSize(window, bounds.w, bounds.h);
    SDL_SetWindowPosition(window, bounds.x, bounds.y);
}

// SDL sends a request to the window manager and assumes success. A borderless window may have no
// manager, so it is also moved and resized explicitly.
static void set_full_screen(ui_context *ui, bool enabled) {
    SDL_Window *window = ui->window.sdl;
    if (enabled == ((SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN) != 0))
        return;
    SDL_Rect *windowed_rect = &ui->windowed_rect, display;
    int border;
    SDL_GetWindowBordersSize(window, &border, nullptr, nullptr, nullptr);
    if (enabled && !border &&
        SDL_GetDisplayBounds(SDL_GetWindowDisplayIndex(window), &display) == 0) {
        SDL_GetWindowPosition(window, &windowed_rect->x, &windowed_rect->y);
        SDL_GetWindowSize(window, &windowed_rect->w, &windowed_rect->h);
        set_window_rect(window, display);
    }
    SDL_SetWindowFullscreen(window, enabled ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    if (!enabled && !SDL_RectEmpty(windowed_rect)) {
        set_window_rect(window, *windowed_rect);
        *windowed_rect = (SDL_Rect){0};
    }
}

void ui_apply_settings(ui_context *ui) {
    SDL_GL_SetSwapInterval((int)ui_get_setting(ui, SETTING_VSYNC));
    set_full_screen(ui, ui_get_setting(ui, SETTING_FULL_SCREEN) != 0);
}

void ui_set_setting(ui_context *ui, setting setting, double value) {
    preferences_set(&ui->preferences, setting, value);
    ui_apply_settings(ui);
}

// On leaving relative mode, the cursor would otherwise reappear at an arbitrary position and move a
// menu's focus.
static void centre_cursor(ui_context *ui) {
    int width, height;
    SDL_GetWindowSize(ui->window.sdl, &width, &height);
    SDL_WarpMouseInWindow(ui->window.sdl, width / 2, height / 2);
    SDL_FPoint centre = ui_convert_window_point(ui, width / 2, height / 2);
    ui->widgets.mouse_x = centre.x;
    ui->widgets.mouse_y = centre.y;
}

void ui_update_input_mode(ui_context *ui) {
    bool playing = ui->screen == SCREEN_PLAY;
    bool captured = playing && !ui->session->client->camera.orbiting && !ui->unattended;
    if (!captured && SDL_GetRelativeMouseMode())
        centre_cursor(ui);
    SDL_SetRelativeMouseMode(captured);
    if (!playing) // input_poll_events stops it
        SDL_StartTextInput();
    // A gamepad does not reset the screensaver's timer.
    if (ui->screen < SCREEN_PAUSE)
        SDL_DisableScreenSaver();
    else
        SDL_EnableScreenSaver();
}

void ui_show_screen(ui_context *ui, screen screen) {
    if (ui->session)
        client_release_all_actions(ui->session->client);
    ui->screen = screen;
    widgets_reset(&ui->widgets);
    ui_update_input_mode(ui);
}

void ui_show_world_list(ui_context *ui) {
    karst_error error;
    ui_show_error_if_failed(ui, world_list_scan_directory(&ui->worlds, &error), &error);
    ui_show_screen(ui, SCREEN_WORLDS);
}

static void draw_backdrop(const painter *painter) {
    painter_begin(painter);
    painter_draw_gradient(painter, painter->clip, (rgba){0.13F, 0.3F, 0.38F, 1},
                          (rgba){0.3F, 0.24F, 0.36F, 1});
}

bool ui_draw_scene(const ui_context *ui, bool with_overlays, karst_error *error) {
    if (!ui->session) {
        draw_backdrop(&ui->painter);
        return true;
    }
    scene options = {.width = ui->painter.pixel_width,
                     .height = ui->painter.pixel_height,
                     .camera.field_of_view = ui_get_setting(ui, SETTING_FIELD_OF_VIEW),
                     .shadows = ui_get_setting(ui, SETTING_SHADOWS) != 0,
                     .antialias = ui_get_setting(ui, SETTING_ANTIALIAS) != 0,
                     .low_quality = ui->window.software};
    return world_view_draw(ui->session, options, with_overlays, error);
}

painter ui_make_standalone_painter(const ui_context *ui) {
    painter painter = ui->painter;
    painter.input_only = false;
    painter_reset_clip(&painter);
    painter_begin(&painter);
    return painter;
}

static void present_loading_screen(const ui_context *ui) {
    painter painter = ui_make_standalone_painter(ui);
    draw_backdrop(&painter);
    painter_draw_text(&painter, painter.clip, set_alignment(TITLE_TEXT, ALIGN_CENTRE), "Loading…");
    gl_window_present(&ui->window);
}

static void start_playing(ui_context *ui, const char *world_title) {
    sim_set_runner(ui->session->sim, ui->runner);
    file_path clipboard_path;
    if (!ui->unattended && user_directory_get_path(DIRECTORY_DATA, "clipboard" KARST_CLIP_EXTENSION,
                                                   &clipboard_path, nullptr))
        clipboard_file_open(ui->session->client, clipboard_path.text);
    char title[FILENAME_MAX];
    snprintf(title, sizeof title, "%s - Karst", world_title);
    SDL_SetWindowTitle(ui->window.sdl, title);
    ui->frame_start = get_monotonic_seconds();
    ui_show_screen(ui, SCREEN_PLAY);
}

bool ui_open_world(ui_context *ui, const karst_world_desc *desc, karst_error *error) {
    present_loading_screen(ui);
    if (!session_open(&ui->session, desc, &ui->mod_options,
                      (mesher_choice)ui_get_setting(ui, SETTING_MESHER), error))
        return false;
    ui->mod_options.removed_name = nullptr;
    start_playing(ui, world_name_from_path(location_describe(desc->path).text).text);
    return true;
}

bool ui_open_guest_session(ui_context *ui, multiplayer *guest, karst_error *error) {
    if (!session_open_as_guest(&ui->session, guest,
                               (mesher_choice)ui_get_setting(ui, SETTING_MESHER), error))
        return false;
    start_playing(ui, address_format(&guest->invite.address).text);
    return true;
}

bool ui_close_world(ui_context *ui, karst_error *error) {
    if (ui->session && !session_is_guest(ui->session) && !ui->session->loading &&
        ui_draw_scene(ui, false, nullptr))
        thumbnail_save(&ui->painter, ui->session->world);
    bool saved = session_close(ui->session, error);
    ui->session = nullptr;
    ui->save_failure = (save_failure){0};
    return saved;
}

void ui_exit_to_world_list(ui_context *ui) {
    karst_error error;
    ui_show_error_if_failed(ui, ui_close_world(ui, &error), &error);
    SDL_SetWindowTitle(ui->window.sdl, ui->title);
    ui_show_world_list(ui);
}

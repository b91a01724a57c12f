#include "ui/application.h"

#include "common/failure.h"
#include "platform/clock.h"
#include "ui/menus/export_menu.h"
#include "ui/menus/photo_menu.h"
#include "ui/menus/save_failure.h"
#include "ui/play/chat.h"
#include "ui/play/multiplayer.h"
#include "ui/user/screenshots.h"

enum { IDLE_MILLISECONDS = 200, BUSY_MENU_MILLISECONDS = 30, NETWORK_MILLISECONDS = 15 };

static bool open_initial_screen(ui_context *ui, karst_error *error) {
    karst_world_desc desc = ui->world_desc;
    if (desc.path)
        return ui_open_world(ui, &desc, error);
    if (!world_list_scan_directory(&ui->worlds, error))
        return false;
    if (ui->worlds.count > 0) {
        ui_show_screen(ui, SCREEN_WORLDS);
        return true;
    }
    file_path path;
    desc.path = path.text;
    return world_list_make_path("My world", &path, error) && ui_open_world(ui, &desc, error);
}

static bool start_joining(application *app, const application_desc *desc, karst_error *error) {
    join_menu *menu = &app->menus.join;
    return join_menu_connect(&app->ui, menu, desc->invite_url, desc->player_name) ||
           failure(error, menu->error.status, "%s", menu->error.message);
}

static void load_settings(application *app) {
    karst_error error;
    if (!ui_show_error_if_failed(&app->ui, preferences_load(&app->ui.preferences, &error), &error))
        fprintf(stderr, "karst: %s\n", error.message);
    if (!ui_show_error_if_failed(&app->ui, mod_bindings_load(&app->ui.mod_bindings, &error),
                                 &error))
        fprintf(stderr, "karst: %s\n", error.message);
    app->hud.help = app->ui.preferences.first_launch;
}

static void save_settings(ui_context *ui) {
    karst_error error;
    ui_show_error_if_failed(ui, preferences_save(&ui->preferences, &error), &error);
}

bool application_open(application **out_app, const application_desc *desc, karst_error *error) {
    application *app = *out_app = calloc(1, sizeof *app);
    if (!app)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the window");
    ui_context *ui = &app->ui;
    app->input = (input){.ui = ui, .hud = &app->hud, .menus = &app->menus};
    app->runner = (command_runner){.ui = ui, .hud = &app->hud};
    ui->runner = (sim_runner){command_runner_run, &app->runner};
    app->offscreen = desc->window.offscreen;
    ui->world_desc = desc->world;
    ui->mod_options = desc->mods;
    ui->title = desc->window.title;
    ui->unattended = desc->unattended;
    ui->widgets.painter = &ui->painter;
    memcpy(ui->preferences.overrides, desc->overrides, sizeof desc->overrides);
    if (!gl_window_open(&ui->window, &desc->window, error)) {
        free(app);
        return false;
    }
    if (painter_open(&ui->painter, error)) {
        ui->preferences.settings = settings_get_defaults(ui->window.software);
        if (!desc->unattended)
            load_settings(app);
        ui_apply_settings(ui);
        ui_update_size(ui);
        input_add_event_watch(&app->input);
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
        if (desc->invite_url ? start_joining(app, desc, error) : open_initial_screen(ui, error))
            return true;
    }
    ui->preferences.changed = false;
    application_close(app, nullptr);
    return false;
}

bool application_close(application *app, karst_error *error) {
    ui_context *ui = &app->ui;
    save_settings(ui);
    bool saved = ui_close_world(ui, error);
    join_menu_cancel_connection(&app->menus.join);
    console_free(&app->menus.console);
    blueprint_list_free(&app->menus.blueprints.list);
    file_browser_free(&app->menus.file_browser);
    world_list_free(&ui->worlds);
    command_runner_free(&app->runner);
    input_remove_event_watch(&app->input);
    line_icons_free(&ui->line_icons);
    painter_close(&ui->painter);
    gl_window_close(&ui->window);
    free(app);
    return saved;
}

static bool is_hidden(const application *app) {
    return !app->offscreen &&
           SDL_GetWindowFlags(app->ui.window.sdl) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED);
}

static bool is_playing(const application *app) {
    return app->ui.screen < SCREEN_PAUSE && !is_hidden(app);
}

// A world that is shared with other players is never paused.
static bool is_shared(const application *app) {
    return app->ui.session && app->ui.session->multiplayer;
}

static int get_idle_milliseconds(const application *app) {
    return is_shared(app) || app->menus.join.connecting ? NETWORK_MILLISECONDS
           : app->pending_frame_count                   ? BUSY_MENU_MILLISECONDS
                                                        : IDLE_MILLISECONDS;
}

static bool needs_redraw(const application *app) {
    const ui_context *ui = &app->ui;
    bool loading = ui->session ? session_get_load_progress(ui->session) < 1
                               : world_list_has_unloaded_entry(&ui->worlds);
    return loading || is_shared(app) || app->menus.join.connecting || toast_is_fading(&ui->toast) ||
           input_is_repeating(&app->input);
}

static toast_kind get_toast_kind(client_event_type kind) {
    return kind == EVENT_REJECTED ? TOAST_REJECTION
           : kind == EVENT_RESULT ? TOAST_RESULT
                                  : TOAST_NOTICE;
}

static void dispatch_client_events(ui_context *ui) {
    session *session = ui->session;
    audio_set_volume(session->sounds.audio, ui_get_setting(ui, SETTING_VOLUME) / 100);
    audio_set_listener(session->sounds.audio, camera_get_position(session->client),
                       camera_get_forward(session->client));
    if (session->mod_toast.seconds > 0) // a reload replaces the error that it has fixed
        ui->toast = session->mod_toast;
    session->mod_toast.seconds = 0;
    for (client_event event; event_queue_pop(&session->client->events, &event);) {
        sounds_play_event(&session->sounds, session->client, &event, session->seconds);
        effects_handle_event(&session->effects, session->world, &event);
        if (*event.text)
            toast_show_message(&ui->toast, get_toast_kind(event.type), event.text);
    }
}

// The client runs before the world's update, so that its edits appear in this frame's meshes.
static void advance_session(ui_context *ui, double seconds, bool running) {
    session *session = ui->session;
    session->seconds += seconds;
    client_advance_frame(session->client, seconds);
    effects_advance(&session->effects, session->world, seconds);
    dispatch_client_events(ui);
    chat_receive_messages(session);
    export_menu_poll_exporter(ui);
    karst_error error;
    mesher_choice mesher = (mesher_choice)ui_get_setting(ui, SETTING_MESHER);
    if (mesher != session->mesher &&
        !ui_show_error_if_failed(ui, session_set_mesher(session, mesher, &error), &error))
        ui_set_setting(ui, SETTING_MESHER, MESHER_AUTO);
    // Reopening the viewer is deferred until a slider drag ends.
    bool is_deferred = ui->widgets.dragging && session->view;
    int view = is_deferred ? session->view : (int)ui_get_setting(ui, SETTING_VIEW);
    int detail = is_deferred ? session->detail : (int)ui_get_setting(ui, SETTING_DETAIL);
    if (session->multiplayer)
        multiplayer_update(session->multiplayer, session->client, view, seconds);
    // No ticks run while paused, so the periodic save would not happen.
    if (!running)
        ui_show_error_if_failed(ui, sim_save(session->sim, &error), &error);
    save_failure_handle_update(ui, session_update(session, view, detail, &error), &error);
}

// Commits a brush operation that finished during drawing. Its meshing then overlaps the buffer
// swap, so it appears in the next frame.
static void collect_brush_ops(ui_context *ui) {
    session *session = ui->session;
    karst_error error;
    if (session && session->viewer && sim_has_pending_brush_ops(session->sim))
        save_failure_handle_update(
            ui, session_update(session, session->view, session->detail, &error), &error);
}

static void save_screenshot(ui_context *ui) {
    file_path path;
    karst_error error;
    if (!ui_show_error_if_failed(ui, screenshot_save(&ui->painter, &path, &error), &error))
        return;
    char notice[sizeof path.text + 16];
    snprintf(notice, sizeof notice, "Saved %s", path.text);
    toast_show_message(&ui->toast, TOAST_NOTICE, notice);
}

static void draw_interface(application *app) {
    ui_context *ui = &app->ui;
    if (ui->screen != SCREEN_PLAY)
        menus_run_pass(&app->menus, ui, (menu_input){0});
    else if (ui_is_in_photo_mode(ui))
        photo_menu_draw_hints(ui);
    else
        hud_draw(&app->hud, ui);
    // TOAST_NOTICE is hidden in menus and screenshots.
    const bool shows_notices = ui->screen == SCREEN_PLAY || ui->screen == SCREEN_PHOTO;
    if (ui->toast.kind != TOAST_NOTICE || (shows_notices && !ui->screenshot_requested))
        toast_draw(&ui->toast, &ui->painter);
}

static void draw_frame(application *app) {
    ui_context *ui = &app->ui;
    karst_error error;
    if (ui->screen != SCREEN_MAP) // which covers the window
        ui_show_error_if_failed(ui, ui_draw_scene(ui, true, &error), &error);
    painter_begin(&ui->painter);
    if (!ui->screenshot_requested || !ui_is_in_photo_mode(ui))
        draw_interface(app);
    if (ui->screenshot_requested)
        save_screenshot(ui);
    ui->screenshot_requested = false;
    collect_brush_ops(ui);
    gl_window_present(&ui->window);
}

void application_run_frame(application *app) {
    ui_context *ui = &app->ui;
    const bool was_playing = is_playing(app), was_running = was_playing || is_shared(app);
    if (!was_playing)
        SDL_WaitEventTimeout(nullptr, get_idle_milliseconds(app));
    bool had_input = input_poll_events(&app->input);
    const screen previous_screen = ui->screen;
    join_menu_poll_connection(ui, &app->menus.join);
    had_input |= ui->screen != previous_screen;

    double seconds = get_monotonic_seconds() - ui->frame_start;
    ui->frame_start += seconds;
    input_advance(&app->input, seconds);
    toast_advance(&ui->toast, seconds);
    if (ui->session) {
        hud_advance(&app->hud, ui->session, seconds);
        blueprint_menu_poll_job(ui, &app->menus.blueprints);
        advance_session(ui, was_running ? seconds : 0, is_playing(app) || is_shared(app));
    }
    // Two frames, because a driver may apply a window resize one frame late.
    if (was_running || had_input || needs_redraw(app))
        app->pending_frame_count = 2;
    if (is_hidden(app))
        app->pending_frame_count = 0;
    if (app->pending_frame_count > 0) {
        app->pending_frame_count--;
        draw_frame(app);
    }
    if (!ui->widgets.dragging)
        save_settings(ui);
}

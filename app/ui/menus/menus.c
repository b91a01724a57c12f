#include "ui/menus/menus.h"

#include "ui/menus/blend_menu.h"
#include "ui/menus/export_menu.h"
#include "ui/menus/height_map_menu.h"
#include "ui/menus/history_menu.h"
#include "ui/menus/options_menu.h"
#include "ui/menus/pause_menu.h"
#include "ui/menus/photo_menu.h"
#include "ui/menus/save_failure.h"
#include "ui/menus/settings_menus.h"

static void show_blueprints(menus *menus, ui_context *ui) {
    blueprint_menu_show(ui, &menus->blueprints);
}
static void show_save_form(menus *menus, ui_context *ui) {
    blueprint_menu_show_save_form(ui, &menus->blueprints);
}
static void show_import_browser(menus *menus, ui_context *ui) {
    drop_menu_show_browser(ui, &menus->drop);
}
static void show_map(menus *menus, ui_context *ui) { map_menu_show(ui, &menus->map); }

// The screens that client_request_screen opens. Either function, if it is set, opens the screen
// itself.
static const struct {
    const char *name;
    screen screen;
    void (*show)(ui_context *ui);
    void (*show_with_state)(menus *menus, ui_context *ui);
} named_screens[] = {
    {"history", .show = history_menu_show},
    {"blend", .screen = SCREEN_BLEND},
    {"export", .show = export_menu_show},
    {"import", .show_with_state = show_import_browser},
    {"height_map", .show = height_map_menu_show},
    {"blueprints", .show_with_state = show_blueprints},
    {"save_blueprint", .show_with_state = show_save_form},
    {"map", .show_with_state = show_map},
    {"photo", .show = photo_menu_enter},
};

void menus_open_requested_screen(menus *menus, ui_context *ui) {
    // A chat command may show a form.
    form_menu_poll(ui, &menus->form, ui->screen == SCREEN_CHAT && !*menus->chat.entry.text);
    const char *name = ui->session ? ui->session->client->requested_screen : nullptr;
    if (!name)
        return;
    ui->session->client->requested_screen = nullptr;
    for (size_t index = 0; index < SDL_arraysize(named_screens); index++) {
        if (strcmp(named_screens[index].name, name) != 0)
            continue;
        if (named_screens[index].show)
            named_screens[index].show(ui);
        else if (named_screens[index].show_with_state)
            named_screens[index].show_with_state(menus, ui);
        else
            ui_show_screen(ui, named_screens[index].screen);
    }
}

// Returns the parent screen, which the back button opens.
static screen run_screen(menus *menus, ui_context *ui) {
    screen root = ui->session ? SCREEN_PAUSE : SCREEN_WORLDS;
    switch (ui->screen) {
    case SCREEN_PALETTE:
        return run_palette(ui, &menus->palette);
    case SCREEN_OPTIONS:
        run_options_menu(ui, &menus->palette);
        return SCREEN_PLAY;
    case SCREEN_HISTORY:
        run_history_menu(ui);
        return SCREEN_PLAY;
    case SCREEN_BLEND:
        run_blend_menu(ui, &menus->palette);
        return SCREEN_OPTIONS;
    case SCREEN_CONSOLE:
        run_console_screen(ui, &menus->console);
        return SCREEN_PLAY;
    case SCREEN_EXPORT:
        run_export_menu(ui, &menus->layers);
        return SCREEN_PLAY;
    case SCREEN_DROP:
        run_drop_menu(ui, &menus->drop);
        return SCREEN_PLAY;
    case SCREEN_SIGN:
        run_sign_editor(ui, &menus->sign_editor);
        return SCREEN_PLAY;
    case SCREEN_FILES:
        run_file_browser(ui, &menus->file_browser);
        return ui->file_request.parent;
    case SCREEN_BLUEPRINTS:
        run_blueprint_menu(ui, &menus->blueprints);
        return SCREEN_PLAY;
    case SCREEN_MAP:
        run_map_menu(ui, &menus->map);
        return SCREEN_PLAY;
    case SCREEN_PHOTO:
        run_photo_menu(ui);
        return SCREEN_PLAY;
    case SCREEN_PAUSE:
        run_pause_menu(ui, &menus->invite);
        return SCREEN_PLAY;
    case SCREEN_MOD_KEYS:
        run_mod_keys_menu(ui);
        return root;
    case SCREEN_FORM:
        run_form_menu(ui, &menus->form);
        return SCREEN_PLAY;
    case SCREEN_INVITE:
        run_invite_menu(ui, &menus->invite);
        return root;
    case SCREEN_CHAT:
        run_chat_menu(ui, &menus->chat);
        return SCREEN_PLAY;
    case SCREEN_PLAYERS:
        run_players_menu(ui, &menus->players);
        return SCREEN_PLAY;
    case SCREEN_PLAYER:
        run_player_menu(ui, &menus->players);
        return SCREEN_PLAYERS;
    case SCREEN_BAN:
        run_ban_menu(ui, &menus->players);
        return SCREEN_PLAYER;
    case SCREEN_JOIN:
        run_join_menu(ui, &menus->join);
        return root;
    case SCREEN_CONNECTING:
        run_connecting_menu(ui, &menus->join);
        return root;
    case SCREEN_DISCONNECTED:
        run_disconnected_menu(ui, &menus->join);
        return root;
    case SCREEN_SAVE_FAILURE:
        run_save_failure_menu(ui);
        return root;
    case SCREEN_SETTINGS:
        run_settings_menu(ui);
        return root;
    case SCREEN_CONTROLS:
        run_controls_menu(ui);
        return SCREEN_SETTINGS;
    case SCREEN_WORLDS:
        run_worlds_menu(ui, &menus->world_form, &menus->join);
        return root;
    case SCREEN_NEW_WORLD:
        run_new_world_menu(ui, &menus->world_form);
        return root;
    case SCREEN_RENAME:
        run_rename_menu(ui, &menus->world_form);
        return root;
    case SCREEN_DELETE:
        run_delete_menu(ui, &menus->world_form);
        return root;
    default:
        return SCREEN_PLAY;
    }
}

void menus_run_pass(menus *menus, ui_context *ui, menu_input input) {
    screen current = ui->screen;
    widgets_begin_pass(&ui->widgets, input);
    screen parent = run_screen(menus, ui);
    menus_open_requested_screen(menus, ui);
    if (ui->screen != current)
        return;
    widgets_end_pass(&ui->widgets);
    if (ui->widgets.input.back && parent == SCREEN_WORLDS && current >= SCREEN_JOIN)
        ui_show_world_list(ui); // `karst join` has not listed them
    else if (ui->widgets.input.back)
        ui_show_screen(ui, parent);
}

#include "ui/menus/pause_menu.h"

#include "sim/game_rules.h"
#include "ui/menus/client_widgets.h"
#include "ui/menus/save_failure.h"
#include "ui/play/multiplayer.h"

static void draw_clock_controls(ui_context *ui, rect *content_rect, client *client) {
    double hour = sim_get_hour(client->sim);
    if (draw_hour_slider(&ui->widgets, cut_next_row(content_rect), &hour))
        client_send(client, &(command){COMMAND_SET_TIME, .hour = hour});
    if (!session_is_guest(ui->session))
        draw_command_switch(ui, cut_next_row(content_rect), "Stop the clock", COMMAND_STOP_CLOCK,
                            client->player->clock_stopped);
}

static void draw_multiplayer_buttons(ui_context *ui, rect row, invite_menu *invite) {
    widgets *widgets = &ui->widgets;
    const bool is_guest = session_is_guest(ui->session);
    const int count = !ui->session->multiplayer ? 1 : is_guest ? 2 : 3;
    if (!is_guest &&
        widget_draw_button(widgets, rect_get_column(row, 0, count, GAP), "Invite friends"))
        invite_menu_show(ui, invite);
    if (count == 1)
        return;
    if (widget_draw_button(widgets, rect_get_column(row, count - 2, count, GAP), "Players"))
        ui_show_screen(ui, SCREEN_PLAYERS);
    if (widget_draw_button(widgets, rect_get_column(row, count - 1, count, GAP), "Chat"))
        ui_show_screen(ui, SCREEN_CHAT);
}

static void resume_with_key(ui_context *ui, const mod_key *key) {
    ui_show_screen(ui, SCREEN_PLAY);
    ui_press_mod_key(ui, key);
}

// A gamepad has no free buttons, and so reaches the keys of mods from here.
static void draw_first_row(ui_context *ui, rect row) {
    const mod_keys keys = ui_list_mod_keys(ui);
    const int count = keys.count > 0 ? 2 : 1;
    if (widget_draw_button(&ui->widgets, rect_get_column(row, 0, count, GAP), "Resume"))
        ui_show_screen(ui, SCREEN_PLAY);
    if (keys.count == 0 ||
        !widget_draw_button(&ui->widgets, rect_get_column(row, 1, count, GAP),
                            keys.count == 1 ? keys.items[0].info->text : "Actions"))
        return;
    if (keys.count == 1)
        resume_with_key(ui, keys.items);
    else
        ui_show_screen(ui, SCREEN_MOD_KEYS);
}

void run_mod_keys_menu(ui_context *ui) {
    widgets *widgets = &ui->widgets;
    const mod_keys keys = ui_list_mod_keys(ui);
    const float height = (float)keys.count * (ROW_HEIGHT + GAP) - GAP;
    rect viewport = widget_draw_panel(widgets, 400, height + 105, "Actions");
    const rect back_button = rect_cut_bottom(&viewport, ROW_HEIGHT, GAP);
    rect list = widget_list_begin(widgets, viewport, height);
    const mod_key *pressed = nullptr;
    for (const mod_key *key = keys.items; key < keys.items + keys.count; key++) {
        const rect row = cut_next_row(&list);
        if (widget_draw_button(widgets, row, key->info->text))
            pressed = key;
        painter_draw_text(&ui->painter, rect_inset(row, 10, 0),
                          set_alignment(SMALL_TEXT, ALIGN_RIGHT),
                          trigger_get_label(key->triggers[ui->last_device]).text);
    }
    widget_list_end(widgets, viewport, height);
    widgets->input.back |= widget_draw_button(widgets, back_button, "Back");
    if (pressed)
        resume_with_key(ui, pressed);
}

static void draw_tool_buttons(ui_context *ui, rect *content_rect) {
    rect row = cut_next_row(content_rect);
    draw_action_button(ui, rect_get_column(row, 0, 3, GAP), ACTION_GO_HOME, "Go home");
    draw_action_button(ui, rect_get_column(row, 1, 3, GAP), ACTION_SET_HOME, "Set home");
    draw_action_button(ui, rect_get_column(row, 2, 3, GAP), ACTION_ORBIT, "Orbit");
    row = cut_next_row(content_rect);
    draw_action_button(ui, rect_get_column(row, 0, 3, GAP), ACTION_MAP, "Map");
    draw_action_button(ui, rect_get_column(row, 1, 3, GAP), ACTION_BLUEPRINTS, "Blueprints");
    draw_action_button(ui, rect_get_column(row, 2, 3, GAP), ACTION_PHOTO, "Photo mode");
}

void run_pause_menu(ui_context *ui, invite_menu *invite) {
    widgets *widgets = &ui->widgets;
    client *client = ui->session->client;
    const multiplayer *multiplayer = ui->session->multiplayer;
    const game_rules *rules = sim_get_rules(client->sim);
    const bool is_guest = session_is_guest(ui->session),
               sets_time = rules->tools &&
                           (!multiplayer || multiplayer_get_role(multiplayer) == ROLE_ADMIN);
    const int omitted_row_count = rules->tools ? is_guest + !sets_time : 3;
    rect content_rect =
        widget_draw_panel(widgets, 400, (float)(422 - omitted_row_count * (ROW_HEIGHT + GAP)),
                          multiplayer ? "Playing together" : "Paused");
    draw_first_row(ui, cut_next_row(&content_rect));
    if (widget_draw_button(widgets, cut_next_row(&content_rect), "Settings"))
        ui_show_screen(ui, SCREEN_SETTINGS);
    draw_multiplayer_buttons(ui, cut_next_row(&content_rect), invite);
    rect row = cut_next_row(&content_rect);
    if (rules->creative)
        draw_command_switch(ui, rect_get_column(row, 0, 2, GAP), "Creative mode",
                            COMMAND_SET_CREATIVE, client->player->creative);
    widget_draw_switch(widgets, rules->creative ? rect_get_column(row, 1, 2, GAP) : row,
                       "Hand light", &client->hand_light);
    if (sets_time)
        draw_clock_controls(ui, &content_rect, client);
    if (rules->tools)
        draw_tool_buttons(ui, &content_rect);
    else
        draw_action_button(ui, cut_next_row(&content_rect), ACTION_MAP, "Map");
    if (widget_draw_button(widgets, cut_next_row(&content_rect),
                           is_guest ? "Leave and choose a world" : "Save and choose a world"))
        request_world_exit(ui, false);
    if (widget_draw_button(widgets, cut_next_row(&content_rect),
                           is_guest ? "Leave and quit" : "Save and quit"))
        request_world_exit(ui, true);
}

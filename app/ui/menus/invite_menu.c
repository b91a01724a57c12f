#include "ui/menus/invite_menu.h"

#include "ui/menus/client_widgets.h"
#include "ui/play/multiplayer.h"
#include "ui/user/server_list.h"

enum { PANEL_WIDTH = 520, NOTE_HEIGHT = 34 };

static void select_role(ui_context *ui, invite_menu *menu, role role) {
    menu->role = role;
    menu->is_copied = false;
    menu->url = (url_text){};
    karst_error error;
    ui_show_error_if_failed(
        ui, host_get_invite(ui->session->multiplayer->host, role, &menu->url, &error), &error);
}

void invite_menu_show(ui_context *ui, invite_menu *menu) {
    if (ui->session->multiplayer) {
        select_role(ui, menu, ROLE_BUILDER);
    } else {
        server_list servers = {};
        karst_error error;
        ui_show_error_if_failed(ui, server_list_load(&servers, &error), &error);
        text_field_set_text(&menu->name, servers.name);
        menu->is_public = false;
    }
    ui_show_screen(ui, SCREEN_INVITE);
}

static void draw_note(painter *painter, rect *content_rect, const char *text) {
    text_style style = SMALL_TEXT;
    style.wrapped = true;
    painter_draw_text(painter, rect_cut_top(content_rect, NOTE_HEIGHT, GAP), style, text);
}

static void start_hosting(ui_context *ui, invite_menu *menu) {
    session *session = ui->session;
    karst_error error;
    if (!ui_show_rejection_if_failed(ui,
                                     multiplayer_host(&session->multiplayer, session->sim,
                                                      session->location.text, menu->name.text,
                                                      menu->is_public, &error),
                                     &error))
        return;
    ui_show_error_if_failed(
        ui, server_list_remember(&(server_list){}, nullptr, menu->name.text, &error), &error);
    invite_menu_show(ui, menu);
}

static void run_setup_form(ui_context *ui, invite_menu *menu) {
    widgets *widgets = &ui->widgets;
    rect content_rect = widget_draw_panel(widgets, PANEL_WIDTH, 216, "Invite friends");
    const bool entered =
        widget_draw_labelled_field(widgets, cut_next_row(&content_rect), "Name", &menu->name, "");
    const rect row = cut_next_row(&content_rect);
    for (int is_public = 0; is_public <= 1; is_public++)
        if (widget_draw_option(widgets, rect_get_column(row, is_public, 2, GAP),
                               is_public ? "The network" : "This computer only",
                               is_public == menu->is_public))
            menu->is_public = is_public;
    draw_note(&ui->painter, &content_rect,
              menu->is_public ? "Any computer that can reach this one may join, if it has an "
                                "invite. The connection is encrypted."
                              : "Only games and scripts on this computer can join. Choose the "
                                "network for friends on other computers.");
    if (widget_draw_confirm_buttons(widgets, content_rect, "Start hosting") || entered)
        start_hosting(ui, menu);
}

static void run_invite_form(ui_context *ui, invite_menu *menu) {
    static const char *const role_notes[ROLE_COUNT] = {
        "A visitor can look around and chat, and cannot edit.", "A builder can use every tool.",
        "An admin can also kick, ban and change roles, and edit protected areas."};
    widgets *widgets = &ui->widgets;
    session *session = ui->session;
    rect content_rect =
        widget_draw_panel(widgets, PANEL_WIDTH, 268,
                          session->multiplayer->is_public ? "Hosting on the network"
                                                          : "Hosting on this computer only");
    rect url_rect = rect_cut_top(&content_rect, 2 * ROW_HEIGHT + GAP, 2 * GAP);
    if (widget_draw_button(widgets, rect_cut_right(&url_rect, 90, GAP),
                           menu->is_copied ? "Copied" : "Copy"))
        menu->is_copied = SDL_SetClipboardText(menu->url.text) == 0;
    text_style style = CODE_TEXT;
    style.wrapped = true;
    painter_fill_rect(&ui->painter, url_rect, CORNER_RADIUS, (rgba){.alpha = 0.35F});
    painter_draw_text(&ui->painter, rect_inset(url_rect, 10, 0), style, menu->url.text);
    role role = menu->role;
    if (draw_role_options(widgets, cut_next_row(&content_rect), &role))
        select_role(ui, menu, role);
    char note[160];
    snprintf(note, sizeof note, "%s\nAnybody who has this invite can join with it.",
             role_notes[menu->role]);
    draw_note(&ui->painter, &content_rect, note);
    const rect row = rect_cut_bottom(&content_rect, ROW_HEIGHT, 0);
    if (widget_draw_button(widgets, rect_get_column(row, 0, 2, GAP), "Stop hosting")) {
        session_stop_hosting(session);
        widgets->input.back = true;
    }
    if (widget_draw_button(widgets, rect_get_column(row, 1, 2, GAP), "Play"))
        ui_show_screen(ui, SCREEN_PLAY);
}

void run_invite_menu(ui_context *ui, invite_menu *menu) {
    (ui->session->multiplayer ? run_invite_form : run_setup_form)(ui, menu);
}

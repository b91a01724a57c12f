#include "ui/menus/join_menu.h"

#include "ui/play/multiplayer.h"

enum { SERVER_ROW_PITCH = ROW_HEIGHT + GAP, CAPTION_HEIGHT = 18 };

constexpr double CONNECTING_POLL_SECONDS = 0.01;

static void load_servers(ui_context *ui, join_menu *menu) {
    karst_error error;
    ui_show_error_if_failed(ui, server_list_load(&menu->servers, &error), &error);
}

void join_menu_show(ui_context *ui, join_menu *menu) {
    load_servers(ui, menu);
    text_field_set_text(&menu->url, "");
    text_field_set_text(&menu->name, menu->servers.name);
    ui_show_screen(ui, SCREEN_JOIN);
}

bool join_menu_connect(ui_context *ui, join_menu *menu, const char *url, const char *name) {
    if (!name) {
        load_servers(ui, menu);
        name = server_list_find_name(&menu->servers, url);
    }
    menu->error = (karst_error){};
    if (!multiplayer_join(&menu->connecting, url, name, &ui->world_desc,
                          (int)ui_get_setting(ui, SETTING_VIEW), &menu->error))
        return false;
    menu->attempt.invite = menu->connecting->invite;
    memcpy(menu->attempt.name, menu->connecting->name, sizeof menu->attempt.name);
    ui_show_screen(ui, SCREEN_CONNECTING);
    return true;
}

void join_menu_cancel_connection(join_menu *menu) {
    multiplayer_close(menu->connecting);
    menu->connecting = nullptr;
}

static void poll_new_connection(ui_context *ui, join_menu *menu) {
    multiplayer *guest = menu->connecting;
    remote_poll(guest->remote, CONNECTING_POLL_SECONDS);
    const remote_info info = remote_describe(guest->remote);
    if (info.state == REMOTE_CLOSED) {
        menu->error = info.error;
        join_menu_cancel_connection(menu);
        ui_show_screen(ui, SCREEN_DISCONNECTED);
    } else if (info.state != REMOTE_JOINING) {
        menu->connecting = nullptr;
        karst_error error;
        if (ui_open_guest_session(ui, guest, &menu->error))
            ui_show_error_if_failed(ui,
                                    server_list_remember(&menu->servers, &menu->attempt.invite,
                                                         menu->attempt.name, &error),
                                    &error);
        else
            ui_show_screen(ui, SCREEN_DISCONNECTED);
    }
}

void join_menu_poll_connection(ui_context *ui, join_menu *menu) {
    if (ui->screen != SCREEN_CONNECTING)
        join_menu_cancel_connection(menu);
    if (menu->connecting)
        poll_new_connection(ui, menu);
    if (!ui->session || !session_is_guest(ui->session))
        return;
    const remote_info info = remote_describe(ui->session->multiplayer->remote);
    if (info.state == REMOTE_CLOSED) {
        menu->error = info.error;
        ui->toast.seconds = 0;
        ui_exit_to_world_list(ui);
        ui_show_screen(ui, SCREEN_DISCONNECTED);
    }
}

static void connect_or_reject(ui_context *ui, join_menu *menu, const char *url, const char *name) {
    ui_show_rejection_if_failed(ui, join_menu_connect(ui, menu, url, name), &menu->error);
}

static void draw_server_row(ui_context *ui, join_menu *menu, rect row, server_entry entry) {
    widgets *widgets = &ui->widgets;
    const rect forget_rect = rect_cut_right(&row, 80, GAP);
    if (widget_draw_tile(widgets, row, false).activated)
        connect_or_reject(ui, menu, invite_format(&entry.invite).text, entry.name);
    row = rect_inset(row, 10, 0);
    char name[PLAYER_NAME_SIZE + 4];
    snprintf(name, sizeof name, "as %s", entry.name);
    painter_draw_text(&ui->painter, rect_cut_right(&row, 160, GAP),
                      set_alignment(SMALL_TEXT, ALIGN_RIGHT), name);
    painter_draw_text(&ui->painter, row, BODY_TEXT, address_format(&entry.invite.address).text);
    karst_error error;
    if (widget_draw_button(widgets, forget_rect, "Forget"))
        ui_show_error_if_failed(ui, server_list_forget(&menu->servers, entry.invite, &error),
                                &error);
}

void run_join_menu(ui_context *ui, join_menu *menu) {
    widgets *widgets = &ui->widgets;
    const float height = (float)menu->servers.count * SERVER_ROW_PITCH - GAP;
    rect content_rect =
        widget_draw_panel(widgets, 600, menu->servers.count ? height + 212 : 172, "Join a server");
    rect row = cut_next_row(&content_rect);
    const rect paste_rect = rect_cut_right(&row, 80, GAP);
    bool entered = widget_draw_labelled_field(widgets, row, "Invite", &menu->url, "karst://…");
    if (widget_draw_button(widgets, paste_rect, "Paste")) {
        text_field_set_text(&menu->url, "");
        text_field_handle_input(&menu->url, &(menu_input){.key = SDLK_v, .control = true});
    }
    entered |=
        widget_draw_labelled_field(widgets, cut_next_row(&content_rect), "Name", &menu->name, "");
    if (widget_draw_confirm_buttons(widgets, cut_next_row(&content_rect), "Join") || entered)
        connect_or_reject(ui, menu, menu->url.text, menu->name.text);
    if (menu->servers.count == 0)
        return;
    rect_cut_top(&content_rect, GAP, 0);
    painter_draw_text(&ui->painter, rect_cut_top(&content_rect, CAPTION_HEIGHT, GAP), SMALL_TEXT,
                      "Joined before");
    rect list = widget_list_begin(widgets, content_rect, height);
    for (int index = 0; index < menu->servers.count; index++)
        draw_server_row(ui, menu, cut_next_row(&list), menu->servers.entries[index]);
    widget_list_end(widgets, content_rect, height);
}

void run_connecting_menu(ui_context *ui, join_menu *menu) {
    widgets *widgets = &ui->widgets;
    rect content_rect = widget_draw_panel(widgets, 460, 146, "Connecting…");
    const uint64_t byte_count =
        menu->connecting ? remote_describe(menu->connecting->remote).received_bytes : 0;
    char received[32];
    snprintf(received, sizeof received, "%.1f MB", (double)byte_count / 1e6);
    rect row = cut_next_row(&content_rect);
    painter_draw_text(&ui->painter, rect_cut_right(&row, 70, GAP),
                      set_alignment(SMALL_TEXT, ALIGN_RIGHT),
                      byte_count >= 100'000 ? received : "");
    painter_draw_text(&ui->painter, row, BODY_TEXT,
                      address_format(&menu->attempt.invite.address).text);
    widgets->input.back |=
        widget_draw_button(widgets, rect_cut_bottom(&content_rect, ROW_HEIGHT, 0), "Cancel");
}

void run_disconnected_menu(ui_context *ui, join_menu *menu) {
    widgets *widgets = &ui->widgets;
    rect content_rect = widget_draw_panel(widgets, 460, 200, "Disconnected");
    const rect row = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    painter_draw_text(&ui->painter, rect_cut_top(&content_rect, CAPTION_HEIGHT, 0), SMALL_TEXT,
                      address_format(&menu->attempt.invite.address).text);
    text_style style = set_colour(BODY_TEXT, WARNING);
    style.wrapped = true;
    painter_draw_text(&ui->painter, content_rect, style, menu->error.message);
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(row, 0, 2, GAP), "Worlds");
    if (widget_draw_button(widgets, rect_get_column(row, 1, 2, GAP), "Try again")) {
        join_menu_show(ui, menu);
        text_field_set_text(&menu->url, invite_format(&menu->attempt.invite).text);
        text_field_set_text(&menu->name, menu->attempt.name);
    }
}

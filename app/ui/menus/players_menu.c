#include "ui/menus/players_menu.h"

#include "client/controller.h"
#include "ui/menus/client_widgets.h"
#include "ui/play/multiplayer.h"

enum { CAPTION_HEIGHT = 20 };

static void draw_member(painter *painter, rect row, const roster_member *member) {
    row = rect_inset(row, 10, 0);
    painter_fill_rect(painter, rect_inset(rect_cut_left(&row, 12, 8), 0, (row.height - 12) / 2), 3,
                      figure_get_colour(member->name));
    char details[32];
    snprintf(details, sizeof details, "%s%s", member->is_self ? "you, " : "",
             role_get_name(member->role));
    painter_draw_text(painter, rect_cut_right(&row, 84, GAP),
                      set_alignment(SMALL_TEXT, ALIGN_RIGHT), details);
    painter_draw_text(painter, row, BODY_TEXT, member->name);
}

void run_players_menu(ui_context *ui, players_menu *menu) {
    widgets *widgets = &ui->widgets;
    const multiplayer *multiplayer = ui->session->multiplayer;
    const roster *roster = multiplayer_get_roster(multiplayer);
    const float height = (float)roster->members.count * (ROW_HEIGHT + GAP) - GAP;
    rect viewport =
        widget_draw_side_panel(widgets, CAPTION_HEIGHT + height + ROW_HEIGHT + 3 * GAP, "Players");
    char caption[64];
    const int length = snprintf(caption, sizeof caption, "%zu online", roster->members.count);
    if (multiplayer->remote)
        snprintf(caption + length, sizeof caption - (size_t)length, ", %.0f ms round trip",
                 1000 * remote_describe(multiplayer->remote).round_trip_seconds);
    painter_draw_text(&ui->painter, rect_cut_top(&viewport, CAPTION_HEIGHT, GAP), SMALL_TEXT,
                      caption);
    const rect buttons = rect_cut_bottom(&viewport, ROW_HEIGHT, 2 * GAP);
    rect list = widget_list_begin(widgets, viewport, height);
    for (size_t index = 0; index < roster->members.count; index++) {
        const roster_member *member = &roster->members.items[index];
        const rect row = cut_next_row(&list);
        if (widget_draw_tile(widgets, row, false).activated && !member->is_self) {
            memcpy(menu->name, member->name, sizeof menu->name);
            ui_show_screen(ui, SCREEN_PLAYER);
        }
        if (painter_is_visible(&ui->painter, row))
            draw_member(&ui->painter, row, member);
    }
    widget_list_handle_paging(widgets, 0, 8);
    widget_list_end(widgets, viewport, height);
    if (widget_draw_button(widgets, rect_get_column(buttons, 0, 2, GAP), "Chat"))
        ui_show_screen(ui, SCREEN_CHAT);
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(buttons, 1, 2, GAP), "Done");
}

// Sends "/`verb` `name` `argument`", with `name` as one word whatever it contains.
static void send_admin_command(ui_context *ui, const char *verb, const char *name,
                               const char *argument) {
    char escaped[2 * PLAYER_NAME_SIZE], *end = escaped;
    for (; *name; *end++ = *name++)
        if (strchr(" \"\\", *name))
            *end++ = '\\';
    *end = '\0';
    char line[sizeof escaped + 32];
    snprintf(line, sizeof line, "/%s %s %s", verb, escaped, argument);
    multiplayer_send_line(ui->session->multiplayer, line);
    ui_show_screen(ui, SCREEN_PLAY); // which shows the reply
}

static const roster_member *find_member(const roster *roster, const char *name) {
    for (size_t index = 0; index < roster->members.count; index++)
        if (strcmp(roster->members.items[index].name, name) == 0)
            return &roster->members.items[index];
    return nullptr;
}

void run_player_menu(ui_context *ui, const players_menu *menu) {
    widgets *widgets = &ui->widgets;
    const multiplayer *multiplayer = ui->session->multiplayer;
    const roster_member *found = find_member(multiplayer_get_roster(multiplayer), menu->name);
    if (!found) {
        widgets->input.back = true;
        return;
    }
    roster_member member = *found; // a command may change the roster
    const bool is_admin = multiplayer_get_role(multiplayer) == ROLE_ADMIN;
    rect content_rect =
        widget_draw_side_panel(widgets, (is_admin ? 4.0F : 2.0F) * (ROW_HEIGHT + GAP), menu->name);
    rect_cut_top(&content_rect, GAP, 0);
    if (widget_draw_button(widgets, cut_next_row(&content_rect),
                           member.has_pose ? "Go to this player" : "Too far away to go to") &&
        member.has_pose) {
        controller_teleport_player(ui->session->client, member.pose.feet);
        ui_show_screen(ui, SCREEN_PLAY);
    }
    if (is_admin) {
        if (draw_role_options(widgets, cut_next_row(&content_rect), &member.role))
            send_admin_command(ui, "role", menu->name, role_get_name(member.role));
        const rect row = cut_next_row(&content_rect);
        if (widget_draw_button(widgets, rect_get_column(row, 0, 2, GAP), "Kick"))
            send_admin_command(ui, "kick", menu->name, "");
        if (widget_draw_button(widgets, rect_get_column(row, 1, 2, GAP), "Ban"))
            ui_show_screen(ui, SCREEN_BAN);
    }
    widgets->input.back |= widget_draw_button(widgets, cut_next_row(&content_rect), "Back");
}

void run_ban_menu(ui_context *ui, const players_menu *menu) {
    if (widget_draw_question(&ui->widgets, "Ban this player?", menu->name, "Ban"))
        send_admin_command(ui, "ban", menu->name, "");
}

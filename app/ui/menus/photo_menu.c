#include "ui/menus/photo_menu.h"

#include "client/photo_mode.h"
#include "common/point_math.h"
#include "ui/menus/client_widgets.h"

constexpr double HINT_SECONDS = 6; // since the last change; they fade during the last one

void photo_menu_enter(ui_context *ui) {
    photo_mode_enter(ui->session->client, ui_get_setting(ui, SETTING_FIELD_OF_VIEW));
    ui->toast = (toast){};
    ui_show_screen(ui, SCREEN_PLAY);
}

static void leave_photo_mode(ui_context *ui) {
    photo_mode_leave(ui->session->client);
    ui_show_screen(ui, SCREEN_PLAY);
}

void photo_menu_handle_action(ui_context *ui, action action) {
    client *client = ui->session->client;
    if (action == ACTION_PAUSE || action == ACTION_PHOTO || action == ACTION_CANCEL)
        leave_photo_mode(ui);
    else if (action == ACTION_PALETTE || action == ACTION_OPTIONS)
        ui_show_screen(ui, SCREEN_PHOTO);
    else if (action == ACTION_BREAK)
        ui->screenshot_requested = true;
    else if (action == ACTION_HELP)
        client->photo.idle_seconds = client->photo.idle_seconds < HINT_SECONDS ? HINT_SECONDS : 0;
    else
        client_press_action(client, action);
}

void photo_menu_draw_hints(ui_context *ui) {
    const photo_mode *photo = &ui->session->client->photo;
    const float opacity = (float)clamp_double(HINT_SECONDS - photo->idle_seconds, 0, 1);
    if (opacity == 0)
        return;
    const bool uses_gamepad = ui->last_device == DEVICE_PAD;
    char lines[2][512];
    snprintf(lines[0], sizeof *lines, "%s %s time %s   ·   %s %s zoom %.0f°   ·   %s %s speed %g",
             ui_get_action_label(ui, ACTION_PREVIOUS).text,
             ui_get_action_label(ui, ACTION_NEXT).text, format_hour(photo->hour).text,
             ui_get_action_label(ui, ACTION_SMALLER).text,
             ui_get_action_label(ui, ACTION_LARGER).text, photo->field_of_view,
             ui_get_action_label(ui, ACTION_WEAKER).text,
             ui_get_action_label(ui, ACTION_STRONGER).text, photo->speed);
    snprintf(lines[1], sizeof *lines, "%s takes the photo   ·   %s sliders   ·   %s leaves",
             ui_get_action_label(ui, uses_gamepad ? ACTION_BREAK : ACTION_SCREENSHOT).text,
             ui_get_action_label(ui, ACTION_PALETTE).text,
             ui_get_action_label(ui, ACTION_PAUSE).text);
    painter *painter = &ui->painter;
    const text_style style = {13, scale_alpha(TEXT_COLOUR, opacity), FONT_REGULAR,
                              .alignment = ALIGN_CENTRE};
    const float width = fmaxf(painter_measure_text(painter, 0, style, lines[0]).width,
                              painter_measure_text(painter, 0, style, lines[1]).width);
    rect panel =
        rect_from_centre(painter->width / 2, painter->height - MARGIN - 26, width + 32, 52);
    painter_fill_rect(painter, panel, PANEL_CORNER_RADIUS, scale_alpha(OVERLAY_COLOUR, opacity));
    panel = rect_inset(panel, 0, GAP);
    for (int index = 0; index < 2; index++)
        painter_draw_text(painter, rect_cut_top(&panel, 20, 0), style, lines[index]);
}

// The panel is in a corner and does not dim the view, whose light the user is judging.
void run_photo_menu(ui_context *ui) {
    widgets *widgets = &ui->widgets;
    photo_mode *photo = &ui->session->client->photo;
    rect window = rect_inset(ui->painter.clip, MARGIN, MARGIN);
    rect panel = rect_cut_bottom(&window, 4 * (ROW_HEIGHT + GAP) + GAP, 0);
    panel.width = 340;
    painter_fill_rect(&ui->painter, panel, PANEL_CORNER_RADIUS, PANEL_COLOUR);
    panel = rect_inset(panel, GAP, GAP);
    draw_hour_slider(widgets, cut_next_row(&panel), &photo->hour);
    char text[16];
    snprintf(text, sizeof text, "%.0f°", photo->field_of_view);
    widget_draw_slider(widgets, cut_next_row(&panel),
                       (slider){"Field of view", MIN_PHOTO_FIELD_OF_VIEW, MAX_PHOTO_FIELD_OF_VIEW,
                                1, .value_text = text},
                       &photo->field_of_view);
    snprintf(text, sizeof text, "%g", photo->speed);
    double exponent = log2(photo->speed);
    if (widget_draw_slider(widgets, cut_next_row(&panel),
                           (slider){"Camera speed", log2(MIN_PHOTO_SPEED), log2(MAX_PHOTO_SPEED), 1,
                                    .value_text = text},
                           &exponent))
        photo->speed = exp2(exponent);
    const rect row = cut_next_row(&panel);
    ui->screenshot_requested |=
        widget_draw_button(widgets, rect_get_column(row, 0, 3, GAP), "Take photo");
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(row, 1, 3, GAP), "Move");
    if (widget_draw_button(widgets, rect_get_column(row, 2, 3, GAP), "Leave"))
        leave_photo_mode(ui);
}

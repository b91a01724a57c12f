#include "ui/menus/client_widgets.h"

void draw_command_switch(ui_context *ui, rect area, const char *label, command_type type,
                         bool enabled) {
    if (widget_draw_switch(&ui->widgets, area, label, &enabled))
        client_send(ui->session->client, &(command){type, .enabled = enabled});
}

void draw_action_button(ui_context *ui, rect area, action action, const char *label) {
    if (!widget_draw_button(&ui->widgets, area, label))
        return;
    client_tap_action(ui->session->client, action);
    ui_show_screen(ui, SCREEN_PLAY);
}

bool draw_role_options(widgets *widgets, rect area, role *selected) {
    static const char *const titles[ROLE_COUNT] = {"Visitor", "Builder", "Admin"};
    const role previous = *selected;
    for (role role = 0; role < ROLE_COUNT; role++)
        if (widget_draw_option(widgets, rect_get_column(area, role, ROLE_COUNT, GAP), titles[role],
                               role == previous))
            *selected = role;
    return *selected != previous;
}

hour_text format_hour(double hour) {
    hour_text formatted;
    snprintf(formatted.text, sizeof formatted.text, "%02d:%02d", (int)hour, (int)(hour * 60) % 60);
    return formatted;
}

bool draw_hour_slider(widgets *widgets, rect area, double *hour) {
    const hour_text value = format_hour(*hour);
    return widget_draw_slider(
        widgets, area, (slider){"Time of day", 0, 23.75, 0.25, .value_text = value.text}, hour);
}

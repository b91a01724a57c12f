#include "ui/menus/settings_menus.h"

static double value_to_slider_position(const setting_info *info, double value) {
    return info->logarithmic ? round(2 * log2(value)) : value;
}

static double slider_position_to_value(const setting_info *info, double position) {
    return info->logarithmic ? exp2(floor(position / 2)) * (1 + fmod(position, 2) / 2) : position;
}

static void draw_setting_widget(ui_context *ui, rect area, setting setting) {
    const setting_info *info = setting_get_info(setting);
    double value = ui_get_setting(ui, setting);
    if (info->choices) {
        char label[64];
        snprintf(label, sizeof label, "%s: %s", info->title, info->choices[(int)value]);
        if (widget_draw_button(&ui->widgets, area, label))
            ui_set_setting(ui, setting, value < info->max ? value + 1 : 0);
        return;
    }
    if (info->step == 0) {
        if (widget_draw_switch(&ui->widgets, area, info->title, &(bool){value != 0}))
            ui_set_setting(ui, setting, value == 0);
        return;
    }
    char value_text[16];
    snprintf(value_text, sizeof value_text, "%.0f%s", value, info->unit);
    slider slider = {info->title, value_to_slider_position(info, info->min),
                     value_to_slider_position(info, info->max), info->step,
                     .value_text = value_text};
    double position = value_to_slider_position(info, value);
    if (widget_draw_slider(&ui->widgets, area, slider, &position))
        ui_set_setting(ui, setting, slider_position_to_value(info, position));
}

void run_settings_menu(ui_context *ui) {
    widgets *widgets = &ui->widgets;
    rect content_rect = widget_draw_panel(widgets, 500, 444, "Settings");
    for (setting setting = 0; setting < SETTING_INVERT; setting++)
        draw_setting_widget(ui, cut_next_row(&content_rect), setting);
    rect row = {0};
    for (int i = 0; SETTING_INVERT + i < SETTING_COUNT; i++) {
        if (i % 2 == 0)
            row = cut_next_row(&content_rect);
        draw_setting_widget(ui, rect_get_column(row, i % 2, 2, GAP), (setting)(SETTING_INVERT + i));
    }
    row = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    if (ui->preferences.load_error.status)
        painter_draw_text(&ui->painter, content_rect, set_colour(SMALL_TEXT, WARNING),
                          "The settings file could not be read, so changes are not saved.");
    if (widget_draw_button(widgets, rect_get_column(row, 0, 2, GAP), "Controls"))
        ui_show_screen(ui, SCREEN_CONTROLS);
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(row, 1, 2, GAP), "Done");
}

enum { TITLE_WIDTH = 230 };

// `key` is nullptr unless `action` is ACTION_COUNT.
static void draw_binding_row(ui_context *ui, rect row, action action, const mod_key *key) {
    painter_draw_text(&ui->painter, rect_cut_left(&row, TITLE_WIDTH, GAP), BODY_TEXT,
                      key ? key->info->text : action_get_info(action)->title);
    binding_capture capture = {true, .action = action};
    SDL_strlcpy(capture.mod_key_name, key ? key->info->id : "", sizeof capture.mod_key_name);
    for (; capture.device < DEVICE_COUNT; capture.device++) {
        const binding_capture *current = &ui->capture;
        const bool capturing = current->active && current->device == capture.device &&
                               current->action == action &&
                               strcmp(current->mod_key_name, capture.mod_key_name) == 0;
        const trigger_text label = trigger_get_label(
            key ? key->triggers[capture.device]
                : ui->preferences.settings.bindings.triggers[capture.device][action]);
        if (widget_draw_option(&ui->widgets,
                               rect_get_column(row, (int)capture.device, DEVICE_COUNT, GAP),
                               capturing ? "Press one" : label.text, capturing))
            ui->capture = capture;
    }
}

static void restore_default_bindings(ui_context *ui) {
    ui->preferences.settings.bindings = bindings_get_defaults();
    ui->preferences.changed = true;
    if (ui->mod_bindings.count == 0)
        return;
    ui->mod_bindings.count = 0;
    karst_error error;
    ui_show_error_if_failed(ui, mod_bindings_save(&ui->mod_bindings, &error), &error);
}

void run_controls_menu(ui_context *ui) {
    widgets *widgets = &ui->widgets;
    rect content_rect = widget_draw_panel(widgets, 560, 600, "Controls");
    rect buttons = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    painter_draw_text(
        &ui->painter, rect_cut_bottom(&content_rect, 20, GAP), SMALL_TEXT,
        "Choose one, then press its new key or button. Backspace clears it, and Esc leaves it.");
    rect headings = {content_rect.x + TITLE_WIDTH, content_rect.y - 24,
                     content_rect.width - TITLE_WIDTH, 20};
    for (device device = 0; device < DEVICE_COUNT; device++)
        painter_draw_text(&ui->painter, rect_get_column(headings, (int)device, DEVICE_COUNT, GAP),
                          set_alignment(SMALL_TEXT, ALIGN_CENTRE),
                          device == DEVICE_PAD ? "Gamepad" : "Keys and mouse");

    const mod_keys keys = ui_list_mod_keys(ui);
    float height = (float)(ACTION_COUNT + keys.count) * (ROW_HEIGHT + GAP) - GAP;
    rect list = widget_list_begin(widgets, content_rect, height);
    for (action action = 0; action < ACTION_COUNT; action++)
        draw_binding_row(ui, cut_next_row(&list), action, nullptr);
    for (int index = 0; index < keys.count; index++)
        draw_binding_row(ui, cut_next_row(&list), ACTION_COUNT, &keys.items[index]);
    widget_list_end(widgets, content_rect, height);
    if (widget_draw_button(widgets, rect_get_column(buttons, 0, 2, GAP), "Restore the defaults"))
        restore_default_bindings(ui);
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(buttons, 1, 2, GAP), "Done");
}

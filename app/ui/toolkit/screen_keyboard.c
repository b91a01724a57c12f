#include "ui/toolkit/screen_keyboard.h"

enum { ROW_COUNT = 4, COLUMN_COUNT = 10, BUTTON_COUNT = 4 };

static const char characters[2][ROW_COUNT][COLUMN_COUNT + 1] = {
    {"abcdefghij", "klmnopqrst", "uvwxyz.,-'", "1234567890"},
    {"ABCDEFGHIJ", "KLMNOPQRST", "UVWXYZ?!_\"", "@#$%&*():/"}};

void widget_draw_screen_keyboard(widgets *widgets, const char *title, text_field *field,
                                 bool *is_shifted) {
    rect content_rect = widget_draw_panel(widgets, 460, 278, title);
    const rect entry = cut_next_row(&content_rect);
    painter_draw_outline(widgets->painter, entry, CORNER_RADIUS, 1, HIGHLIGHT_COLOUR);
    text_field_draw(field, widgets->painter, entry, BODY_TEXT, "", true);
    for (int row = 0; row < ROW_COUNT; row++) {
        const rect area = cut_next_row(&content_rect);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            const char text[] = {characters[*is_shifted][row][column], '\0'};
            if (widget_draw_button(widgets, rect_get_column(area, column, COLUMN_COUNT, GAP), text))
                text_field_handle_input(field, &(menu_input){.typed = text});
        }
    }
    const rect row = cut_next_row(&content_rect);
    *is_shifted ^= widget_draw_option(widgets, rect_get_column(row, 0, BUTTON_COUNT, GAP), "Shift",
                                      *is_shifted);
    if (widget_draw_button(widgets, rect_get_column(row, 1, BUTTON_COUNT, GAP), "Space"))
        text_field_handle_input(field, &(menu_input){.typed = " "});
    if (widget_draw_button(widgets, rect_get_column(row, 2, BUTTON_COUNT, GAP), "Delete"))
        text_field_handle_input(field, &(menu_input){.key = SDLK_BACKSPACE});
    widgets->input.back |=
        widget_draw_button(widgets, rect_get_column(row, 3, BUTTON_COUNT, GAP), "Done");
}

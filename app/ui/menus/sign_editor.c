#include "ui/menus/sign_editor.h"

#include "client/build_tool.h"

enum { LINE_HEIGHT = 28, AREA_PADDING = 8, FONT_SIZE = 18 };

static_assert(SIGN_TEXT_SIZE < sizeof(text_field){}.text, "an edit may exceed the limits");

void sign_editor_poll_request(sign_editor *editor, ui_context *ui) {
    karst_cell cell;
    if (!ui->session || !build_tool_pop_text_request(ui->session->client, &cell))
        return;
    karst_bytes metadata, stored;
    karst_error error;
    if (!ui_show_error_if_failed(
            ui, karst_get_metadata(ui->session->world, cell, &metadata, &error), &error))
        return;
    *editor = (sign_editor){.cell = cell, .field.is_multiline = true};
    if (karst_metadata_get_string(metadata, SIGN_TEXT_KEY, &stored))
        editor->is_converted = !sign_text_normalize(stored, editor->initial_text);
    karst_bytes_free(metadata);
    text_field_set_text(&editor->field, editor->initial_text);
    ui_show_screen(ui, SCREEN_SIGN);
}

static bool has_free_line(const char *text) {
    int line_count = 1;
    for (; *text; text++)
        line_count += *text == '\n';
    return line_count < SIGN_MAX_LINES;
}

// Text that is typed or pasted at the end wraps. Any other edit that exceeds the limits is
// rejected, so that existing text is never cut.
static void edit_text(sign_editor *editor, const menu_input *input) {
    text_field edited = editor->field;
    text_field_handle_input(&edited, input);
    char normalized[SIGN_TEXT_SIZE];
    const bool is_valid =
        sign_text_normalize((karst_bytes){edited.text, strlen(edited.text)}, normalized);
    const bool wraps = !edited.text[edited.cursor] && has_free_line(editor->field.text);
    if (is_valid)
        editor->field = edited;
    else if (wraps)
        text_field_set_text(&editor->field, normalized);
    editor->hit_limit = !is_valid && !wraps;
}

// Draws the line that starts at offset `start`. If `row` is clicked, moves the cursor into it.
static void draw_line(ui_context *ui, text_field *field, size_t start, rect row, bool focused) {
    painter *painter = &ui->painter;
    const widgets *widgets = &ui->widgets;
    const text_style style = {FONT_SIZE, TEXT_COLOUR, FONT_MONO, .alignment = ALIGN_CENTRE};
    const size_t size = strcspn(field->text + start, "\n");
    char line[SIGN_TEXT_SIZE];
    SDL_strlcpy(line, field->text + start, size + 1);
    painter_draw_text(painter, row, field->is_selected ? set_colour(style, ACCENT) : style, line);
    const float left =
        row.x + (row.width - painter_measure_text(painter, 0, style, line).width) / 2;
    const bool is_clicked = focused && widgets->input.pressed && widgets->mouse_y >= row.y;
    for (size_t offset = size + 1; offset-- > 0;) {
        const bool is_cursor = start + offset == field->cursor;
        if ((!is_cursor && !is_clicked) || !text_field_is_boundary(field, start + offset))
            continue;
        line[offset] = '\0';
        const float x = left + painter_measure_text(painter, 0, style, line).width;
        if (is_clicked && (offset == size || x > widgets->mouse_x - FONT_SIZE * 0.3F))
            field->cursor = start + offset;
        if (is_cursor && focused)
            painter_fill_rect(
                painter, rect_from_centre(x, row.y + row.height / 2, 2, FONT_SIZE + 4), 0, ACCENT);
    }
}

// Returns true if the input asks to save.
static bool draw_text_area(ui_context *ui, sign_editor *editor, rect area) {
    widgets *widgets = &ui->widgets;
    menu_input *input = &widgets->input;
    input->moved = false; // the mouse must not take the focus while the player types
    if (input->typed)
        widgets->focus = widgets->count;
    const bool focused = widget_draw_tile(widgets, area, false).focused;
    // A gamepad has no `key`: its A saves, and its pad moves the focus.
    const bool saves = input->accept && (input->control || (focused && !input->key));
    if (focused && !saves && (input->key || input->typed)) {
        edit_text(editor, input);
        input->right = input->down = 0;
    }
    const bool is_active =
        focused &&
        (!input->pressed || rect_contains_point(area, widgets->mouse_x, widgets->mouse_y));
    area = rect_inset(area, AREA_PADDING, AREA_PADDING);
    const char *text = editor->field.text;
    for (size_t start = 0; start <= strlen(text); start += strcspn(text + start, "\n") + 1)
        draw_line(ui, &editor->field, start, rect_cut_top(&area, LINE_HEIGHT, 0), is_active);
    return saves;
}

static void draw_hint(painter *painter, const sign_editor *editor, rect row) {
    char limit[64];
    snprintf(limit, sizeof limit, "Up to %d lines of %d characters", SIGN_MAX_LINES,
             SIGN_MAX_COLUMNS);
    painter_draw_text(painter, row,
                      editor->hit_limit ? set_colour(SMALL_TEXT, WARNING) : SMALL_TEXT, limit);
    if (editor->is_converted)
        painter_draw_text(painter, row, set_alignment(set_colour(SMALL_TEXT, ACCENT), ALIGN_RIGHT),
                          "The stored text was changed to fit");
}

// The editor stays open if the command is rejected, so that the text is not lost.
static void save_text(ui_context *ui, const sign_editor *editor) {
    command command = {COMMAND_SET_TEXT, .sign.cell = editor->cell};
    SDL_strlcpy(command.sign.text, editor->field.text, sizeof command.sign.text);
    if (strcmp(command.sign.text, editor->initial_text) == 0 ||
        client_send(ui->session->client, &command))
        ui_show_screen(ui, SCREEN_PLAY);
}

void run_sign_editor(ui_context *ui, sign_editor *editor) {
    widgets *widgets = &ui->widgets;
    const float area_height = SIGN_MAX_LINES * LINE_HEIGHT + 2 * AREA_PADDING;
    rect content_rect = widget_draw_panel(widgets, 470, area_height + 132, "Sign");
    bool saves = draw_text_area(ui, editor, rect_cut_top(&content_rect, area_height, 0));
    const rect buttons = rect_cut_bottom(&content_rect, ROW_HEIGHT, 0);
    draw_hint(&ui->painter, editor, content_rect);
    const bool has_keys = ui->last_device == DEVICE_KEYS;
    saves |= widget_draw_button(widgets, rect_get_column(buttons, 0, 2, GAP),
                                has_keys ? "Done (Ctrl+Enter)" : "Done");
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(buttons, 1, 2, GAP),
                                              has_keys ? "Cancel (Esc)" : "Cancel");
    if (saves)
        save_text(ui, editor);
}

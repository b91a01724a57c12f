#include "ui/menus/chat_menu.h"

#include "ui/hud/multiplayer_hud.h"
#include "ui/play/chat.h"

enum { PANEL_WIDTH = 440, PAGE_LINE_COUNT = 8 };

// A command leaves the panel open, for its reply.
static void send_entry(ui_context *ui, chat_menu *menu) {
    const char *line = menu->entry.text;
    if (strlen(line) >= CHAT_TEXT_SIZE && *line != '/') {
        toast_show_message(&ui->toast, TOAST_REJECTION, "that message is too long");
        return;
    }
    if (*line)
        chat_send_line(ui->session, line);
    ui->widgets.input.back = *line != '/';
    text_field_set_text(&menu->entry, "");
}

static void handle_input(ui_context *ui, chat_menu *menu, const chat_log *log) {
    const menu_input *input = &ui->widgets.input;
    const chat_line *newest = chat_log_get_line(log, menu->scroll_offset);
    if (input->control && input->key == SDLK_c && !*menu->entry.text && newest)
        SDL_SetClipboardText(newest->message.text);
    text_field_handle_input(&menu->entry, input);
    int step_count = input->wheel - input->down - input->page * PAGE_LINE_COUNT;
    for (; step_count > 0 && chat_log_get_line(log, menu->scroll_offset + 1); step_count--)
        menu->scroll_offset++;
    menu->scroll_offset -= SDL_min((size_t)SDL_max(-step_count, 0), menu->scroll_offset);
    if (input->accept)
        send_entry(ui, menu);
    if (input->accept || input->back)
        menu->scroll_offset = 0;
}

void run_chat_menu(ui_context *ui, chat_menu *menu) {
    painter *painter = &ui->painter;
    const chat_log *log = chat_get_log(ui->session);
    handle_input(ui, menu, log);
    if (painter->input_only)
        return;
    if (ui->session->multiplayer)
        multiplayer_hud_draw_name_tags(ui);
    rect content_rect = {MARGIN, MARGIN, PANEL_WIDTH, painter->height * 0.6F};
    painter_fill_rect(painter, content_rect, PANEL_CORNER_RADIUS, scale_alpha(PANEL_COLOUR, 0.9F));
    content_rect = rect_inset(content_rect, 8, 8);
    const rect entry = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    painter_fill_rect(painter, entry, CORNER_RADIUS, CONTROL_COLOUR);
    text_field_draw(&menu->entry, painter, entry, BODY_TEXT, "A message, or /help", true);
    painter_set_clip(painter, content_rect);
    const chat_line *line;
    for (size_t age = menu->scroll_offset;
         content_rect.height > 0 && (line = chat_log_get_line(log, age)); age++) {
        const float height = chat_line_measure_height(line, painter, content_rect.width);
        chat_line_draw(line, painter, rect_cut_bottom(&content_rect, height, 0), 1);
    }
    painter_reset_clip(painter);
}

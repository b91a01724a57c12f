#include "ui/menus/history_menu.h"

#include "client/history.h"
#include "ui/play/multiplayer.h"

enum { STEP_HEIGHT = 24, STEP_GAP = 2, NUMBER_WIDTH = 34, CAPTION_HEIGHT = 20 };

// Returns nullptr unless the player is a guest.
static server_history *get_server_history(const ui_context *ui) {
    multiplayer *multiplayer = ui->session->multiplayer;
    return multiplayer && multiplayer->remote ? &multiplayer->history : nullptr;
}

// `done_count` includes the undos and redos that are still pending.
static karst_history_info describe_history(const ui_context *ui) {
    const server_history *copy = get_server_history(ui);
    if (copy)
        return copy->info;
    karst_history_info history = client_describe_history(ui->session->client);
    history.done_count += (size_t)ui->session->client->pending_history_steps;
    return history;
}

// The newest step is in row 0, and the state before the oldest is in the last.
static void focus_current_step(ui_context *ui) {
    const karst_history_info history = describe_history(ui);
    ui->widgets.focus = (int)(history.step_count - history.done_count);
    ui->widgets.scroll = (float)(ui->widgets.focus - 3) * (STEP_HEIGHT + STEP_GAP);
}

void history_menu_show(ui_context *ui) {
    server_history *copy = get_server_history(ui);
    if (copy)
        *copy = (server_history){.steps = copy->steps, .request = copy->request, .is_stale = true};
    ui_show_screen(ui, SCREEN_HISTORY);
    focus_current_step(ui);
}

static void update_server_history(ui_context *ui, server_history *copy) {
    if (ui->session->client->pending_history_steps == 0)
        server_history_refresh(copy, ui->session->multiplayer->remote);
    if (copy->is_loaded && !copy->is_focused)
        focus_current_step(ui);
    copy->is_focused = copy->is_loaded;
}

static void jump_to_step(ui_context *ui, size_t done_count) {
    server_history *copy = get_server_history(ui);
    client_move_in_history(ui->session->client,
                           (int)done_count - (int)describe_history(ui).done_count);
    if (copy) {
        copy->info.done_count = done_count;
        copy->is_stale = true;
    }
}

// The row stands for the state after `done_count` steps.
static void draw_step_labels(ui_context *ui, rect row, size_t done_count, bool is_undone) {
    karst_step_info step = {};
    karst_error error;
    const server_history *copy = get_server_history(ui);
    if (done_count && copy)
        step = server_history_get_step(copy, done_count - 1);
    else if (done_count)
        ui_show_error_if_failed(
            ui, client_get_history_step(ui->session->client, done_count - 1, &step, &error),
            &error);
    char number[24];
    snprintf(number, sizeof number, "%zu", done_count);
    const text_style secondary = set_alignment(SMALL_TEXT, ALIGN_RIGHT);
    painter_draw_text(&ui->painter, rect_cut_left(&row, NUMBER_WIDTH, 2 * GAP), secondary,
                      done_count ? number : "");
    if (is_undone)
        painter_draw_text(&ui->painter, rect_inset(rect_cut_right(&row, 60, 0), GAP, 0), secondary,
                          "undone");
    painter_draw_text(&ui->painter, row,
                      set_colour(BODY_TEXT, scale_alpha(TEXT_COLOUR, is_undone ? 0.45F : 1)),
                      !done_count  ? "Before these steps"
                      : *step.name ? step.name
                                   : "Unnamed step");
}

void run_history_menu(ui_context *ui) {
    widgets *widgets = &ui->widgets;
    server_history *copy = get_server_history(ui);
    if (copy)
        update_server_history(ui, copy);
    const karst_history_info history = describe_history(ui);
    const float height = (float)(history.step_count + 1) * (STEP_HEIGHT + STEP_GAP);
    rect viewport =
        widget_draw_side_panel(widgets, CAPTION_HEIGHT + height + ROW_HEIGHT + 2 * GAP, "History");
    painter_draw_text(&ui->painter, rect_cut_top(&viewport, CAPTION_HEIGHT, GAP), SMALL_TEXT,
                      history.step_count         ? "Choose a step to go back or forward to it."
                      : copy && !copy->is_loaded ? "Waiting for the server…"
                                                 : "Your edits will be listed here.");
    const rect button = rect_cut_bottom(&viewport, ROW_HEIGHT, GAP);
    rect list = widget_list_begin(widgets, viewport, height - STEP_GAP);
    for (size_t done_count = history.step_count + 1; done_count-- > 0;) {
        const rect row = rect_cut_top(&list, STEP_HEIGHT, STEP_GAP);
        if (widget_draw_tile(widgets, row, done_count == history.done_count).activated)
            jump_to_step(ui, done_count);
        if (painter_is_visible(&ui->painter, row))
            draw_step_labels(ui, row, done_count, done_count > history.done_count);
    }
    widget_list_end(widgets, viewport, height - STEP_GAP);
    widgets->input.back |= widget_draw_button(widgets, button, "Done");
}

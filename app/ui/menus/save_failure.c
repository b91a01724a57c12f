#include "ui/menus/save_failure.h"

void save_failure_handle_update(ui_context *ui, bool updated, const karst_error *error) {
    karst_error *save_error = &ui->save_failure.error;
    if (!karst_world_describe(ui->session->world).cannot_save) {
        if (save_error->status) {
            ui->toast.seconds = 0;
            toast_show_message(&ui->toast, TOAST_RESULT, "Everything is saved again");
        }
        if (save_error->status && ui->screen == SCREEN_SAVE_FAILURE)
            ui_show_screen(ui, SCREEN_PAUSE);
        *save_error = (karst_error){0};
        ui_show_error_if_failed(ui, updated, error);
    } else if (!updated && strcmp(error->message, save_error->message) != 0) {
        *save_error = *error;
        char text[sizeof save_error->message + 100];
        snprintf(text, sizeof text, "%s. Your changes are kept, and saved as soon as they can be.",
                 save_error->message);
        toast_show_message(&ui->toast, TOAST_ERROR, text);
    }
}

static void exit_world(ui_context *ui) {
    ui->quitting = ui->save_failure.quitting;
    if (!ui->quitting)
        ui_exit_to_world_list(ui);
}

static void save_and_exit_world(ui_context *ui) {
    const session *session = ui->session;
    if (session)
        sim_save(session->sim, nullptr); // session_close retries and reports a failure
    if (!session || karst_world_save(session->world, &ui->save_failure.error)) {
        exit_world(ui);
        return;
    }
    ui->toast.seconds = 0;
    ui_show_screen(ui, SCREEN_SAVE_FAILURE);
}

void request_world_exit(ui_context *ui, bool quitting) {
    bool is_confirmed = ui->screen == SCREEN_SAVE_FAILURE && ui->save_failure.quitting;
    ui->save_failure.quitting = quitting;
    if (is_confirmed)
        exit_world(ui);
    else
        save_and_exit_world(ui);
}

void run_save_failure_menu(ui_context *ui) {
    widgets *widgets = &ui->widgets;
    rect content_rect = widget_draw_panel(widgets, 460, 290, "The latest changes are not saved");
    rect rows[3];
    for (int index = 2; index >= 0; index--)
        rows[index] = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    text_style style = set_colour(BODY_TEXT, WARNING);
    style.wrapped = true;
    painter_draw_text(&ui->painter, content_rect, style, ui->save_failure.error.message);
    if (widget_draw_button(widgets, rows[0], "Keep playing"))
        ui_show_screen(ui, SCREEN_PLAY);
    if (widget_draw_button(widgets, rows[1], "Try again"))
        save_and_exit_world(ui);
    if (widget_draw_button(widgets, rows[2],
                           ui->save_failure.quitting ? "Quit, and lose them"
                                                     : "Leave, and lose them"))
        exit_world(ui);
}

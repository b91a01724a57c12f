// The interface of photo mode: hints that fade, and a panel of sliders. No screenshot shows either.
#pragma once

#include "ui/context.h"

// Enters photo mode.
void photo_menu_enter(ui_context *ui);

// Handles a pressed `action` in photo mode.
void photo_menu_handle_action(ui_context *ui, action action);

// Replaces the HUD.
void photo_menu_draw_hints(ui_context *ui);

// Shows SCREEN_PHOTO.
void run_photo_menu(ui_context *ui);

static inline bool ui_is_in_photo_mode(const ui_context *ui) {
    return ui->session && ui->session->client->photo.is_active;
}

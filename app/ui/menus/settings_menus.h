// The settings and key-binding screens.
#pragma once

#include "ui/context.h"

void run_settings_menu(ui_context *ui);
void run_controls_menu(ui_context *ui);

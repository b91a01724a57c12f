// The list of undo steps, beside the world. Choosing one undoes or redoes up to it.
#pragma once

#include "ui/context.h"

void history_menu_show(ui_context *ui);
void run_history_menu(ui_context *ui);

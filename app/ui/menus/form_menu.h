// The screen that shows a mod's form.
#pragma once

#include "ui/menus/form_state.h"

// Opens or leaves the screen if a mod has shown or closed a form. A form waits while another menu
// is open, unless `replaces_screen`.
void form_menu_poll(ui_context *ui, form_menu *menu, bool replaces_screen);

void run_form_menu(ui_context *ui, form_menu *menu);

// The pause menu.
#pragma once

#include "ui/menus/invite_menu.h"

void run_pause_menu(ui_context *ui, invite_menu *invite);

// Lists the keys of mods as buttons.
void run_mod_keys_menu(ui_context *ui);

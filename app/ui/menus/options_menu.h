// The options panel of the active tool, beside the world so that its preview stays visible.
#pragma once

#include "ui/menus/palette.h"

// A block option is chosen in `palette`.
void run_options_menu(ui_context *ui, palette_state *palette);

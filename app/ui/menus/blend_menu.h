// The editor of the shape tools' pattern, or of their mask's list of blocks.
#pragma once

#include "ui/menus/palette.h"

void run_blend_menu(ui_context *ui, palette_state *palette);

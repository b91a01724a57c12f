// Asks for the height map of the stamp tool.
#pragma once

#include "ui/context.h"

void height_map_menu_show(ui_context *ui);

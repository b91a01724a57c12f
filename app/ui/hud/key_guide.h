// Help panels that list the current key bindings.
#pragma once

#include "ui/context.h"

// Draws at the top right of `content_rect`: the main controls if `expanded`, or else the help key.
void key_guide_draw_help(ui_context *ui, rect content_rect, bool expanded);

// Draws the current mode's tools and settings at the bottom left of `content_rect`.
void key_guide_draw_tools(ui_context *ui, rect content_rect);

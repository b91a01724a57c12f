// What the number keys do: the tools of the current mode, and the pinned blocks.
#pragma once

#include "ui/context.h"

// Draws a grid of icons at the bottom right of `content_rect`. With `with_titles`, the tools are
// instead listed by title above it.
void number_keys_draw(ui_context *ui, rect content_rect, bool with_titles);

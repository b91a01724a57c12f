// Labels of points in the world.
#pragma once

#include "ui/context.h"

// Sets `projected`, in the painter's units. Returns false if `point` is not in view.
bool project_to_window(const ui_context *ui, karst_point point, SDL_FPoint *projected);

// Draws `text` on a badge that is centred on `x`, `y`.
void draw_world_label(painter *painter, float x, float y, float opacity, const char *text);

// Icons made of strokes, in the notation that client/tools.h describes.
#pragma once

#include "shared/array.h"
#include "ui/toolkit/painter.h"

typedef struct line_icon {
    const char *strokes;
    int size; // in pixels
    GLuint texture;
} line_icon;

// A cache of textures, one for each icon. The zero value is empty.
typedef ARRAY(line_icon) line_icons;

void line_icons_free(line_icons *icons);

// Whether `strokes` is well formed, and within the grid.
bool line_icon_is_valid(const char *strokes);

// `area` is square. `strokes` must be a string constant, or null to draw nothing.
void line_icon_draw(line_icons *icons, const painter *painter, rect area, const char *strokes,
                    rgba colour);

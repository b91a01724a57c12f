// Renders text to textures, with an LRU cache. Whole lines are shaped at once, for correct kerning
// and ligatures.
#pragma once

#include "render/typefaces.h"

#include <epoxy/gl.h>

typedef struct fonts fonts;

// White glyphs on a transparent background. `width` is 0 if rendering failed.
typedef struct text_texture {
    GLuint texture;
    int width, height;
} text_texture;

bool fonts_open(fonts **fonts, karst_error *error);
void fonts_close(fonts *fonts); // `fonts` may be nullptr

// The result is valid until the next call.
text_texture fonts_render_text(fonts *fonts, font_spec spec, const char *text);

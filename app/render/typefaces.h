// Finds the installed fonts, and rasterizes text with them.
#pragma once

#include "karst.h"

#include <SDL_surface.h>

typedef struct typefaces typefaces;

typedef enum font_face { FONT_REGULAR, FONT_BOLD, FONT_MONO, FONT_COUNT } font_face;

typedef struct font_spec {
    font_face face;
    int size, wrap_width; // in pixels; a `wrap_width` of 0 disables wrapping
} font_spec;

// Sets `opened` to nullptr on failure.
[[nodiscard]] bool typefaces_open(typefaces **opened, karst_error *error);
void typefaces_close(typefaces *typefaces); // `typefaces` may be nullptr

// Returns white ARGB8888 glyphs on a transparent background, which the caller frees, or nullptr if
// `text` has no width or rendering fails. Missing glyphs come from a fallback font.
SDL_Surface *typefaces_rasterize(const typefaces *typefaces, font_spec spec, const char *text);

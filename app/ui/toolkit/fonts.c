#include "ui/toolkit/fonts.h"

#include "common/failure.h"
#include "ui/toolkit/texture.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_SIZE = 256 };

typedef struct cached_text {
    char *text;
    font_spec spec;
    text_texture rendered;
    uint64_t last_use;
} cached_text;

struct fonts {
    typefaces *typefaces;
    cached_text cache[CACHE_SIZE];
    uint64_t use_count;
};

bool fonts_open(fonts **out_fonts, karst_error *error) {
    fonts *fonts = *out_fonts = calloc(1, sizeof *fonts);
    if (!fonts)
        return failure(error, KARST_ERROR_MEMORY, "no memory for fonts");
    return typefaces_open(&fonts->typefaces, error);
}

static void free_cache_entry(cached_text *cached) {
    free(cached->text);
    glDeleteTextures(1, &cached->rendered.texture);
}

void fonts_close(fonts *fonts) {
    if (!fonts)
        return;
    for (int i = 0; i < CACHE_SIZE; i++)
        free_cache_entry(&fonts->cache[i]);
    typefaces_close(fonts->typefaces);
    free(fonts);
}

// SDL_ttf makes a wrapped `surface` as wide as the wrap width, whatever its text covers.
static int measure_opaque_width(const SDL_Surface *surface) {
    int width = 1;
    for (int y = 0; y < surface->h; y++) {
        const Uint32 *row = (const Uint32 *)surface->pixels + y * surface->pitch / 4;
        for (int x = width; x < surface->w; x++)
            if (row[x] & surface->format->Amask)
                width = x + 1;
    }
    return width;
}

static text_texture rasterize_text(const fonts *fonts, font_spec spec, const char *text) {
    SDL_Surface *surface = typefaces_rasterize(fonts->typefaces, spec, text);
    if (!surface)
        return (text_texture){0};
    glPixelStorei(GL_UNPACK_ROW_LENGTH, surface->pitch / 4);
    int width = spec.wrap_width ? measure_opaque_width(surface) : surface->w;
    text_texture rendered = {
        texture_create(width, surface->h, GL_BGRA, GL_NEAREST, surface->pixels), width, surface->h};
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    SDL_FreeSurface(surface);
    return rendered;
}

text_texture fonts_render_text(fonts *fonts, font_spec spec, const char *text) {
    cached_text *oldest = fonts->cache;
    for (cached_text *cached = fonts->cache; cached < fonts->cache + CACHE_SIZE; cached++) {
        if (cached->text && memcmp(&cached->spec, &spec, sizeof spec) == 0 &&
            strcmp(cached->text, text) == 0) {
            cached->last_use = ++fonts->use_count;
            return cached->rendered;
        }
        if (cached->last_use < oldest->last_use)
            oldest = cached;
    }
    free_cache_entry(oldest);
    *oldest =
        (cached_text){strdup(text), spec, rasterize_text(fonts, spec, text), ++fonts->use_count};
    return oldest->rendered;
}

// A cache of textures that each hold one sign's text. Signs with equal text share one.
#pragma once

#include "render/gl/shaders.h"
#include "render/typefaces.h"
#include "shared/array.h"

// A frame may use at most this many different texts.
enum { MAX_SIGN_TEXTURES = 512 };

typedef struct sign_texture {
    karst_bytes source;  // owned
    GLuint texture;      // of glyph coverage; 0 if the text is blank
    float width, height; // in multiples of the font size
    uint64_t last_frame;
} sign_texture;

// The zero value is empty, and loads no font.
typedef struct sign_textures {
    typefaces *typefaces;
    ARRAY(sign_texture) entries; // sorted by `source`
    uint64_t frame;              // the owner increments it
} sign_textures;

void sign_textures_free(sign_textures *textures);

// Returns nullptr unless `source`, the stored text, is cached. The result is valid until the next
// sign_textures_add.
const sign_texture *sign_textures_find(sign_textures *textures, karst_bytes source);

// Rasterizes `source`, which must not be cached. If the cache is full, this first evicts the
// texture that was least recently found.
[[nodiscard]] bool sign_textures_add(sign_textures *textures, karst_bytes source,
                                     karst_error *error);

// A tile's mean colour, for distant or untextured rendering, and tinting.
#pragma once

#include "grid/content.h"

typedef struct tile_appearance {
    karst_colour colour; // weighted by alpha
    uint8_t alpha;
} tile_appearance;

// Reads every texel, so callers should cache the result.
tile_appearance tile_compute_appearance(const tile_def *tile);

// Multiplies `colour` by `tint`, as the renderer does.
static inline karst_colour colour_apply_tint(karst_colour colour, karst_colour tint) {
    return (karst_colour){(uint8_t)((colour.red * tint.red + 127) / 255),
                          (uint8_t)((colour.green * tint.green + 127) / 255),
                          (uint8_t)((colour.blue * tint.blue + 127) / 255)};
}

static inline void texel_apply_tint(uint8_t tinted[4], const uint8_t texel[4], karst_colour tint) {
    karst_colour colour = colour_apply_tint((karst_colour){texel[0], texel[1], texel[2]}, tint);
    tinted[0] = colour.red;
    tinted[1] = colour.green;
    tinted[2] = colour.blue;
    tinted[3] = texel[3];
}

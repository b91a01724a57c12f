// Decodes a PNG file into a sheet of tiles, or a texture.
#pragma once

#include "base/blob.h"

enum { MAX_SHEET_SIDE = 4096 };

// RGBA, top row first. The owner frees `pixels`.
typedef struct sheet {
    heap *heap;
    karst_progress progress; // may cancel decoding
    int width, height;
    uint8_t *pixels;
} sheet;

// Replaces the image in `sheet` with `png`, which may have any colour type and depth.
[[nodiscard]] bool sheet_decode(sheet *sheet, blob png, karst_error *error);

// Decodes a mesh's textures.
#pragma once

#include "formats/png_sheet.h"

// Decodes a PNG or a JPEG into the empty `texture`, whose pixels the caller frees even on failure.
// A JPEG over MAX_SHEET_SIDE is reduced.
[[nodiscard]] bool texture_decode(sheet *texture, blob file, karst_error *error);

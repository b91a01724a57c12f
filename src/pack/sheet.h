// Cuts a sheet into tiles.
#pragma once

#include "formats/png_sheet.h"
#include "grid/content.h"

// Copies one square cell into `tile`, enlarged if `size` is not a power of two.
[[nodiscard]] bool sheet_copy_cell(const sheet *sheet, int size, int column, int row,
                                   tile_def *tile, karst_error *error);

// Returns the cheapest opacity mode that renders the alpha of `tile` correctly.
karst_opacity tile_compute_opacity(const tile_def *tile);

#include "pack/sheet.h"

#include "base/result.h"

#include <string.h>

bool sheet_copy_cell(const sheet *sheet, int size, int column, int row, tile_def *tile,
                     karst_error *error) {
    // Scaling to MAX_TILE_SIZE minimises the unevenness of nearest-neighbour sampling.
    tile->size = size & (size - 1) ? MAX_TILE_SIZE : size;
    tile->pixels = heap_allocate(sheet->heap, tile_get_byte_count(tile->size));
    if (!tile->pixels)
        return fail_memory(error);
    for (int y = 0; y < tile->size; y++) {
        int from_row = (row * size + y * size / tile->size) * sheet->width + column * size;
        for (int x = 0; x < tile->size; x++)
            memcpy(tile->pixels + 4 * (y * tile->size + x),
                   sheet->pixels + 4 * (from_row + x * size / tile->size), 4);
    }
    return true;
}

karst_opacity tile_compute_opacity(const tile_def *tile) {
    karst_opacity opacity = KARST_OPAQUE;
    for (size_t alpha = 3; alpha < tile_get_byte_count(tile->size); alpha += 4) {
        if (tile->pixels[alpha] == 0)
            opacity = KARST_CUTOUT;
        else if (tile->pixels[alpha] < UINT8_MAX)
            return KARST_TRANSLUCENT;
    }
    return opacity;
}

// The covers of a heightmap that has a colour map: a block or a material for each column.
#pragma once

#include "edit/heightmap.h"

// As `layers[HEIGHTMAP_COVER]`: the allocation of `samples` has a second plane, of covers.
constexpr uint16_t HEIGHTMAP_COVER_PER_COLUMN = UINT16_MAX;

static inline size_t heightmap_count_columns(const heightmap *heightmap) {
    return (size_t)heightmap->width * (size_t)heightmap->length;
}

// Returns the covers in the order of `samples`, or nullptr if all columns have the same.
static inline uint16_t *heightmap_get_covers(const heightmap *heightmap) {
    return heightmap->layers[HEIGHTMAP_COVER] == HEIGHTMAP_COVER_PER_COLUMN
               ? heightmap->samples + heightmap_count_columns(heightmap)
               : nullptr;
}

// `x` and `z` are within the map.
static inline uint16_t heightmap_get_cover(const heightmap *heightmap, int x, int z) {
    const uint16_t *covers = heightmap_get_covers(heightmap);
    return covers ? covers[z * heightmap->width + x] : heightmap->layers[HEIGHTMAP_COVER];
}

// Gives `heightmap` a plane of covers, which the caller then fills.
[[nodiscard]] bool heightmap_add_covers(heightmap *heightmap, heap *heap, karst_error *error);

// Call it after heightmap_view_read_row, whose row starts at the map's cell `start`, and is `row`
// of `view`. A column's own cover replaces its soil too, on any slope.
void heightmap_view_apply_covers(const heightmap_view *view, int3 start, int row,
                                 row_values rows[SAVED_CHANNEL_COUNT]);

// A column of cells seen from above: composited from the top down to its first opaque surface, and
// then hillshaded.
#pragma once

#include "grid/appearance.h"
#include "grid/block_table.h"
#include "grid/cells.h"

typedef struct map_column {
    float colour[3];     // accumulated, premultiplied by alpha
    float transmittance; // 1 - alpha
    float height;        // of the opaque surface, from the painter's `min_y`; NAN if there is none
    int water_depth;
    int density_above;
} map_column;

#define MAP_EMPTY_COLUMN ((map_column){.transmittance = 1, .height = NAN})

// The fields after `max_y` start zeroed.
typedef struct map_painter {
    const block_table *blocks;
    karst_layers layers;
    int min_y, max_y; // of the cells that are mapped
    bool has_mean[MAX_TILES];
    tile_appearance means[MAX_TILES];
} map_painter;

// Each composites one more layer, beneath those that `column` has.
void map_composite_layer(map_column *column, karst_colour colour, float opacity);
void map_composite_water(map_painter *painter, map_column *column); // one cell of it

// Composites `part` of one chunk. `columns` is the column at its low corner, in rows of `stride`.
// Returns true if all of them have reached an opaque surface.
bool map_scan_chunk(map_painter *painter, const chunk_cells *cells, karst_box part,
                    map_column *columns, int stride);

// Returns 0 if either column has no surface.
static inline float map_get_rise(const map_column *from, const map_column *to) {
    const float rise = to->height - from->height;
    return isnan(rise) ? 0 : rise;
}

// Writes `pixel` with straight alpha. `slope` is the rise per cell eastwards plus that southwards.
void map_shade_column(const map_column *column, float slope, uint8_t pixel[4]);

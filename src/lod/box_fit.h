// Approximates a set of cells by a few boxes.
#pragma once

#include "lod/terrain.h"

typedef struct proxy_cell {
    int8_t at[3];
    lod_appearance appearance;
} proxy_cell;

lod_appearance cells_average_appearance(const proxy_cell *cells, size_t count);

// Moves the cells whose coordinate on `axis` is at most `last` to the front, and returns their
// count.
size_t cells_partition(proxy_cell *cells, size_t count, int axis, int last);

// Appends copies of `pattern` that cover `cells` to `boxes`, a list of lod_box. Cell positions are
// relative to the pattern's anchor. Parts smaller than a pixel at `cell_size` are omitted. Reorders
// `cells`.
void boxes_fit(proxy_cell *cells, size_t count, int cell_size, lod_box pattern, buffer *boxes);

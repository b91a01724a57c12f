// A grid of cells that is one widget, with a cursor and a scroll position of its own.
#pragma once

#include "ui/toolkit/widgets.h"

typedef struct grid_state {
    int cursor, first_row;
    bool was_focused;
} grid_state;

typedef struct grid {
    rect area; // whole rows, and GRID_SCROLL_BAR_WIDTH at the right
    int cell_count, column_count;
    float column_pitch, row_pitch;
    grid_state *state;
} grid;

enum { GRID_GAP = 4, GRID_SCROLL_BAR_WIDTH = 8 };

// Moves the cursor, and draws the scroll bar. It consumes the directions and the wheel motion that
// it uses. The result applies to the cell of the cursor.
widget_state widget_register_grid(widgets *widgets, const grid *grid);

// Sets `area` to that of the cell `index`, and returns false unless the cell is visible.
bool grid_get_cell(const grid *grid, int index, rect *area);

// Moves the cursor to the cell `index`, and scrolls to it.
void grid_set_cursor(const grid *grid, int index);

#define FOR_VISIBLE_CELLS(index, area, grid)                                                       \
    for (int index = (grid)->state->first_row * (grid)->column_count;                              \
         grid_get_cell(grid, index, &(area)); (index)++)

#include "ui/toolkit/grid_widget.h"

static int count_visible_rows(const grid *grid) {
    return (int)lroundf(grid->area.height / grid->row_pitch);
}

static int count_rows(const grid *grid) {
    return (grid->cell_count + grid->column_count - 1) / grid->column_count;
}

bool grid_get_cell(const grid *grid, int index, rect *area) {
    const int row = index / grid->column_count - grid->state->first_row;
    *area = (rect){grid->area.x + (float)(index % grid->column_count) * grid->column_pitch,
                   grid->area.y + (float)row * grid->row_pitch, grid->column_pitch - GRID_GAP,
                   grid->row_pitch - GRID_GAP};
    return index < grid->cell_count && row >= 0 && row < count_visible_rows(grid);
}

void grid_set_cursor(const grid *grid, int index) {
    grid_state *state = grid->state;
    state->cursor = SDL_max(SDL_min(index, grid->cell_count - 1), 0);
    const int row = state->cursor / grid->column_count;
    state->first_row = SDL_clamp(state->first_row, row - count_visible_rows(grid) + 1, row);
}

static int find_nearest_cell(const grid *grid, float x, float y) {
    const int column = (int)floorf((x - grid->area.x + GRID_GAP / 2.0F) / grid->column_pitch),
              row = (int)floorf((y - grid->area.y + GRID_GAP / 2.0F) / grid->row_pitch);
    return (grid->state->first_row + SDL_clamp(row, 0, count_visible_rows(grid) - 1)) *
               grid->column_count +
           SDL_clamp(column, 0, grid->column_count - 1);
}

static void move_cursor(widgets *widgets, const grid *grid) {
    menu_input *input = &widgets->input;
    const int cursor = grid->state->cursor, row_count = count_rows(grid);
    const int column = cursor % grid->column_count + input->right;
    int row = cursor / grid->column_count + input->down;
    if (row_count > count_visible_rows(grid) && input->page) {
        row = SDL_clamp(row + input->page * count_visible_rows(grid), 0, row_count - 1);
        input->page = 0;
    }
    const int target = row * grid->column_count + column;
    if (target == cursor || column < 0 || column >= grid->column_count || row < 0 ||
        row >= row_count || (input->right && target >= grid->cell_count))
        return;
    grid_set_cursor(grid, target);
    input->right = input->down = 0;
    widgets->focus_moved = true;
}

widget_state widget_register_grid(widgets *widgets, const grid *grid) {
    menu_input *input = &widgets->input;
    grid_state *state = grid->state;
    const int hidden_row_count = SDL_max(count_rows(grid) - count_visible_rows(grid), 0);
    const bool is_under_mouse = widget_is_under_mouse(widgets, grid->area);
    if (is_under_mouse && hidden_row_count > 0 && input->wheel) {
        state->first_row -= input->wheel;
        *input = (menu_input){.moved = true};
    }
    state->first_row = SDL_clamp(state->first_row, 0, hidden_row_count);

    const rect previous_focus = widgets->focus_area;
    widget_state result = widget_register(widgets, grid->area);
    if (result.focused && is_under_mouse && (input->moved || input->pressed)) {
        const int cell = find_nearest_cell(grid, widgets->mouse_x, widgets->mouse_y);
        result.activated &= cell < grid->cell_count;
        grid_set_cursor(grid, cell);
    } else if (result.focused && !state->was_focused) {
        grid_set_cursor(grid, find_nearest_cell(grid, previous_focus.x + 1, previous_focus.y + 1));
    } else if (result.focused) {
        grid_set_cursor(grid, state->cursor);
        move_cursor(widgets, grid);
    }
    result.activated &= grid->cell_count > 0;
    state->was_focused = result.focused;
    if (result.focused)
        grid_get_cell(grid, state->cursor, &widgets->focus_area);
    if (hidden_row_count > 0)
        widget_draw_scroll_bar(widgets->painter, grid->area,
                               (float)count_rows(grid) * grid->row_pitch,
                               (float)state->first_row * grid->row_pitch);
    return result;
}

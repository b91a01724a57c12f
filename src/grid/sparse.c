#include "grid/sparse.h"

#include "base/result.h"

#include <string.h>

static bool add_brick(sparse *grid, int3 origin, karst_error *error) {
    if (sparse_get_brick_count(grid) == MAX_BRICKS)
        return fail(error, KARST_ERROR_LIMIT,
                    "the cells are too sparse: they may occupy at most %d bricks of 16x16x16",
                    MAX_BRICKS);
    brick *added = heap_allocate_zeroed(grid->bricks.values.heap, 1, sizeof *added);
    if (!added || !hash_table_put(&grid->bricks, &origin, (const void *)&added)) {
        heap_free(added);
        return fail_memory(error);
    }
    added->origin = origin;
    grid->latest = added;
    return true;
}

brick *sparse_find_or_add(sparse *grid, int3 cell, karst_error *error) {
    grid->latest = sparse_find(grid, cell);
    if (!grid->latest)
        add_brick(grid, get_brick_origin(cell), error);
    return grid->latest;
}

static bool are_all_zero(const uint16_t *values, int count) {
    uint16_t any = 0;
    for (int index = 0; index < count; index++)
        any |= values[index];
    return !any;
}

// Returns how many of the `count` cells from `x` lie in the same brick.
static int count_cells_in_brick(int x, int count) {
    return min_int(count, BRICK_SIZE - (x & BRICK_MASK));
}

bool sparse_set_row(sparse *grid, int3 start, const uint16_t *values, int count,
                    karst_error *error) {
    for (int run; count > 0; start.x += run, values += run, count -= run) {
        run = count_cells_in_brick(start.x, count);
        if (are_all_zero(values, run))
            continue;
        if (!sparse_set(grid, start, 0, error))
            return false;
        memcpy(&grid->latest->values[get_brick_index(start)], values, (size_t)run * sizeof *values);
    }
    return true;
}

// The identity of box_union.
static const karst_box empty_box = {{INT32_MAX, INT32_MAX, INT32_MAX},
                                    {INT32_MIN, INT32_MIN, INT32_MIN}};

karst_box brick_compute_bounds(const brick *brick) {
    karst_box bounds = empty_box;
    for (int row = 0; row < BRICK_SIZE * BRICK_SIZE; row++) {
        const uint16_t *values = &brick->values[row * BRICK_SIZE];
        if (are_all_zero(values, BRICK_SIZE))
            continue;
        karst_box used = {{0, row / BRICK_SIZE, row % BRICK_SIZE},
                          {BRICK_MASK, row / BRICK_SIZE, row % BRICK_SIZE}};
        while (!values[used.low.x])
            used.low.x++;
        while (!values[used.high.x])
            used.high.x--;
        bounds = box_union(bounds, (karst_box){int3_add(brick->origin, used.low),
                                               int3_add(brick->origin, used.high)});
    }
    return bounds;
}

bool sparse_find_bounds(const sparse *grid, progress_range progress, karst_box *bounds,
                        karst_error *error) {
    *bounds = empty_box;
    for (size_t index = 0; index < sparse_get_brick_count(grid); index++) {
        if (!progress_update(progress, index, sparse_get_brick_count(grid), error))
            return false;
        *bounds = box_union(*bounds, brick_compute_bounds(sparse_get_brick(grid, index)));
    }
    return true;
}

bool sparse_translate(sparse *grid, const uint16_t *table, progress_range progress,
                      karst_error *error) {
    for (size_t index = 0; index < sparse_get_brick_count(grid); index++) {
        if (!progress_update(progress, index, sparse_get_brick_count(grid), error))
            return false;
        uint16_t *values = sparse_get_brick(grid, index)->values;
        for (int cell = 0; cell < BRICK_CELLS; cell++)
            values[cell] = table[values[cell]];
    }
    return true;
}

void sparse_free(sparse *grid) {
    for (size_t index = 0; index < sparse_get_brick_count(grid); index++)
        heap_free(sparse_get_brick(grid, index));
    hash_table_free(&grid->bricks);
    grid->latest = nullptr;
}

// Returns the position within `view->bricks` of the brick that contains `cell`.
static int3 locate_brick(const sparse_view *view, int3 cell) {
    int3 offset = int3_subtract(cell, view->origin);
    return (int3){offset.x / BRICK_SIZE, offset.y / BRICK_SIZE, offset.z / BRICK_SIZE};
}

bool sparse_view_open(sparse_view *view, const sparse *grid, karst_box box) {
    *view = (sparse_view){.origin = get_brick_origin(box.low)};
    const karst_box positions = {{0}, locate_brick(view, box.high)};
    bool any = false;
    FOR_BOX (at, positions) {
        int3 offset = {at.x * BRICK_SIZE, at.y * BRICK_SIZE, at.z * BRICK_SIZE};
        view->bricks[at.y][at.z][at.x] = sparse_find(grid, int3_add(view->origin, offset));
        any = any || view->bricks[at.y][at.z][at.x];
    }
    return any;
}

void sparse_view_read_row(const sparse_view *view, int3 start, uint16_t *values, int count) {
    static const uint16_t zeros[BRICK_SIZE];
    const int3 first = locate_brick(view, start);
    const brick *const *source = &view->bricks[first.y][first.z][first.x];
    const int row = get_brick_index(start) & ~BRICK_MASK;
    if (count == 2 * BRICK_SIZE && !(start.x & BRICK_MASK)) { // an aligned row of a chunk
        for (int half = 0; half < 2; half++)
            memcpy(values + half * BRICK_SIZE, source[half] ? &source[half]->values[row] : zeros,
                   sizeof zeros);
        return;
    }
    for (int x = start.x & BRICK_MASK, run; count > 0;
         x = 0, source++, values += run, count -= run) {
        run = min_int(BRICK_SIZE - x, count);
        const uint16_t *from = *source ? &(*source)->values[row + x] : zeros;
        if (run == BRICK_SIZE) // a constant size compiles to vector moves
            memcpy(values, from, BRICK_SIZE * sizeof *values);
        else
            memcpy(values, from, (size_t)run * sizeof *values);
    }
}

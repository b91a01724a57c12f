// An unbounded sparse grid of 16-bit values. Only bricks of 16³ cells that have been written are
// allocated; all other cells are 0.
#pragma once

#include "base/coords.h"
#include "base/hash_table.h"
#include "base/progress.h"

enum {
    BRICK_SIZE = 16,
    BRICK_MASK = BRICK_SIZE - 1,
    BRICK_CELLS = BRICK_SIZE * BRICK_SIZE * BRICK_SIZE,
    MAX_BRICKS = 1 << 18,
};

typedef struct brick {
    int3 origin;
    uint16_t values[BRICK_CELLS]; // in rows along x, ordered by z and then by y
} brick;

typedef struct sparse {
    hash_table bricks; // from an origin to a brick pointer
    brick *latest;     // the most recently written brick
} sparse;

static inline sparse sparse_make(heap *heap) {
    return (sparse){.bricks = hash_table_make_map(heap, sizeof(int3), sizeof(brick *))};
}

static inline int3 get_brick_origin(int3 cell) {
    return (int3){cell.x & ~BRICK_MASK, cell.y & ~BRICK_MASK, cell.z & ~BRICK_MASK};
}
static inline int get_brick_index(int3 cell) {
    return ((cell.y & BRICK_MASK) * BRICK_SIZE + (cell.z & BRICK_MASK)) * BRICK_SIZE +
           (cell.x & BRICK_MASK);
}
static inline karst_box get_brick_bounds(int3 origin) {
    return (karst_box){origin, int3_add(origin, (int3){BRICK_MASK, BRICK_MASK, BRICK_MASK})};
}

static inline size_t sparse_get_brick_count(const sparse *grid) { return grid->bricks.count; }
static inline brick *sparse_get_brick(const sparse *grid, size_t index) {
    return BUFFER_ITEMS(brick *, grid->bricks.values)[index];
}

// Both return the brick that contains `cell`. If there is none, the first returns nullptr and the
// second adds it.
static inline brick *sparse_find(const sparse *grid, int3 cell) {
    const int3 origin = get_brick_origin(cell);
    const uint32_t index = hash_table_find(&grid->bricks, &origin);
    return index == HASH_NOT_FOUND ? nullptr : sparse_get_brick(grid, index);
}
[[nodiscard]] brick *sparse_find_or_add(sparse *grid, int3 cell, karst_error *error);

static inline uint16_t sparse_get(const sparse *grid, int3 cell) {
    const brick *target = sparse_find(grid, cell);
    return target ? target->values[get_brick_index(cell)] : 0;
}

[[nodiscard]] static inline bool sparse_set(sparse *grid, int3 cell, uint16_t value,
                                            karst_error *error) {
    brick *target = grid->latest;
    if (!target || !int3_equal(target->origin, get_brick_origin(cell)))
        target = sparse_find_or_add(grid, cell, error);
    if (target)
        target->values[get_brick_index(cell)] = value;
    return target;
}

// Writes `count` values along x from `start`. Those cells must still be 0.
[[nodiscard]] bool sparse_set_row(sparse *grid, int3 start, const uint16_t *values, int count,
                                  karst_error *error);

// Both compute the bounding box of the nonzero cells, which is empty if there are none.
karst_box brick_compute_bounds(const brick *brick);
[[nodiscard]] bool sparse_find_bounds(const sparse *grid, progress_range progress,
                                      karst_box *bounds, karst_error *error);

// Replaces each value with `table[value]`. If cancelled, only some have been replaced.
[[nodiscard]] bool sparse_translate(sparse *grid, const uint16_t *table, progress_range progress,
                                    karst_error *error);

void sparse_free(sparse *grid);

// Reads a box of up to 32 cells per side without hash lookups.
typedef struct sparse_view {
    int3 origin;
    const brick *bricks[3][3][3]; // by y, z and x
} sparse_view;

// Returns false if no brick intersects `box`, so that all its cells are 0.
bool sparse_view_open(sparse_view *view, const sparse *grid, karst_box box);
void sparse_view_read_row(const sparse_view *view, int3 start, uint16_t *values, int count);

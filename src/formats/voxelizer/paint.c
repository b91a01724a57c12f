// A cell at the surface gets the colour of its crossing, and an interior cell that of a near one.
#include "formats/voxelizer/voxelizer.h"

#include "base/bits.h"
#include "base/vector.h"

// Returns the colour bin of the crossing along x that is nearest to the brick row at `cell`.
static uint16_t find_interior_colour(const voxelizer *state, int3 cell, uint16_t fallback) {
    const ray_set *rays = &state->rays[0];
    const uint32_t *offsets = &rays->offsets[cell.y * state->size[2] + cell.z];
    if (offsets[0] == offsets[1])
        return fallback;
    const crossing *item = rays->crossings + offsets[0], *last = rays->crossings + offsets[1] - 1;
    while (item < last && item[0].depth + item[1].depth < (2 * cell.x + BRICK_SIZE) * SUBCELL_UNIT)
        item++;
    return item->colour_bin;
}

// Sets `*target` to the brick at `origin`, unless that has no occupied cell.
static bool fill_brick(const voxelizer *state, const uint16_t *values, uint16_t fallback,
                       int3 origin, sparse *channel, brick **target) {
    const int3 end = int3_min(int3_add(origin, (int3){BRICK_SIZE, BRICK_SIZE, BRICK_SIZE}),
                              (int3){state->size[0], state->size[1], state->size[2]});
    for (int3 cell = origin; cell.y < end.y; cell.y++)
        for (cell.z = origin.z; cell.z < end.z; cell.z++) {
            const size_t bit = get_cell_bit(state, cell);
            const uint16_t mask = (uint16_t)(state->occupied[bit / 64] >> bit % 64);
            if (!mask)
                continue;
            if (!*target && !(*target = sparse_find_or_add(channel, origin, state->error)))
                return false;
            const uint16_t value = values[find_interior_colour(state, cell, fallback)];
            uint16_t *row = &(*target)->values[get_brick_index(cell)];
            if (mask == UINT16_MAX)
                for (int x = 0; x < BRICK_SIZE; x++)
                    row[x] = value;
            else
                FOR_BITS (x, mask)
                    row[x] = value;
        }
    return true;
}

// The bricks of the grid, for lookups without hashing.
typedef struct brick_index {
    brick **bricks;
    int3 counts;
} brick_index;

static brick **find_brick_slot(const brick_index *index, int3 cell) {
    return &index->bricks[((cell.y / BRICK_SIZE) * index->counts.z + cell.z / BRICK_SIZE) *
                              index->counts.x +
                          cell.x / BRICK_SIZE];
}

static void paint_cell(const brick_index *index, int3 cell, uint16_t value) {
    (*find_brick_slot(index, cell))->values[get_brick_index(cell)] = value;
}

static void paint_crossings(const voxelizer *state, int axis, const uint16_t *values,
                            const brick_index *index) {
    const ray_set *rays = &state->rays[axis];
    const int3 step = {axis == 0, axis == 1, axis == 2};
    for (const crossing *item = rays->crossings;
         item < rays->crossings + rays->offsets[rays->ray_count]; item++) {
        const int3 next = int3_add(get_ray_origin(state, axis, item->ray),
                                   int3_scale(step, get_next_centre(item->depth)));
        const size_t bit = get_cell_bit(state, next);
        const bool has_next = get_bit(state->occupied, bit),
                   has_previous = get_bit(state->occupied, bit - state->strides[axis]);
        if (item->is_transparent || (has_next && has_previous && !get_bit(state->near_shell, bit)))
            continue;
        if (has_next)
            paint_cell(index, next, values[item->colour_bin]);
        if (has_previous)
            paint_cell(index, int3_subtract(next, step), values[item->colour_bin]);
    }
}

static uint16_t find_commonest_colour(const voxelizer *state) {
    uint16_t commonest = 0;
    for (int bin = 0; bin < COLOUR_BIN_COUNT; bin++)
        if (state->colour_bins[bin].count > state->colour_bins[commonest].count)
            commonest = (uint16_t)bin;
    return commonest;
}

bool paint_cells(const voxelizer *state, const uint16_t *values, sparse *channel,
                 progress_range progress) {
    const karst_box positions = get_brick_positions(state);
    const brick_index index = {(brick **)heap_allocate_zeroed(
                                   state->heap, (size_t)box_get_volume(positions), sizeof(brick *)),
                               box_get_extent(positions)};
    const uint16_t fallback = find_commonest_colour(state);
    bool ok = index.bricks || fail_memory(state->error);
    FOR_BOX (at, positions) {
        const int3 origin = int3_scale(at, BRICK_SIZE);
        ok = ok && progress_update(progress, (size_t)at.y, (size_t)index.counts.y, state->error) &&
             fill_brick(state, values, fallback, origin, channel, find_brick_slot(&index, origin));
    }
    if (ok) {
        FOR_BUFFER (const wire_cell, cell, state->wire_cells)
            if (get_bit(state->occupied, cell->bit))
                paint_cell(&index, get_bit_cell(state, cell->bit), values[cell->colour_bin]);
        // Later faces win, so a cell with several exposed faces has the colour of its top.
        paint_crossings(state, 0, values, &index);
        paint_crossings(state, 2, values, &index);
        paint_crossings(state, 1, values, &index);
    }
    heap_free((void *)index.bricks);
    return ok;
}

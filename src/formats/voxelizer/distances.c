// Converts the proximities to densities in place, with the sign of `solid`.
#include "formats/voxelizer/proximity.h"

#include "base/vector.h"
#include "grid/patch.h"

#include <string.h>

// A shell is offset by half a cell's diagonal, so that it has no holes at any slope.
enum { SHELL_OFFSET = DENSITY_PER_CELL * 7 / 8 };

// Replaces the proximities of the row at `bit` with densities. `distances` is indexed by proximity.
static void convert_row(voxelizer *state, size_t bit, const int8_t *distances, uint16_t *row) {
    const uint64_t solid = state->solid[bit / 64] >> bit % 64,
                   near_shell = state->near_shell[bit / 64] >> bit % 64;
    uint64_t inside = 0;
    for (int x = 0; x < BRICK_SIZE; x++) {
        const int offset = near_shell >> x & 1 ? SHELL_OFFSET : 0,
                  density =
                      solid >> x & 1 ? -distances[row[x]] - offset : distances[row[x]] - offset;
        inside |= (uint64_t)(density < 0) << x;
        row[x] = density_from_distance(density) ^ DENSITY_AIR;
    }
    state->occupied[bit / 64] |= inside << bit % 64;
}

static bool convert_brick(voxelizer *state, karst_box cells, const int8_t *distances,
                          sparse *density) {
    brick *target = sparse_find(density, cells.low);
    const bool is_near_mesh = target;
    FOR_ROWS (y, z, cells) {
        const int3 start = {cells.low.x, y, z};
        const size_t bit = get_cell_bit(state, start);
        const uint16_t solid = (uint16_t)(state->solid[bit / 64] >> bit % 64);
        if (!is_near_mesh && !solid)
            continue;
        if (!target && !(target = sparse_find_or_add(density, start, state->error)))
            return false;
        uint16_t *row = &target->values[get_brick_index(start)];
        if (!is_near_mesh && solid == UINT16_MAX) {
            for (int x = 0; x < BRICK_SIZE; x++)
                row[x] = density_from_distance(DENSITY_ROCK) ^ DENSITY_AIR;
            state->occupied[bit / 64] |= (uint64_t)solid << bit % 64;
        } else {
            convert_row(state, bit, distances, row);
        }
    }
    return true;
}

bool write_distances(voxelizer *state, sparse *density, progress_range progress) {
    if (!SIMD_CALL(simd_detect(), compute_proximities)(state, density,
                                                       progress_slice(progress, 0, 0.8)))
        return false;
    int8_t distances[MAX_PROXIMITY + 1];
    for (int proximity = 0; proximity <= MAX_PROXIMITY; proximity++)
        distances[proximity] =
            (int8_t)clamp_int((int)(DENSITY_PER_CELL * sqrt((double)(MAX_PROXIMITY - proximity) /
                                                            PROXIMITY_PER_SQUARE_CELL) +
                                    0.5),
                              1, DENSITY_AIR);
    const karst_box grid = {{}, {state->size[0] - 1, state->size[1] - 1, state->size[2] - 1}},
                    positions = get_brick_positions(state);
    memset(state->occupied, 0, state->word_count * sizeof *state->occupied);
    FOR_BOX (at, positions)
        if (!progress_update(progress_slice(progress, 0.8, 1), (size_t)at.y,
                             (size_t)positions.high.y + 1, state->error) ||
            !convert_brick(state, box_intersect(get_brick_bounds(int3_scale(at, BRICK_SIZE)), grid),
                           distances, density))
            return false;
    return true;
}

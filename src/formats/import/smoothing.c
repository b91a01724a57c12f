#include "formats/import/smoothing.h"

#include "base/result.h"
#include "grid/patch.h"

// Occupancy is blurred with the kernel 1 4 6 4 1 on each axis. The surface is the 0.5 isosurface.
enum {
    BLUR_RADIUS = 2,
    SIDE = BRICK_SIZE + 2 * BLUR_RADIUS,
    PADDED_CELLS = SIDE * SIDE * SIDE,
    FULL = 16 * 16 * 16,
    GRADIENT_PER_CELL = FULL * 6 / 16, // across a flat face
    MIN_DENSITY = 4,
};

// Convolves in place with the five values from each index on, so the result shifts by BLUR_RADIUS.
static void blur_axis(uint16_t values[PADDED_CELLS], int stride) {
    for (int index = 0; index < PADDED_CELLS - 4 * stride; index++)
        values[index] = (uint16_t)(values[index] + values[index + 4 * stride] +
                                   4 * (values[index + stride] + values[index + 3 * stride]) +
                                   6 * values[index + 2 * stride]);
}

// Blurring erodes thin parts and fills small holes, so the sign follows `occupied`. Where `blurred`
// disagrees, the magnitude grows with the disagreement.
static int compute_density(int blurred, bool occupied) {
    if (blurred == 0 || blurred == FULL)
        return occupied ? DENSITY_ROCK : DENSITY_AIR;
    int depth = (blurred - FULL / 2) * DENSITY_PER_CELL / GRADIENT_PER_CELL * (occupied ? 1 : -1);
    int size = depth >= 0 ? max_int(depth, MIN_DENSITY) : MIN_DENSITY - depth / 4;
    return occupied ? -size : size;
}

static bool smooth_brick(const sparse *cells, int3 origin, sparse *density, karst_error *error) {
    const karst_box padded = box_expand(get_brick_bounds(origin), BLUR_RADIUS);
    sparse_view window;
    sparse_view_open(&window, cells, padded);
    uint16_t values[PADDED_CELLS], any = 0;
    for (int row = 0; row < SIDE * SIDE; row++)
        sparse_view_read_row(&window, int3_add(padded.low, (int3){0, row / SIDE, row % SIDE}),
                             values + row * SIDE, SIDE);
    for (int index = 0; index < PADDED_CELLS; index++)
        any |= values[index] = values[index] != 0;
    if (!any)
        return true;
    blur_axis(values, 1);
    blur_axis(values, SIDE);
    blur_axis(values, SIDE * SIDE);

    const brick *source = sparse_find(cells, origin);
    brick *smoothed = sparse_find_or_add(density, origin, error);
    for (int row = 0; smoothed && row < BRICK_SIZE * BRICK_SIZE; row++) {
        const uint16_t *blurred = values + (row / BRICK_SIZE * SIDE + row % BRICK_SIZE) * SIDE;
        for (int x = 0, cell = row * BRICK_SIZE; x < BRICK_SIZE; x++, cell++)
            smoothed->values[cell] =
                (uint8_t)compute_density(blurred[x], source && source->values[cell]) ^ DENSITY_AIR;
    }
    return smoothed;
}

bool smooth_ground(const sparse *cells, sparse *density, progress_range progress,
                   karst_error *error) {
    hash_table seen = hash_table_make(cells->bricks.values.heap, sizeof(int3));
    const karst_box neighbours = {{-1, -1, -1}, {1, 1, 1}};
    bool ok = true;
    for (size_t index = 0; ok && index < sparse_get_brick_count(cells); index++)
        FOR_BOX (stride, neighbours) {
            int3 origin = int3_add(
                sparse_get_brick(cells, index)->origin,
                (int3){stride.x * BRICK_SIZE, stride.y * BRICK_SIZE, stride.z * BRICK_SIZE});
            uint32_t old_count = seen.count;
            if (ok && hash_table_insert(&seen, &origin) == old_count)
                ok = progress_update(progress, index, sparse_get_brick_count(cells), error) &&
                     smooth_brick(cells, origin, density, error);
        }
    ok = ok && (!seen.keys.failed || fail_memory(error));
    hash_table_free(&seen);
    return ok;
}

// Recursive box fitting. A box is accepted if its three axis projections nearly match those of its
// cells, and their colours are similar. Otherwise the cells are split at the plane that minimizes
// the total volume.
#include "lod/box_fit.h"

#include "lod/palette.h"

enum {
    MAX_EXTENT = 32,         // so that a row of a projection fits one word
    PIXELS_PER_LOD_CELL = 4, // at the maximum distance of the cell's level
    // In LOD cell faces. Scattered templates tolerate more error, because they are numerous and
    // anonymous.
    MAX_SCATTERED_ERROR = 6,
    MAX_EDITED_ERROR = 1,
    DISTINCT_COLOUR = 96,
};

typedef struct extent {
    int low[3], high[3];
} extent;

static const extent EMPTY_EXTENT = {{INT8_MAX, INT8_MAX, INT8_MAX}, {INT8_MIN, INT8_MIN, INT8_MIN}};

static int get_side(const extent *extent, int axis) {
    return extent->high[axis] - extent->low[axis] + 1;
}

static int get_volume(const extent *extent) {
    return get_side(extent, 0) * get_side(extent, 1) * get_side(extent, 2);
}

static void include_cell(extent *extent, const proxy_cell *cell) {
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = min_int(extent->low[axis], cell->at[axis]);
        extent->high[axis] = max_int(extent->high[axis], cell->at[axis]);
    }
}

static extent unite_extents(extent a, const extent *b) {
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = min_int(a.low[axis], b->low[axis]);
        a.high[axis] = max_int(a.high[axis], b->high[axis]);
    }
    return a;
}

// Returns the summed area of the projections of `cells` along the three axes.
static int compute_projected_area(const proxy_cell *cells, size_t count, const extent *extent) {
    uint32_t projections[3][MAX_EXTENT] = {0};
    for (const proxy_cell *cell = cells; cell < cells + count; cell++)
        for (int axis = 0, next = 2; axis < 3; next = axis++)
            projections[axis][cell->at[axis] - extent->low[axis]] |=
                1U << (cell->at[next] - extent->low[next]);
    int area = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int row = 0; row < get_side(extent, axis); row++)
            area += __builtin_popcount(projections[axis][row]);
    return area;
}

lod_appearance cells_average_appearance(const proxy_cell *cells, size_t count) {
    size_t sums[7] = {0};
    for (const proxy_cell *cell = cells; cell < cells + count; cell++) {
        lod_appearance appearance = cell->appearance;
        const uint8_t parts[] = {appearance.top.red,  appearance.top.green,  appearance.top.blue,
                                 appearance.side.red, appearance.side.green, appearance.side.blue,
                                 appearance.emissive};
        for (size_t part = 0; part < COUNT_OF(sums); part++)
            sums[part] += parts[part];
    }
    return (lod_appearance){
        {(uint8_t)(sums[0] / count), (uint8_t)(sums[1] / count), (uint8_t)(sums[2] / count)},
        {(uint8_t)(sums[3] / count), (uint8_t)(sums[4] / count), (uint8_t)(sums[5] / count)},
        cells[count / 2].appearance.top_tile,
        cells[count / 2].appearance.side_tile,
        2 * sums[6] > count};
}

// Estimates how many of `cells` differ visibly in colour from `appearance`.
static int estimate_colour_error(const proxy_cell *cells, size_t count, lod_appearance appearance) {
    int total = 0;
    for (const proxy_cell *cell = cells; cell < cells + count; cell++) {
        int distance = cell->appearance.emissive != appearance.emissive
                           ? DISTINCT_COLOUR
                           : compute_colour_distance(cell->appearance.side, appearance.side);
        total += min_int(distance * distance, DISTINCT_COLOUR * DISTINCT_COLOUR);
    }
    return total / (DISTINCT_COLOUR * DISTINCT_COLOUR);
}

typedef struct split {
    int axis, last; // `last` is the highest coordinate of the lower part
    int volume;
} split;

static void find_best_split(const proxy_cell *cells, size_t count, const extent *bounds, int axis,
                            split *best) {
    int side = get_side(bounds, axis);
    extent slices[MAX_EXTENT], uppers[MAX_EXTENT + 1], lower = EMPTY_EXTENT;
    for (int slice = 0; slice < side; slice++)
        slices[slice] = EMPTY_EXTENT;
    for (const proxy_cell *cell = cells; cell < cells + count; cell++)
        include_cell(&slices[cell->at[axis] - bounds->low[axis]], cell);
    uppers[side] = EMPTY_EXTENT;
    for (int slice = side - 1; slice > 0; slice--)
        uppers[slice] = unite_extents(uppers[slice + 1], &slices[slice]);
    for (int slice = 0; slice < side - 1; slice++) {
        lower = unite_extents(lower, &slices[slice]);
        int volume = get_volume(&lower) + get_volume(&uppers[slice + 1]);
        if (volume < best->volume)
            *best = (split){axis, bounds->low[axis] + slice, volume};
    }
}

size_t cells_partition(proxy_cell *cells, size_t count, int axis, int last) {
    size_t lower = 0;
    for (size_t index = 0; index < count; index++)
        if (cells[index].at[axis] <= last) {
            proxy_cell moved = cells[index];
            cells[index] = cells[lower];
            cells[lower++] = moved;
        }
    return lower;
}

// Returns true if `box` approximates `cells`. Also narrows a scattered box to match their projected
// area.
static bool accept_box(const proxy_cell *cells, size_t count, const extent *bounds, int cell_size,
                       lod_box *box) {
    int x = get_side(bounds, 0), y = get_side(bounds, 1), z = get_side(bounds, 2);
    int area = x * y + y * z + z * x, covered = compute_projected_area(cells, count, bounds);
    int error = area - covered + estimate_colour_error(cells, count, box->appearance);
    if (box->source == BOX_SCATTERED)
        box->margin = -0.3F * (float)(min_int(x, z) * (area - covered)) / (float)area;
    int allowed = box->source == BOX_SCATTERED ? MAX_SCATTERED_ERROR : MAX_EDITED_ERROR;
    return 5 * covered >= 2 * area && error <= allowed * cell_size * cell_size;
}

// NOLINTNEXTLINE(misc-no-recursion): each part is narrower than the whole
void boxes_fit(proxy_cell *cells, size_t count, int cell_size, lod_box pattern, buffer *boxes) {
    if (count == 0)
        return;
    extent bounds = EMPTY_EXTENT;
    for (size_t index = 0; index < count; index++)
        include_cell(&bounds, &cells[index]);
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        longest = get_side(&bounds, axis) > get_side(&bounds, longest) ? axis : longest;
    if (get_side(&bounds, longest) * PIXELS_PER_LOD_CELL < min_int(cell_size, 2 * MAX_EXTENT))
        return;

    // Defaults to a median split, unless another saves over an eighth of the volume.
    split best = {longest, (bounds.low[longest] + bounds.high[longest]) >> 1,
                  get_volume(&bounds) * 7 / 8};
    if (get_side(&bounds, longest) <= MAX_EXTENT) {
        pattern.appearance = cells_average_appearance(cells, count);
        if (accept_box(cells, count, &bounds, cell_size, &pattern)) {
            pattern.cells = (karst_box){
                int3_add(pattern.anchor, (int3){bounds.low[0], bounds.low[1], bounds.low[2]}),
                int3_add(pattern.anchor, (int3){bounds.high[0], bounds.high[1], bounds.high[2]})};
            BUFFER_APPEND(lod_box, boxes, pattern);
            return;
        }
        for (int axis = 0; axis < 3; axis++)
            find_best_split(cells, count, &bounds, axis, &best);
    }
    size_t lower = cells_partition(cells, count, best.axis, best.last);
    boxes_fit(cells, lower, cell_size, pattern, boxes);
    boxes_fit(cells + lower, count - lower, cell_size, pattern, boxes);
}

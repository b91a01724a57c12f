#include "edit/heightmap.h"

#include "base/result.h"
#include "edit/heightmap_cover.h"

enum { SOIL_DEPTH = 4 };

static const double MAX_SOIL_SLOPE = 1.1, MAX_STRETCH = 16;

bool heightmap_transform(const heightmap *from, grid_transform transform, heap *heap, heightmap *to,
                         progress_range progress, karst_error *error) {
    karst_box box = box_normalize((karst_box){
        {0}, transform_vector((int3){from->width - 1, 0, from->length - 1}, transform)});
    *to = *from;
    to->width = box.high.x - box.low.x + 1;
    to->length = box.high.z - box.low.z + 1;
    const bool has_covers = from->layers[HEIGHTMAP_COVER] == HEIGHTMAP_COVER_PER_COLUMN;
    const size_t count = heightmap_count_columns(to);
    to->samples = heap_allocate(heap, (has_covers ? 2 : 1) * count * sizeof *to->samples);
    if (!to->samples)
        return fail_memory(error);
    for (int z = 0; z < from->length; z++) {
        if (!progress_update(progress, (size_t)z, (size_t)from->length, error))
            return false;
        for (int x = 0; x < from->width; x++) {
            int3 at = int3_subtract(transform_vector((int3){x, 0, z}, transform), box.low);
            to->samples[at.z * to->width + at.x] = from->samples[z * from->width + x];
            if (has_covers)
                (to->samples + count)[at.z * to->width + at.x] =
                    (from->samples + count)[z * from->width + x];
        }
    }
    return true;
}

bool heightmap_add_covers(heightmap *heightmap, heap *heap, karst_error *error) {
    const size_t plane_bytes = heightmap_count_columns(heightmap) * sizeof *heightmap->samples;
    uint16_t *samples = heap_resize(heap, heightmap->samples, 2 * plane_bytes);
    if (!samples)
        return fail_memory(error);
    heightmap->samples = samples;
    heightmap->layers[HEIGHTMAP_COVER] = HEIGHTMAP_COVER_PER_COLUMN;
    memset(heightmap_get_covers(heightmap), 0, plane_bytes);
    return true;
}

// Clamps `x` and `z` to the map.
static double get_clamped_height(const heightmap *heightmap, int x, int z) {
    return heightmap_scale_sample(
        heightmap, heightmap->samples[clamp_int(z, 0, heightmap->length - 1) * heightmap->width +
                                      clamp_int(x, 0, heightmap->width - 1)]);
}

// The heights of three adjacent rows, each from the column before the first.
typedef double height_rows[3][CHUNK_SIZE + 2];

static void load_heights(const heightmap *heightmap, int x, int z, int count, double *heights) {
    for (int index = 0; index < count + 2; index++)
        heights[index] = get_clamped_height(heightmap, x - 1 + index, z);
}

static double compute_squared_slope(const height_rows rows, int column) {
    const double along_x = rows[1][column + 2] - rows[1][column],
                 along_z = rows[2][column + 1] - rows[0][column + 1];
    return (along_x * along_x + along_z * along_z) / 4;
}

static bool is_steep_slope(double squared_slope) {
    return squared_slope > MAX_SOIL_SLOPE * MAX_SOIL_SLOPE;
}

// Returns the block or material at `depth`, where the top cell is 1. The cover is two cells deep
// for ground, whose surface samples its material that far down.
static inline uint16_t select_layer(heightmap heightmap, int depth, int is_steep) {
    uint16_t upper = depth <= (heightmap.as_blocks ? 1 : 2) ? heightmap.layers[HEIGHTMAP_COVER]
                                                            : heightmap.layers[HEIGHTMAP_SOIL];
    uint16_t layer = (is_steep | (depth > SOIL_DEPTH)) ? heightmap.layers[HEIGHTMAP_ROCK] : upper;
    return depth > 0 ? layer : 0;
}

karst_contents heightmap_get_contents(const heightmap *heightmap, int3 cell) {
    height_rows rows;
    for (int row = 0; row < 3; row++)
        load_heights(heightmap, cell.x, cell.z - 1 + row, 1, rows[row]);
    int depth = count_cells_below(rows[1][1]) - cell.y;
    uint16_t layer =
        select_layer(*heightmap, depth, is_steep_slope(compute_squared_slope(rows, 0)));
    if (heightmap_get_covers(heightmap) && depth > 0 && depth <= SOIL_DEPTH)
        layer = heightmap_get_cover(heightmap, cell.x, cell.z);
    return heightmap->as_blocks
               ? (karst_contents){.block = layer}
               : (karst_contents){.buried = depth > 0, .material = (karst_material)layer};
}

// Density is the height above the surface, so the mesh interpolates each column's exact height. It
// is scaled down on steep slopes, where adjacent cells would otherwise saturate and form a step.
static void compute_column(heightmap_view *view, const height_rows rows, int row, int column) {
    const heightmap *heightmap = view->heightmap;
    const double height = rows[1][column + 1], squared_slope = compute_squared_slope(rows, column);
    const double stretch = squared_slope > 4 ? fmin(sqrt(squared_slope) / 2, MAX_STRETCH) : 1;
    int filled = view->filled[row][column] = count_cells_below(height);
    view->height[row][column] = (float)height;
    view->density_per_cell[row][column] = (float)(DENSITY_PER_CELL / stretch);
    view->is_steep[row][column] = is_steep_slope(squared_slope);

    int padding = heightmap->as_blocks ? 0 : (int)(stretch * DENSITY_AIR / DENSITY_PER_CELL) + 2;
    view->solid_below = min_int(view->solid_below, filled - max_int(padding, SOIL_DEPTH));
    view->air_from = max_int(view->air_from, filled + padding);
}

// Initializes a column outside the map with saturated air density.
static void clear_column(heightmap_view *view, int row, int column) {
    view->solid_below = view->filled[row][column] = 0;
    view->height[row][column] = -DENSITY_AIR;
    view->density_per_cell[row][column] = 1;
    view->is_steep[row][column] = false;
}

void heightmap_view_open(heightmap_view *view, const heightmap *heightmap, int x, int z) {
    view->heightmap = heightmap;
    view->solid_below = INT32_MAX;
    view->air_from = 0;
    double heights[CHUNK_SIZE + 2][CHUNK_SIZE + 2];
    for (int row = 0; row < CHUNK_SIZE + 2; row++)
        load_heights(heightmap, x, z - 1 + row, CHUNK_SIZE, heights[row]);
    for (int row = 0; row < CHUNK_SIZE; row++)
        for (int column = 0; column < CHUNK_SIZE; column++) {
            if (x + column >= 0 && x + column < heightmap->width && z + row >= 0 &&
                z + row < heightmap->length)
                compute_column(view, heights + row, row, column);
            else
                clear_column(view, row, column);
        }
}

// Each loop writes to a local row, so that the compiler can vectorize it without alias checks.
void heightmap_view_read_row(const heightmap_view *view, int y, int z,
                             row_values rows[SAVED_CHANNEL_COUNT]) {
    if (y < 0 || y >= view->air_from)
        return;
    const heightmap heightmap = *view->heightmap;
    uint16_t *layers = rows[heightmap.as_blocks ? CHANNEL_BLOCK : CHANNEL_MATERIAL];
    if (y < view->solid_below) {
        row_fill(layers, heightmap.layers[HEIGHTMAP_ROCK]);
        if (!heightmap.as_blocks)
            row_fill(rows[CHANNEL_DENSITY], (uint8_t)-DENSITY_AIR);
        return;
    }
    row_values row;
    for (int x = 0; x < CHUNK_SIZE; x++)
        row[x] = select_layer(heightmap, view->filled[z][x] - y, view->is_steep[z][x]);
    memcpy(layers, row, sizeof row);
    if (heightmap.as_blocks)
        return;
    for (int x = 0; x < CHUNK_SIZE; x++) {
        float distance = fabsf((float)y + 0.5F - view->height[z][x]) * view->density_per_cell[z][x];
        int size = clamp_int((int)(distance + 0.5F), 1, DENSITY_AIR);
        row[x] = (uint8_t)(y < view->filled[z][x] ? -size : size);
    }
    memcpy(rows[CHANNEL_DENSITY], row, sizeof row);
}

void heightmap_view_apply_covers(const heightmap_view *view, int3 start, int row,
                                 row_values rows[SAVED_CHANNEL_COUNT]) {
    const heightmap *heightmap = view->heightmap;
    if (!heightmap_get_covers(heightmap) || start.y < 0)
        return;
    uint16_t *values = rows[heightmap->as_blocks ? CHANNEL_BLOCK : CHANNEL_MATERIAL];
    for (int x = 0; x < CHUNK_SIZE; x++) {
        const int depth = view->filled[row][x] - start.y; // not positive outside the map
        if (depth > 0 && depth <= SOIL_DEPTH)
            values[x] = heightmap_get_cover(heightmap, start.x + x, start.z);
    }
}

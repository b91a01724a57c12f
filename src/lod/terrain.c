#include "lod/terrain.h"

#include <stdlib.h>
#include <string.h>

// Skylight levels lost under full cover, where light enters only from the sides.
static constexpr float COVER_ATTENUATION = 2.6F;

karst_box lod_stack_get_input_bounds(lod_stack stack) {
    int cell = 1 << stack.level, across = (TILE_CELLS + 1) * cell;
    int3 low = lod_get_tile_origin(stack, stack.low),
         high = lod_get_tile_origin(stack, stack.high + 1);
    return (karst_box){
        {low.x - cell, max_int(low.y - HEIGHT_MARGIN * cell, KARST_MIN_Y), low.z - cell},
        {low.x + across, min_int(high.y + HEIGHT_MARGIN * cell - 1, KARST_MAX_Y), low.z + across}};
}

lod_terrain *lod_terrain_create(pool *pool, lod_stack stack) {
    lod_terrain *terrain = pool_allocate(pool, sizeof *terrain);
    if (!terrain)
        return nullptr;
    terrain->pool = pool;
    terrain->stack = stack;
    terrain->is_surface_only = false;
    terrain->cell_size = 1 << stack.level;
    terrain->input_bounds = lod_stack_get_input_bounds(stack);
    terrain->boxes = terrain->light_sources = (buffer){.heap = pool_get_allocator(pool)};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        terrain->sky[column] = terrain->sculpted[column].high = -INFINITY;
        terrain->sculpted[column].low = INFINITY;
        terrain->covers[column] = (proxy_cover){0};
    }
    for (rle_channel_id id = 0; id < RLE_CHANNEL_COUNT; id++)
        memset(terrain->channels[id].counts, 0, COLUMN_COUNT);
    return terrain;
}

void lod_terrain_destroy(lod_terrain *terrain) {
    if (!terrain)
        return;
    buffer_free(&terrain->boxes);
    buffer_free(&terrain->light_sources);
    pool_release(terrain);
}

void rle_begin_span(rle_channel *rle_channel, int column, float high) {
    if (rle_channel->counts[column] < MAX_SPANS)
        rle_channel->spans[rle_channel->counts[column]++][column] = (lod_span){.high = high};
}

void rle_end_span(rle_channel *rle_channel, int column, float low) {
    rle_channel->spans[rle_channel->counts[column] - 1][column].low = low;
}

// Appends `span` below the existing spans, merging it with the last if they touch.
static void append_span(rle_channel *rle_channel, int column, lod_span span) {
    int count = rle_channel->counts[column];
    if (count == MAX_SPANS || (count > 0 && rle_channel->spans[count - 1][column].low <= span.high))
        rle_end_span(rle_channel, column, span.low);
    else
        rle_channel->spans[rle_channel->counts[column]++][column] = span;
}

void rle_overwrite(rle_channel *rle_channel, int column, lod_span span, bool filled) {
    lod_span before[MAX_SPANS];
    int count = 0;
    FOR_SPANS (old, rle_channel, column)
        before[count++] = *old;
    rle_channel->counts[column] = 0;
    for (const lod_span *old = before; old < before + count && old->high > span.high; old++)
        append_span(rle_channel, column,
                    (lod_span){fmaxf(old->low, span.high), old->high, old->top, old->inner});
    if (filled)
        append_span(rle_channel, column, span);
    for (const lod_span *old = before; old < before + count; old++)
        if (old->low < span.low)
            append_span(rle_channel, column,
                        old->high > span.low ? (lod_span){old->low, span.low, span.top, old->inner}
                                             : *old);
}

const lod_span *rle_find_span(const rle_channel *rle_channel, int column, float y) {
    FOR_SPANS (span, rle_channel, column)
        if (span->low <= y)
            return y < span->high ? span : nullptr;
    return nullptr;
}

// Rounds heights to multiples of `step`, so that adjacent tops merge. A non-zero top never rounds
// to sea level.
static void quantize_heights(rle_channel *cubes, int column, float step) {
    for (int rank = 0; rank < cubes->counts[column]; rank++) {
        lod_span *span = &cubes->spans[rank][column];
        float rounded = rintf(span->high / step) * step;
        span->high = rounded == 0 && span->high != 0 ? copysignf(step, span->high) : rounded;
        span->low = fminf(floorf(span->low / step) * step, span->high - step);
    }
}

// Sets `marks` for each column that has water above sea level, and for its neighbours.
static void mark_elevated_water(const rle_channel *water, bool marks[COLUMN_COUNT]) {
    const karst_box columns = {.high = {COLUMNS_ACROSS - 1, 0, COLUMNS_ACROSS - 1}};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (!water->counts[column] || water->spans[0][column].high <= 0)
            continue;
        const int3 at = {column % COLUMNS_ACROSS, 0, column / COLUMNS_ACROSS};
        const karst_box neighbours = box_intersect(box_expand((karst_box){at, at}, 1), columns);
        FOR_BOX (neighbour, neighbours)
            marks[neighbour.z * COLUMNS_ACROSS + neighbour.x] = true;
    }
}

// Returns true if edits added ground near `y` to a span that is at least one LOD cell thick.
static bool has_thick_sculpted_span(const lod_terrain *terrain, int column, int y) {
    float size = (float)terrain->cell_size;
    float low = fmaxf((float)y - size / 2, terrain->sculpted[column].low);
    float high = fminf((float)y + size, terrain->sculpted[column].high);
    FOR_SPANS (span, &terrain->channels[RLE_GROUND], column)
        if (low < high && span->low < high && span->high > low && span->high - span->low >= size)
            return true;
    return false;
}

// Returns true if all four columns of `square` have a thick sculpted span. Walls and bridges
// intersect fewer.
static bool has_sculpted_body(const lod_terrain *terrain, int3 square) {
    for (int corner = 0; corner < 4; corner++)
        if (!has_thick_sculpted_span(
                terrain, get_column_index(square.x + corner % 2, square.z + corner / 2), square.y))
            return false;
    return true;
}

// Searches a border around `cell`, because a column on a chunk's low side sees only that chunk's
// edits, and so misses the edge of a body in the previous chunk.
static bool is_near_sculpted_body(const lod_terrain *terrain, int3 cell) {
    int level = terrain->stack.level, border = terrain->cell_size / 2;
    int3 at = int3_subtract(cell, lod_get_tile_origin(terrain->stack, 0));
    karst_box squares = {
        {(max_int(at.x - border, 0) >> level) - 1, at.y, (max_int(at.z - border, 0) >> level) - 1},
        {(at.x >> level) + 1, at.y, (at.z >> level) + 1}};
    FOR_BOX (square, squares)
        if (has_sculpted_body(terrain, square))
            return true;
    return false;
}

// Returns true if the columns already represent the ground in `cells`, which then needs no box.
// Both ends are tested, since a bridge or wall may touch a body at one end only.
static bool is_drawn_as_ground(const lod_terrain *terrain, karst_box cells) {
    int3 size = int3_subtract(cells.high, cells.low);
    int max_inset = terrain->cell_size;
    int3 inset = int3_min((int3){size.x / 2, size.y / 2, size.z / 2},
                          (int3){max_inset, max_inset, max_inset});
    return is_near_sculpted_body(terrain, int3_add(cells.low, inset)) &&
           is_near_sculpted_body(terrain, int3_subtract(cells.high, (int3){inset.x, 0, inset.z}));
}

float lod_terrain_get_top(const lod_terrain *terrain, int column) {
    float top = terrain->sky[column];
    for (rle_channel_id id = 0; id < RLE_CHANNEL_COUNT; id++)
        if (id != RLE_WATER && terrain->channels[id].counts[column])
            top = fmaxf(top, terrain->channels[id].spans[0][column].high);
    return top;
}

void lod_terrain_finalize(lod_terrain *terrain) {
    // Rounding could raise a lake's bed above its surface, or lower its bank below it.
    bool is_near_water[COLUMN_COUNT] = {};
    mark_elevated_water(&terrain->channels[RLE_WATER], is_near_water);
    terrain->lowest_sky = INFINITY;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (!is_near_water[column])
            quantize_heights(&terrain->channels[RLE_CUBES], column, (float)terrain->cell_size / 2);
        if (!box_contains(get_world_bounds(), get_column_cell(terrain, column)))
            for (rle_channel_id id = 0; id < RLE_CHANNEL_COUNT; id++)
                terrain->channels[id].counts[column] = 0;
        terrain->sky[column] = lod_terrain_get_top(terrain, column);
        terrain->lowest_sky = fminf(terrain->lowest_sky, terrain->sky[column]);
    }
    size_t kept = 0;
    FOR_BUFFER (lod_box, box, terrain->boxes)
        if (!box_is_empty(box->cells) &&
            (box->source != BOX_SCULPTED || !is_drawn_as_ground(terrain, box->cells)))
            BUFFER_ITEMS(lod_box, terrain->boxes)[kept++] = *box;
    terrain->boxes.size = kept * sizeof(lod_box);
}

// Skylight falls by one per cell from the nearest column that is open to the sky at `y`.
static int compute_skylight(const lod_terrain *terrain, int x, int z, float y) {
    int column = get_column_index(x, z);
    if (y >= terrain->sky[column])
        return KARST_MAX_LIGHT - (int)(COVER_ATTENUATION * terrain->covers[column].coverage);
    if (y < terrain->lowest_sky)
        return 0;
    int nearest = KARST_MAX_LIGHT / terrain->cell_size + 2;
    for (int other_z = max_int(z - nearest, -1); other_z <= min_int(z + nearest, TILE_CELLS + 1);
         other_z++)
        for (int other_x = max_int(x - nearest, -1);
             other_x <= min_int(x + nearest, TILE_CELLS + 1); other_x++)
            if (y >= terrain->sky[get_column_index(other_x, other_z)])
                nearest = min_int(nearest, abs(other_x - x) + abs(other_z - z));
    // The boundary of the open sky is taken to lie midway between columns.
    return max_int(KARST_MAX_LIGHT - (2 * nearest - 1) * terrain->cell_size / 2, 0);
}

lod_light lod_compute_light(const lod_terrain *terrain, int x, int z, float y) {
    int3 cell = int3_add(lod_get_tile_origin(terrain->stack, 0),
                         (int3){x * terrain->cell_size, (int)floorf(y), z * terrain->cell_size});
    int red = 0, green = 0, blue = 0;
    FOR_BUFFER (const lod_light_source, source, terrain->light_sources) {
        int3 delta = int3_subtract(source->cell, cell);
        int distance = abs(delta.x) + abs(delta.y) + abs(delta.z);
        red = max_int(red, source->emission.red - distance);
        green = max_int(green, source->emission.green - distance);
        blue = max_int(blue, source->emission.blue - distance);
    }
    return (lod_light)(compute_skylight(terrain, x, z, y) | red << 4 | green << 8 | blue << 12);
}

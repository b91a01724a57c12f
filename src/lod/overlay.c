// Ground, water and removal change a column only if they cover most of the area that it represents.
// Placed blocks become boxes, and so does added ground, which the columns may miss.
#include "lod/overlay.h"

#include "base/bits.h"
#include "grid/patch.h"
#include "lod/box_fit.h"

enum { MAX_LIGHT_SOURCES = 64, MIN_DENSITY_CHANGE = DENSITY_PER_CELL / 4 };

static constexpr float MIN_CLEARED_FRACTION = 0.15F; // of the area around a column

typedef struct cell_mask {
    uint32_t rows[CHUNK_ROWS];
} cell_mask;

typedef struct overlay {
    lod_terrain *terrain;
    int3 origin;
    const chunk_cells *generated, *edited;
    lod_palette *palette;
    buffer *scratch;
} overlay;

static bool mask_test(const cell_mask *mask, int3 cell) {
    return mask->rows[get_row_index(cell.y, cell.z)] >> (cell.x & CHUNK_MASK) & 1;
}

static bool is_cube(const overlay *overlay, karst_block block) {
    return block != KARST_AIR &&
           variant_is_cube(block_table_get_variant(overlay->palette->blocks, block));
}

static bool cell_differs(const overlay *overlay, rle_channel_id id, int index) {
    const chunk_cells *a = overlay->generated, *b = overlay->edited;
    if (id == RLE_CUBES)
        return cells_get_block(a, index) != cells_get_block(b, index);
    if (id == RLE_WATER)
        return !cells_get_water(a, index) != !cells_get_water(b, index);
    int before = cells_get_density(a, index), after = cells_get_density(b, index);
    return (before < 0) != (after < 0) ||
           (after < 0 && after > -2 * DENSITY_PER_CELL &&
            (cells_get_material(a, index) != cells_get_material(b, index) ||
             abs(after - before) >= MIN_DENSITY_CHANGE));
}

// Sets `changed` to the cells that differ in channel `id`. Returns false if there are none.
static bool find_changes(const overlay *overlay, rle_channel_id id, cell_mask *changed) {
    static const channel_id channels[RLE_CHANNEL_COUNT] = {CHANNEL_DENSITY, CHANNEL_BLOCK,
                                                           CHANNEL_WATER};
    uint32_t any = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        changed->rows[row] = 0;
        if (cells_rows_match(overlay->generated, overlay->edited, channels[id], row, 1) &&
            (id != RLE_GROUND ||
             cells_rows_match(overlay->generated, overlay->edited, CHANNEL_MATERIAL, row, 1)))
            continue;
        for (int x = 0; x < CHUNK_SIZE; x++)
            changed->rows[row] |= (uint32_t)cell_differs(overlay, id, row * CHUNK_SIZE + x) << x;
        any |= changed->rows[row];
    }
    return any != 0;
}

// ---- Columns ----------------------------------------------------------------------------------

// Returns the fraction of x, z positions around `cell`, within the chunk, that have a change at or
// above its y.
static float compute_changed_fraction(const cell_mask *changed, int3 cell, int cell_size) {
    int radius = cell_size / 2, some = 0, all = 0;
    uint32_t x_mask =
        make_row_mask(max_int(cell.x - radius, 0), min_int(cell.x + radius, CHUNK_MASK));
    for (int z = max_int(cell.z - radius, 0); z <= min_int(cell.z + radius, CHUNK_MASK); z++) {
        uint32_t columns = 0;
        for (int y = cell.y; y < CHUNK_SIZE; y++)
            columns |= changed->rows[get_row_index(y, z)];
        some += __builtin_popcount(columns & x_mask);
        all += __builtin_popcount(x_mask);
    }
    return (float)some / (float)all;
}

// Returns the height of the bottom of `cell`, or of the ground surface if it crosses there.
static float compute_lower_boundary(const overlay *overlay, rle_channel_id id, int3 cell) {
    float face = (float)(overlay->origin.y + cell.y);
    if (id != RLE_GROUND || cell.y == 0 || cell.y == CHUNK_SIZE)
        return face;
    int upper = cells_get_density(overlay->edited, get_cell_index(cell));
    int lower = cells_get_density(overlay->edited, get_cell_index(cell) - CHUNK_ROWS);
    return (upper < 0) == (lower < 0) ? face : face - 0.5F + (float)lower / (float)(lower - upper);
}

static bool is_filled(const overlay *overlay, rle_channel_id id, const cell_mask *changed,
                      int3 cell) {
    int index = get_cell_index(cell);
    if (id == RLE_GROUND)
        return cells_get_density(overlay->edited, index) < 0;
    if (id == RLE_WATER)
        return cells_get_water(overlay->edited, index) &&
               cells_get_density(overlay->edited, index) > 0;
    return !mask_test(changed, cell) && is_cube(overlay, cells_get_block(overlay->edited, index));
}

static void record_sculpted(const overlay *overlay, int column, lod_span span) {
    lod_terrain *terrain = overlay->terrain;
    terrain->sculpted[column].low = fminf(terrain->sculpted[column].low, span.low);
    terrain->sculpted[column].high = fmaxf(terrain->sculpted[column].high, span.high);
}

// Copies the edited cells into `column` from its lowest change to its highest, plus one cell at
// each end for ground.
static void overwrite_column(const overlay *overlay, rle_channel_id id, const cell_mask *changed,
                             int column, int3 cell) {
    uint32_t heights = 0;
    for (cell.y = 0; cell.y < CHUNK_SIZE; cell.y++)
        heights |= (uint32_t)mask_test(changed, cell) << cell.y;
    if (!heights)
        return;
    int padding = id == RLE_GROUND,
        end = min_int(CHUNK_SIZE - __builtin_clz(heights) + padding, CHUNK_SIZE);
    for (cell.y = max_int(__builtin_ctz(heights) - padding, 0); cell.y < end;) {
        bool filled = is_filled(overlay, id, changed, cell);
        int3 top = cell, under = {cell.x, max_int(cell.y - 1, 0), cell.z};
        lod_span span = {.low = compute_lower_boundary(overlay, id, cell)};
        for (; cell.y < end && is_filled(overlay, id, changed, cell) == filled; cell.y++)
            top = cell;
        span.high = compute_lower_boundary(overlay, id, cell);

        rle_channel *rle_channel = &overlay->terrain->channels[id];
        const lod_span *exposed = rle_find_span(rle_channel, column, span.low - 0.5F);
        int seen = get_cell_index(filled ? top : under);
        if (id == RLE_GROUND && cells_get_density(overlay->edited, seen) < 0)
            span.top = cells_get_material(overlay->edited, seen);
        else if (id == RLE_CUBES && is_cube(overlay, cells_get_block(overlay->edited, seen)))
            span.top = cells_get_block(overlay->edited, seen);
        else if (exposed)
            span.top = exposed->inner;
        span.inner = span.top;
        rle_overwrite(rle_channel, column, span, filled);
        if (filled && id == RLE_GROUND)
            record_sculpted(overlay, column, span);
    }
}

// Removes the proxy cover of `column` if edits changed most of the covered area.
static void clear_cover(const overlay *overlay, const cell_mask *changed, int column, int3 cell) {
    lod_terrain *terrain = overlay->terrain;
    proxy_cover *proxy_cover = &terrain->covers[column];
    float surface = lod_terrain_get_top(terrain, column) - 1 - (float)overlay->origin.y;
    cell.y = (int)fminf(fmaxf(surface, 0), CHUNK_SIZE);
    if (proxy_cover->coverage > 0 && compute_changed_fraction(changed, cell, terrain->cell_size) >
                                         fmaxf(proxy_cover->coverage / 2, MIN_CLEARED_FRACTION))
        *proxy_cover = (struct proxy_cover){0};
}

static void overwrite_columns(const overlay *overlay, rle_channel_id id, const cell_mask *changed) {
    const lod_terrain *terrain = overlay->terrain;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        int3 cell = int3_subtract(get_column_cell(terrain, column), overlay->origin);
        if ((cell.x | cell.z) & ~CHUNK_MASK)
            continue;
        cell.y = 0;
        clear_cover(overlay, changed, column, cell);
        if (compute_changed_fraction(changed, cell, terrain->cell_size) > 0.5F)
            overwrite_column(overlay, id, changed, column, cell);
    }
}

// ---- Boxes ----------------------------------------------------------------------------------

// Returns the non-enclosed cells of a row. Enclosed cells affect neither the shape nor the colour
// of a box.
static uint32_t find_surface_cells(const cell_mask *mask, int y, int z) {
    const uint32_t *row = &mask->rows[get_row_index(y, z)];
    if (y == 0 || y == CHUNK_MASK || z == 0 || z == CHUNK_MASK)
        return *row;
    return *row & ~(*row << 1 & *row >> 1 & row[-1] & row[1] & row[-CHUNK_SIZE] & row[CHUNK_SIZE]);
}

static void add_boxes(const overlay *overlay, const cell_mask *added, box_source source) {
    lod_terrain *terrain = overlay->terrain;
    if (!box_contains(lod_stack_get_bounds(terrain->stack), overlay->origin))
        return;
    buffer *cells = overlay->scratch;
    buffer_truncate(cells, 0);
    for (int y = 0; y < CHUNK_SIZE; y++)
        for (int z = 0; z < CHUNK_SIZE; z++)
            FOR_BITS (x, find_surface_cells(added, y, z)) {
                int index = get_cell_index((int3){x, y, z});
                lod_appearance appearance =
                    source == BOX_BUILT
                        ? get_block_appearance(overlay->palette,
                                               cells_get_block(overlay->edited, index))
                        : get_material_appearance(overlay->palette,
                                                  cells_get_material(overlay->edited, index));
                BUFFER_APPEND(proxy_cell, cells,
                              (proxy_cell){{(int8_t)x, (int8_t)y, (int8_t)z}, appearance});
            }
    terrain->boxes.failed |= cells->failed;
    boxes_fit(BUFFER_ITEMS(proxy_cell, *cells), BUFFER_COUNT(proxy_cell, *cells),
              terrain->cell_size, (lod_box){.anchor = overlay->origin, .source = source},
              &terrain->boxes);
}

// Removes each scattered box whose probe cell, at two thirds of its height, is in `changed`.
static void remove_destroyed_proxies(const overlay *overlay, const cell_mask *changed) {
    FOR_BUFFER (lod_box, box, overlay->terrain->boxes) {
        if (box->source != BOX_SCATTERED)
            return; // scattered boxes precede all others
        karst_box cells = box->cells;
        int3 middle = int3_subtract((int3){cells.low.x + (cells.high.x - cells.low.x) / 2,
                                           cells.high.y - (cells.high.y - cells.low.y) / 3,
                                           cells.low.z + (cells.high.z - cells.low.z) / 2},
                                    overlay->origin);
        if (!((middle.x | middle.y | middle.z) & ~CHUNK_MASK) && mask_test(changed, middle))
            box->cells.high.y = cells.low.y - 1;
    }
}

// Skips sources within one LOD cell of an existing one, since they add little light.
static void add_light_source(lod_terrain *terrain, int3 cell, karst_colour emission) {
    FOR_BUFFER (const lod_light_source, existing, terrain->light_sources) {
        int3 delta = int3_subtract(existing->cell, cell);
        if (abs(delta.x) + abs(delta.y) + abs(delta.z) <= terrain->cell_size)
            return;
    }
    if (BUFFER_COUNT(lod_light_source, terrain->light_sources) < MAX_LIGHT_SOURCES &&
        terrain->cell_size < KARST_MAX_LIGHT)
        BUFFER_APPEND(lod_light_source, &terrain->light_sources,
                      (lod_light_source){cell, emission});
}

// Reduces `changed` to the blocks visible in LOD, sets `removed` to the generated cubes that were
// replaced, and records light sources.
static void classify_changed_blocks(const overlay *overlay, cell_mask *changed,
                                    cell_mask *removed) {
    for (int row = 0; row < CHUNK_ROWS; row++) {
        removed->rows[row] = 0;
        FOR_BITS (x, changed->rows[row]) {
            int index = row * CHUNK_SIZE + x;
            karst_block block = cells_get_block(overlay->edited, index);
            removed->rows[row] |=
                (uint32_t)is_cube(overlay, cells_get_block(overlay->generated, index)) << x;
            if (!is_visible_in_lod(overlay->palette, block))
                changed->rows[row] &= ~(1U << x);
            if (block_is_emissive(block) &&
                variant_is_emissive(block_table_get_variant(overlay->palette->blocks, block)))
                add_light_source(
                    overlay->terrain,
                    int3_add(overlay->origin, (int3){x, row / CHUNK_SIZE, row % CHUNK_SIZE}),
                    block_table_get_variant(overlay->palette->blocks, block)->info.glow);
        }
    }
}

void overlay_chunk(lod_terrain *terrain, int3 chunk, const chunk_cells *generated,
                   const chunk_cells *edited, lod_palette *palette, buffer *scratch) {
    overlay overlay = {terrain, get_chunk_origin(chunk), generated, edited, palette, scratch};
    cell_mask changed, removed;
    if (find_changes(&overlay, RLE_WATER, &changed))
        overwrite_columns(&overlay, RLE_WATER, &changed);
    if (find_changes(&overlay, RLE_GROUND, &changed)) {
        overwrite_columns(&overlay, RLE_GROUND, &changed);
        for (int row = 0; row < CHUNK_ROWS; row++)
            changed.rows[row] = cells_get_mask(edited, CHANNEL_INSIDE_GROUND, row) &
                                ~cells_get_mask(generated, CHANNEL_INSIDE_GROUND, row);
        add_boxes(&overlay, &changed, BOX_SCULPTED);
    }
    if (find_changes(&overlay, RLE_CUBES, &changed)) {
        classify_changed_blocks(&overlay, &changed, &removed);
        overwrite_columns(&overlay, RLE_CUBES, &removed);
        remove_destroyed_proxies(&overlay, &removed);
        add_boxes(&overlay, &changed, BOX_BUILT);
    }
}

#include "lod/summary.h"

#include "base/bits.h"
#include "base/simd.h"
#include "grid/patch.h"
#include "lod/box_fit.h"

// ---- Fitting ----

typedef struct summarizer {
    const chunk_cells *generated, *edited;
    lod_palette palette;
    uint32_t masks[SUMMARY_LAYER_COUNT][CHUNK_ROWS]; // the cells of each layer
    buffer cells, fitted;                            // proxy_cell and lod_box
} summarizer;

// Reads a row of both chunks, and returns the cells in which they differ.
static uint32_t compare_row(const summarizer *self, channel_id id, int row, row_values before,
                            row_values after) {
    cells_read_row(self->generated, id, row, before);
    cells_read_row(self->edited, id, row, after);
    return ~compare_rows_equal(before, after);
}

static bool may_differ(const summarizer *self, channel_id id) {
    return !cells_rows_match(self->generated, self->edited, id, 0, CHUNK_ROWS);
}

static void classify_ground(summarizer *self, int row) {
    const uint32_t was_inside = cells_get_mask(self->generated, CHANNEL_INSIDE_GROUND, row);
    const uint32_t is_inside = cells_get_mask(self->edited, CHANNEL_INSIDE_GROUND, row);
    self->masks[SUMMARY_REMOVED_GROUND][row] = was_inside & ~is_inside;
    self->masks[SUMMARY_ADDED_GROUND][row] = is_inside & ~was_inside;
    row_values before, after;
    self->masks[SUMMARY_PAINTED_GROUND][row] =
        was_inside & is_inside & compare_row(self, CHANNEL_MATERIAL, row, before, after);
}

static void classify_water(summarizer *self, int row) {
    row_values before, after;
    compare_row(self, CHANNEL_WATER, row, before, after);
    const uint32_t was_dry = compare_row_in_range(before, 0, 1);
    const uint32_t is_dry = compare_row_in_range(after, 0, 1);
    self->masks[SUMMARY_REMOVED_WATER][row] = is_dry & ~was_dry;
    self->masks[SUMMARY_ADDED_WATER][row] = was_dry & ~is_dry;
}

static void classify_blocks(summarizer *self, int row) {
    row_values before, after;
    FOR_BITS (x, compare_row(self, CHANNEL_BLOCK, row, before, after))
        if (variant_is_emissive(block_table_get_variant(self->palette.blocks, after[x])))
            self->masks[SUMMARY_EMISSIVE_BLOCKS][row] |= 1U << x;
        else if (is_visible_in_lod(&self->palette, after[x]))
            self->masks[SUMMARY_ADDED_BLOCKS][row] |= 1U << x;
        else if (is_visible_in_lod(&self->palette, before[x]))
            self->masks[SUMMARY_REMOVED_BLOCKS][row] |= 1U << x;
}

static uint16_t get_value(const summarizer *self, summary_layer layer, int index) {
    return summary_layer_has_block(layer)      ? cells_get_block(self->edited, index)
           : summary_layer_has_material(layer) ? cells_get_material(self->edited, index)
                                               : 0;
}

static lod_appearance get_appearance(summarizer *self, summary_layer layer, uint16_t value) {
    if (summary_layer_has_block(layer))
        return get_block_appearance(&self->palette, value);
    return summary_layer_has_material(layer)
               ? get_material_appearance(&self->palette, (karst_material)value)
               : (lod_appearance){};
}

static void list_cells(summarizer *self, summary_layer layer) {
    buffer_truncate(&self->cells, 0);
    int last_value = -1;
    lod_appearance appearance = {};
    for (int y = 0; y < CHUNK_SIZE; y++)
        for (int z = 0; z < CHUNK_SIZE; z++)
            FOR_BITS (x, self->masks[layer][get_row_index(y, z)]) {
                const uint16_t value = get_value(self, layer, get_cell_index((int3){x, y, z}));
                if (value != last_value)
                    appearance = get_appearance(self, layer, value);
                last_value = value;
                BUFFER_APPEND(proxy_cell, &self->cells,
                              (proxy_cell){{(int8_t)x, (int8_t)y, (int8_t)z}, appearance});
            }
}

// The Boyer-Moore vote: it returns the value of most cells of `layer` in `box`, if there is one.
static uint16_t find_majority_value(const summarizer *self, summary_layer layer, karst_box box) {
    uint16_t candidate = 0;
    int lead = 0;
    FOR_ROWS (y, z, box)
        FOR_BITS (x,
                  self->masks[layer][get_row_index(y, z)] & make_row_mask(box.low.x, box.high.x)) {
            const uint16_t value = get_value(self, layer, get_cell_index((int3){x, y, z}));
            candidate = lead ? candidate : value;
            lead += value == candidate ? 1 : -1;
        }
    return candidate;
}

static void fit_layer(summarizer *self, summary_layer layer, int resolution, buffer *boxes) {
    list_cells(self, layer);
    buffer_truncate(&self->fitted, 0);
    boxes_fit(BUFFER_ITEMS(proxy_cell, self->cells), BUFFER_COUNT(proxy_cell, self->cells),
              resolution, (lod_box){.source = BOX_BUILT}, &self->fitted);
    boxes->failed |= self->cells.failed || self->fitted.failed;
    FOR_BUFFER (const lod_box, fitted, self->fitted) {
        const int3 low = fitted->cells.low, high = fitted->cells.high;
        BUFFER_APPEND(summary_box, boxes,
                      (summary_box){layer,
                                    {(uint8_t)low.x, (uint8_t)low.y, (uint8_t)low.z},
                                    {(uint8_t)high.x, (uint8_t)high.y, (uint8_t)high.z},
                                    find_majority_value(self, layer, fitted->cells)});
    }
}

void summary_fit_boxes(const chunk_cells *generated, const chunk_cells *edited,
                       const block_table *blocks, int resolution, buffer *boxes) {
    summarizer *self = heap_allocate_zeroed(boxes->heap, 1, sizeof *self);
    if (!self) {
        boxes->failed = true;
        return;
    }
    self->generated = generated;
    self->edited = edited;
    self->palette.blocks = blocks;
    self->cells.heap = self->fitted.heap = boxes->heap;
    const bool has_ground = may_differ(self, CHANNEL_DENSITY) || may_differ(self, CHANNEL_MATERIAL);
    const bool has_water = may_differ(self, CHANNEL_WATER);
    const bool has_blocks = may_differ(self, CHANNEL_BLOCK);
    for (int row = 0; row < CHUNK_ROWS; row++) {
        if (has_ground)
            classify_ground(self, row);
        if (has_water)
            classify_water(self, row);
        if (has_blocks)
            classify_blocks(self, row);
    }
    for (summary_layer layer = 0; layer < SUMMARY_LAYER_COUNT; layer++)
        fit_layer(self, layer, resolution, boxes);
    buffer_free(&self->cells);
    buffer_free(&self->fitted);
    heap_free(self);
}

// ---- Painting ----

static bool fill_box(chunk_cells *cells, channel_id id, const summary_box *box, int value,
                     pool *pool) {
    void *elements = cells_make_writable(cells, id, pool);
    if (!elements)
        return false;
    for (int y = box->low[1]; y <= box->high[1]; y++)
        for (int z = box->low[2]; z <= box->high[2]; z++) {
            const int start = get_row_index(y, z) * CHUNK_SIZE;
            for (int index = start + box->low[0]; index <= start + box->high[0]; index++)
                if (id == CHANNEL_BLOCK)
                    ((karst_block *)elements)[index] = (karst_block)value;
                else
                    ((uint8_t *)elements)[index] = (uint8_t)value;
        }
    return true;
}

static bool paint_box(chunk_cells *cells, const summary_box *box, pool *pool) {
    switch (box->layer) {
    case SUMMARY_REMOVED_GROUND:
        return fill_box(cells, CHANNEL_DENSITY, box, DENSITY_AIR, pool);
    case SUMMARY_ADDED_GROUND:
        return fill_box(cells, CHANNEL_DENSITY, box, DENSITY_ROCK, pool) &&
               fill_box(cells, CHANNEL_MATERIAL, box, box->value, pool);
    case SUMMARY_PAINTED_GROUND:
        return fill_box(cells, CHANNEL_MATERIAL, box, box->value, pool);
    case SUMMARY_REMOVED_WATER:
        return fill_box(cells, CHANNEL_WATER, box, 0, pool);
    case SUMMARY_ADDED_WATER:
        return fill_box(cells, CHANNEL_WATER, box, KARST_WATER_SOURCE, pool);
    case SUMMARY_REMOVED_BLOCKS:
        return fill_box(cells, CHANNEL_BLOCK, box, KARST_AIR, pool);
    default:
        return fill_box(cells, CHANNEL_BLOCK, box, box->value, pool);
    }
}

bool summary_paint(const chunk_summary *summary, chunk_cells *cells, pool *pool, simd_level simd) {
    for (size_t index = 0; index < summary->box_count; index++)
        if (!paint_box(cells, &summary->boxes[index], pool))
            return false;
    return cells_derive(cells, pool, simd);
}

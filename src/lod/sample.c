// Columns are first sampled once per LOD cell, a slice at a time, so that range analysis skips
// empty and solid regions. Bisection then locates each occupancy change to one cell.
#include "lod/sample.h"

#include <string.h>

enum {
    HAS_GROUND = 1 << RLE_GROUND,
    HAS_CUBE = 1 << RLE_CUBES,
    HAS_WATER = 1 << RLE_WATER,
    SOLID = HAS_GROUND | HAS_CUBE,
    VARIES = -1,
    PADDED_COLUMNS = (COLUMN_COUNT + LANES - 1) / LANES * LANES,
    SLAB_SLICES = 4,
    INNER_DEPTH = 4,
};

static field_values get_output_values(const sampler *sampler, output output) {
    return evaluator_get_values(sampler->evaluator, sampler->recipe->outputs[output]);
}

static range get_output_range(const sampler *sampler, output output) {
    return evaluator_get_range(sampler->evaluator, sampler->recipe->outputs[output]);
}

static int make_occupancy(bool ground, bool cube, bool wet) {
    return ground || cube ? ground * HAS_GROUND | cube * HAS_CUBE : wet * HAS_WATER;
}

static void read_occupancies(const sampler *sampler, occupancy occupancies[COLUMN_COUNT]) {
    field_values ground = get_output_values(sampler, OUTPUT_GROUND),
                 wet = get_output_values(sampler, OUTPUT_WATER);
    field_values blocks = get_output_values(sampler, OUTPUT_BLOCK);
    for (int column = 0; column < COLUMN_COUNT; column++)
        occupancies[column] = (occupancy)make_occupancy(
            field_get_value(ground, column) < 0,
            recipe_is_cube(sampler->recipe, (karst_block)field_get_value(blocks, column)),
            field_get_value(wet, column) > 0);
}

// Returns the occupancy of all columns within the evaluator's y bounds, or VARIES.
static int get_uniform_occupancy(const sampler *sampler) {
    range ground = get_output_range(sampler, OUTPUT_GROUND);
    if (ground.low < 0 && ground.high >= 0)
        return VARIES;
    range blocks = get_output_range(sampler, OUTPUT_BLOCK);
    if (!range_is_constant(blocks) && !block_is_opaque((karst_block)blocks.low))
        return VARIES;
    range wet = get_output_range(sampler, OUTPUT_WATER);
    int occupancy = make_occupancy(
        ground.high < 0, recipe_is_cube(sampler->recipe, (karst_block)blocks.low), wet.low > 0);
    return !occupancy && wet.high > 0 ? VARIES : occupancy;
}

static void record_slice(sampler *sampler, int y, const occupancy occupancies[COLUMN_COUNT]) {
    lod_terrain *terrain = sampler->terrain;
    if (y > terrain->input_bounds.high.y) {
        for (int column = 0; column < COLUMN_COUNT; column++)
            if (occupancies[column] & SOLID)
                terrain->sky[column] = INFINITY;
        return;
    }
    if (memcmp(occupancies, sampler->latest, COLUMN_COUNT) == 0)
        return;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (occupancies[column] == sampler->latest[column])
            continue;
        int *count = &sampler->change_counts[column];
        *count = min_int(*count + 1, MAX_CHANGES);
        sampler->changes[*count - 1][column] = (occupancy_change){(int16_t)y, occupancies[column]};
        sampler->latest[column] = occupancies[column];
    }
}

static bool is_sky_fully_blocked(const lod_terrain *terrain) {
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (terrain->sky[column] < 0)
            return false;
    return true;
}

static bool is_below_surface(const sampler *sampler) {
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (!(sampler->latest[column] & SOLID))
            return false;
    return true;
}

// Samples slices `high` down to `low`, which must lie entirely above or entirely within
// `input_bounds`.
// NOLINTNEXTLINE(misc-no-recursion): it halves the slices
static void sample_slices(sampler *sampler, int high, int low) {
    int size = sampler->terrain->cell_size;
    if (high < low || (low * size > sampler->terrain->input_bounds.high.y &&
                       is_sky_fully_blocked(sampler->terrain)))
        return;
    if (sampler->terrain->is_surface_only && is_below_surface(sampler))
        return;
    evaluator_set_y_bounds(sampler->evaluator, low * size, high * size);
    occupancy occupancies[COLUMN_COUNT];
    int uniform = get_uniform_occupancy(sampler);
    if (uniform != VARIES) {
        memset(occupancies, uniform, sizeof occupancies);
        record_slice(sampler, high * size, occupancies);
    } else if (high - low >= SLAB_SLICES) {
        int middle = low + (high - low + SLAB_SLICES) / (2 * SLAB_SLICES) * SLAB_SLICES;
        sample_slices(sampler, high, middle);
        sample_slices(sampler, middle - 1, low);
    } else {
        for (int slice = high; slice >= low; slice--) {
            evaluator_set_y(sampler->evaluator, slice * size);
            read_occupancies(sampler, occupancies);
            record_slice(sampler, slice * size, occupancies);
        }
    }
}

// Sets each column's sample to its entry of `heights`. The padding repeats the last.
static void set_batch_heights(sampler *sampler, const int heights[COLUMN_COUNT]) {
    for (int column = 0; column < PADDED_COLUMNS; column++)
        sampler->batch->y[column] =
            (uint32_t)(heights[min_int(column, COLUMN_COUNT - 1)] - KARST_MIN_Y);
}

void sampler_set_heights(sampler *sampler, const int heights[COLUMN_COUNT]) {
    int low = heights[0], high = heights[0];
    for (int column = 1; column < COLUMN_COUNT; column++) {
        low = min_int(low, heights[column]);
        high = max_int(high, heights[column]);
    }
    set_batch_heights(sampler, heights);
    evaluator_set_y_bounds(sampler->evaluator, low - INNER_DEPTH, high + 1);
    evaluator_set_y(sampler->evaluator, KARST_MIN_Y);
}

// One column's bisection for its next occupancy change.
typedef struct search {
    int change;       // index into the column's `changes`
    int upper, lower; // cell y coordinates with occupancy `above` and `below`
    occupancy above, below;
} search;

static void record_transition(lod_terrain *terrain, int column, int y, occupancy above,
                              occupancy below) {
    for (rle_channel_id id = 0; id < RLE_CHANNEL_COUNT; id++)
        if ((above ^ below) >> id & 1)
            (below >> id & 1 ? rle_begin_span : rle_end_span)(&terrain->channels[id], column,
                                                              (float)y);
}

// Records the transitions that `search` has located. Returns false when `column` has none left.
static bool advance_search(sampler *sampler, int column, search *search) {
    while (search->change < sampler->change_counts[column]) {
        occupancy_change change = sampler->changes[search->change][column];
        if (search->above == search->below) {
            int top = change.y + sampler->terrain->cell_size;
            search->upper = min_int(search->lower, top);
            search->lower = change.y;
            search->below = change.below;
        }
        if (search->above != search->below && search->upper - search->lower > 1)
            return true;
        record_transition(sampler->terrain, column, search->upper, search->above, search->below);
        search->above = search->below;
        search->change += search->above == change.below;
    }
    return false;
}

static void bisect_changes(sampler *sampler) {
    search searches[COLUMN_COUNT];
    int heights[COLUMN_COUNT], low = KARST_MAX_Y, high = KARST_MIN_Y;
    for (int column = 0; column < COLUMN_COUNT; column++) {
        searches[column] = (search){.lower = INT32_MAX};
        if (sampler->change_counts[column]) {
            high = max_int(high, sampler->changes[0][column].y + sampler->terrain->cell_size);
            low = min_int(low, sampler->changes[sampler->change_counts[column] - 1][column].y);
        }
    }
    evaluator_set_y_bounds(sampler->evaluator, low, max_int(low, high));
    for (;;) {
        bool any = false, searching[COLUMN_COUNT];
        for (int column = 0; column < COLUMN_COUNT; column++) {
            search *search = &searches[column];
            any |= searching[column] = advance_search(sampler, column, search);
            heights[column] = searching[column] ? (search->upper + search->lower) >> 1 : low;
        }
        if (!any)
            break;
        set_batch_heights(sampler, heights);
        evaluator_set_y(sampler->evaluator, KARST_MIN_Y);
        occupancy occupancies[COLUMN_COUNT];
        read_occupancies(sampler, occupancies);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            search *search = &searches[column];
            if (searching[column] && occupancies[column] == search->above) {
                search->upper = heights[column];
            } else if (searching[column]) {
                search->lower = heights[column];
                search->below = occupancies[column];
            }
        }
    }
    for (int column = 0; column < COLUMN_COUNT; column++)
        record_transition(sampler->terrain, column, sampler->terrain->input_bounds.low.y,
                          searches[column].above, 0);
}

// Moves each column's sample to the top cell of its span of `rank`. Returns false if no column has
// one.
static bool move_to_span_tops(sampler *sampler, const rle_channel *rle_channel, int rank) {
    int heights[COLUMN_COUNT], some = INT32_MIN;
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (rank < rle_channel->counts[column])
            some = heights[column] = (int)rle_channel->spans[rank][column].high - 1;
    if (some == INT32_MIN)
        return false;
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (rank >= rle_channel->counts[column])
            heights[column] = some;
    sampler_set_heights(sampler, heights);
    return true;
}

// Moves each span's top to the zero crossing of the distance between its top cell's centre and the
// next.
static void refine_tops(sampler *sampler, rle_channel *ground, int rank) {
    field_values distances = get_output_values(sampler, OUTPUT_GROUND);
    float inside[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        inside[column] = field_get_value(distances, column);
    evaluator_set_y(sampler->evaluator, KARST_MIN_Y + 1);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        float outside = field_get_value(distances, column);
        if (rank < ground->counts[column] && inside[column] < 0 && outside >= 0)
            ground->spans[rank][column].high += inside[column] / (inside[column] - outside) - 0.5F;
    }
    evaluator_set_y(sampler->evaluator, KARST_MIN_Y);
}

static void find_appearances(sampler *sampler, rle_channel_id id) {
    rle_channel *rle_channel = &sampler->terrain->channels[id];
    for (int rank = 0; rank < MAX_SPANS && move_to_span_tops(sampler, rle_channel, rank); rank++) {
        if (id == RLE_GROUND)
            refine_tops(sampler, rle_channel, rank);
        field_values appearances =
            get_output_values(sampler, id == RLE_GROUND ? OUTPUT_MATERIAL : OUTPUT_BLOCK);
        lod_span *spans = rle_channel->spans[rank];
        for (int column = 0; column < COLUMN_COUNT; column++)
            spans[column].top = (uint16_t)field_get_value(appearances, column);
        evaluator_set_y(sampler->evaluator, KARST_MIN_Y - INNER_DEPTH);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            bool is_thick = rank < rle_channel->counts[column] &&
                            spans[column].high - spans[column].low > INNER_DEPTH + 1;
            spans[column].inner = spans[column].top;
            if (is_thick)
                spans[column].inner = (uint16_t)field_get_value(appearances, column);
        }
    }
}

void lod_sample_recipe(sampler *sampler, const recipe *recipe, evaluator *evaluator,
                       lod_terrain *terrain) {
    sampler->terrain = terrain;
    sampler->recipe = recipe;
    sampler->evaluator = evaluator;
    memset(sampler->latest, 0, sizeof sampler->latest);
    memset(sampler->change_counts, 0, sizeof sampler->change_counts);

    batch *batch = sampler->batch = evaluator_reset(evaluator);
    evaluator_set_cell_size(evaluator, terrain->cell_size);
    batch->origin = terrain->input_bounds.low;
    batch->count = PADDED_COLUMNS;
    batch->is_slice = false;
    for (int index = 0; index < PADDED_COLUMNS; index++) {
        int column = min_int(index, COLUMN_COUNT - 1);
        batch->x[index] = (uint32_t)(column % COLUMNS_ACROSS * terrain->cell_size);
        batch->y[index] = 0;
        batch->z[index] = (uint32_t)(column / COLUMNS_ACROSS * terrain->cell_size);
    }

    int level = terrain->stack.level, top = terrain->input_bounds.high.y >> level;
    sample_slices(sampler, KARST_MAX_Y >> level, top + 1);
    sample_slices(sampler, top, terrain->input_bounds.low.y >> level);
    bisect_changes(sampler);
    find_appearances(sampler, RLE_GROUND);
    find_appearances(sampler, RLE_CUBES);
}

#include "navigation/floor.h"

#include "grid/liquid.h"

// The margin covers the steeper points between the centres of two columns.
constexpr double MIN_NORMAL_Y = WALKABLE_NORMAL_Y + 0.04;
constexpr float MAX_SAFE_RISE = 0.8F; // over one cell; steeper ground gets an exact test
constexpr float LEVEL_EPSILON = 1e-3F;
constexpr float NO_LEVEL = -1e9F;
constexpr int MAX_DIVE_DEPTH = 8;

// One cell of a column.
typedef struct sample {
    karst_block block;
    int density;
    bool is_wet; // with still water
} sample;

// The vertical extent of some collision boxes. It is empty if `low` exceeds `high`.
typedef struct extent {
    float low, high;
} extent;

constexpr extent EMPTY_EXTENT = {-NO_LEVEL, NO_LEVEL};

static inline sample read_sample(floor_finder *finder, int3 cell) {
    const chunk_cells *cells = reader_get_chunk(&finder->cache.reader, cell);
    const int index = reader_get_index(&finder->cache.reader, cell);
    return (sample){cells_get_block(cells, index), cells_get_density(cells, index),
                    cells_get_water(cells, index) >= KARST_WATER_SOURCE};
}

static const block_variant *get_variant(const floor_finder *finder, karst_block block) {
    return block_table_get_variant(finder->cache.reader.source->blocks, block);
}

// A trapdoor opens too, but it is a floor or a ceiling while it is closed.
static bool is_closed_door(const block_variant *variant) {
    if (!variant->info.is_usable)
        return false;
    const karst_shape_desc *shape = def_get_shape(variant->def);
    const model_box bounds = variant->model->forms[0].bounds;
    return shape->use && strcmp(shape->use, "open") == 0 &&
           strcmp(state_get_value(shape, variant->state, "open"), "false") == 0 &&
           bounds.high[AXIS_Y] - bounds.low[AXIS_Y] > MODEL_UNIT / 2;
}

// The part of a cell that the body covers, or with a `strip`, the part between that and the side.
static model_box get_footprint(const floor_finder *finder, side strip) {
    const int16_t low = (int16_t)(max_float(0.5F - finder->half_width, 0) * MODEL_UNIT);
    const int16_t high = (int16_t)(MODEL_UNIT - low);
    model_box box = {{low, 0, low}, {high, 0, high}};
    if (strip < SIDE_COUNT) {
        const int axis = strip < SIDE_NORTH ? AXIS_X : AXIS_Z;
        box.low[axis] = (int16_t)(strip % 2 ? MODEL_UNIT - low - 1 : 0);
        box.high[axis] = (int16_t)(box.low[axis] + low + 1);
    }
    return box;
}

static extent measure_boxes(floor_finder *finder, int3 cell, side strip) {
    const model_box footprint = get_footprint(finder, strip);
    extent result = EMPTY_EXTENT;
    cell_shape shape;
    if (!reader_get_shape(&finder->cache.reader, cell, &shape))
        return result;
    for (int index = 0; index < shape.form->collision.count; index++) {
        const model_box *box = &shape.form->collision.boxes[index];
        if (box->low[AXIS_X] < footprint.high[AXIS_X] &&
            box->high[AXIS_X] > footprint.low[AXIS_X] &&
            box->low[AXIS_Z] < footprint.high[AXIS_Z] &&
            box->high[AXIS_Z] > footprint.low[AXIS_Z]) {
            result.low =
                min_float(result.low, (float)cell.y + (float)box->low[AXIS_Y] / MODEL_UNIT);
            result.high =
                max_float(result.high, (float)cell.y + (float)box->high[AXIS_Y] / MODEL_UNIT);
        }
    }
    return result;
}

typedef enum obstacle_kind {
    OBSTACLE_NONE,
    OBSTACLE_CUBE,
    OBSTACLE_DOOR,
    OBSTACLE_BOXES
} obstacle_kind;

static inline obstacle_kind classify_block(const floor_finder *finder, karst_block block) {
    if (block == KARST_AIR)
        return OBSTACLE_NONE;
    const block_variant *variant = get_variant(finder, block);
    if (!model_is_solid(variant->model))
        return OBSTACLE_NONE;
    if (variant->model->is_cube)
        return OBSTACLE_CUBE;
    return !finder->avoids_doors && is_closed_door(variant) ? OBSTACLE_DOOR : OBSTACLE_BOXES;
}

static inline extent measure_obstacle(floor_finder *finder, int3 cell, obstacle_kind kind) {
    return kind == OBSTACLE_CUBE    ? (extent){(float)cell.y, (float)cell.y + 1}
           : kind == OBSTACLE_BOXES ? measure_boxes(finder, cell, SIDE_COUNT)
                                    : EMPTY_EXTENT;
}

// The height at which the density crosses zero between the centres of cell `y` and the next.
static float find_crossing(int y, int lower_density, int upper_density) {
    return (float)y + 0.5F + (float)lower_density / (float)(lower_density - upper_density);
}

// ---- The space above a floor ----

static void raise_sills(floor_finder *finder, int3 cell, floor_span *span) {
    for (side strip = 0; strip < SIDE_COUNT; strip++) {
        const extent boxes = measure_boxes(finder, cell, strip);
        if (boxes.low >= span->level + finder->height)
            continue;
        const int sill = clamp_int((int)ceilf((boxes.high - span->level) * SILL_UNIT - 0.01F),
                                   INT8_MIN, INT8_MAX);
        const bool is_floor_cell = (float)cell.y < span->level && span->sills[strip] == 0;
        if (is_floor_cell || sill > span->sills[strip])
            span->sills[strip] = (int8_t)sill;
        if (span->sills[strip])
            span->flags |= FLOOR_HAS_SILLS;
    }
}

// Sets the ceiling, sills and door of `span`, whose floor is in or below `cell`.
static void scan_upwards(floor_finder *finder, int3 cell, floor_span *span) {
    span->ceiling = span->level + finder->scan_height;
    for (int density_below = -1; (float)cell.y - 0.5F < span->ceiling; cell.y++) {
        const sample sample = read_sample(finder, cell);
        if (sample.density < 0 && (float)cell.y + 0.5F > span->level)
            span->ceiling = min_float(span->ceiling,
                                      density_below > 0
                                          ? find_crossing(cell.y - 1, density_below, sample.density)
                                          : span->level);
        density_below = sample.density;
        const obstacle_kind kind = classify_block(finder, sample.block);
        if (kind == OBSTACLE_NONE)
            continue;
        const extent obstacle = measure_obstacle(finder, cell, kind);
        if (obstacle.high > span->level + LEVEL_EPSILON)
            span->ceiling = min_float(span->ceiling, obstacle.low);
        if (kind == OBSTACLE_BOXES)
            raise_sills(finder, cell, span);
        if (kind == OBSTACLE_DOOR && (float)cell.y < span->level + finder->height &&
            (float)cell.y + 1 > span->level)
            span->flags |= FLOOR_DOOR;
    }
}

// Whether the samples of one column cannot tell that the body fits on `span` and stays there.
static bool needs_exact_test(floor_finder *finder, int x, int z, const floor_span *span) {
    const float height = span->flags & FLOOR_WATER ? 0 : finder->height * 0.75F;
    const int3 cell = {x, floor_to_int(span->level + height), z};
    return span->flags & FLOOR_STEEP || finder->half_width > 0.5F ||
           (float)reader_get_density(&finder->cache.reader, cell) <
               min_float(height + 0.75F, 1) * DENSITY_PER_CELL * 0.75F;
}

// Lowers the body onto `span`, and corrects its level and steepness. Returns false if it does not
// fit.
static bool settle_body(floor_finder *finder, int x, int z, floor_span *span) {
    static const double lifts[] = {0.01, 0.3, 0.7};
    for (size_t index = 0; index < COUNT_OF(lifts); index++) {
        collider box = {&finder->cache,
                        {{x + 0.5, span->level + lifts[index], z + 0.5}},
                        finder->half_width,
                        finder->height};
        if (!collider_fits(&box))
            continue;
        if (span->flags & (FLOOR_WATER | FLOOR_LADDER))
            return index == 0;
        const contact below = collider_sweep(&box, AXIS_Y, -1.5);
        span->level = (float)box.feet.on[AXIS_Y];
        span->flags &= (uint8_t)~FLOOR_STEEP;
        if (!below.touched || below.normal.on[AXIS_Y] < MIN_NORMAL_Y)
            span->flags |= FLOOR_STEEP;
        return true;
    }
    return false;
}

// ---- Floors ----

// The floor of ground between `cell` and the cell above it. A box rests on its uphill corner.
static floor_span make_ground_floor(floor_finder *finder, int3 cell, int lower, int upper) {
    const float fraction = (float)lower / (float)(lower - upper);
    float rises[SIDE_COUNT]; // of the surface, over one cell towards each side
    for (side direction = 0; direction < SIDE_COUNT; direction++) {
        int3 next = cell;
        *(direction < SIDE_NORTH ? &next.x : &next.z) += direction % 2 ? 1 : -1;
        const int below = reader_get_density(&finder->cache.reader, next);
        next.y++;
        const int above = reader_get_density(&finder->cache.reader, next);
        rises[direction] =
            -((float)below + (float)(above - below) * fraction) / (float)(upper - lower);
    }
    const float rise_x = max_float(max_float(rises[SIDE_WEST], rises[SIDE_EAST]), 0);
    const float rise_z = max_float(max_float(rises[SIDE_NORTH], rises[SIDE_SOUTH]), 0);
    const bool is_steep = rise_x * rise_x + rise_z * rise_z > MAX_SAFE_RISE * MAX_SAFE_RISE;
    const float lift = min_float((rise_x + rise_z) * min_float(finder->half_width, 0.5F), 0.5F);
    return (floor_span){find_crossing(cell.y, lower, upper) + lift,
                        .flags = FLOOR_GROUND | (is_steep ? FLOOR_STEEP : 0)};
}

static bool is_fence(const block_variant *variant) {
    return variant->model->arm_faces || is_closed_door(variant);
}

static bool is_climbable(const floor_finder *finder, karst_block block) {
    return block != KARST_AIR && !finder->avoids_ladders &&
           get_variant(finder, block)->model->flags & MODEL_CLIMBABLE;
}

// The level at which the body floats in the water of `cell`.
static float find_float_level(floor_finder *finder, int3 cell) {
    const int max_y = cell.y + MAX_DIVE_DEPTH;
    while (cell.y < max_y &&
           reader_get_water(&finder->cache.reader, (int3){cell.x, cell.y + 1, cell.z}))
        cell.y++;
    return (float)cell.y + (float)reader_measure_water(&finder->cache.reader, cell) -
           finder->height / 2;
}

static bool is_under_liquid(floor_finder *finder, int x, int z, const floor_span *span) {
    cell_reader *reader = &finder->cache.reader;
    const int3 cell = {x, floor_to_int(span->level + 0.5F), z};
    return block_get_liquid(reader->source->blocks, reader_get_block(reader, cell));
}

bool floor_find(floor_finder *finder, int x, int z, float top, float bottom, float min_ceiling,
                floor_span *span) {
    int3 cell = {x, floor_to_int(top) + 1, z};
    sample upper = read_sample(finder, cell);
    float float_level = NO_LEVEL;
    // A collision box or the ground's surface may be up to 1.5 above the bottom of its cell.
    for (cell.y--; (float)cell.y + 1.5F >= bottom; cell.y--) {
        const sample lower = read_sample(finder, cell), above = upper;
        upper = lower;
        *span = (floor_span){
            .level = measure_obstacle(finder, cell, classify_block(finder, lower.block)).high};
        if (span->level > NO_LEVEL && is_fence(get_variant(finder, lower.block)))
            span->flags = FLOOR_FENCE;
        const bool is_enclosed = span->level > NO_LEVEL || lower.density < 0;
        if (lower.density < 0 && above.density > 0 &&
            find_crossing(cell.y, lower.density, above.density) > span->level)
            *span = make_ground_floor(finder, cell, lower.density, above.density);
        if (span->level < (float)cell.y + 1 &&
            (is_climbable(finder, above.block) || is_climbable(finder, lower.block)))
            *span = (floor_span){(float)cell.y + 1, .flags = FLOOR_LADDER};
        else if (span->level == (float)cell.y + 1 && is_climbable(finder, above.block))
            span->flags = FLOOR_LADDER;
        if (above.is_wet && float_level == NO_LEVEL)
            float_level = find_float_level(finder, (int3){x, cell.y + 1, z});
        if (float_level > span->level && (is_enclosed || float_level >= (float)cell.y + 0.5F))
            *span = (floor_span){float_level, .flags = FLOOR_WATER};
        if (span->level <= top && span->level >= bottom) {
            scan_upwards(finder, (int3){x, floor_to_int(span->level - 0.5F), z}, span);
            if (span->ceiling + LEVEL_EPSILON >=
                max_float(span->level + finder->height, min_ceiling))
                return !(span->flags & FLOOR_WATER && finder->avoids_water) &&
                       !is_under_liquid(finder, x, z, span) &&
                       (!needs_exact_test(finder, x, z, span) || settle_body(finder, x, z, span));
        }
        if (is_enclosed && (float)cell.y + 1 < min_ceiling - finder->height)
            return false; // any lower floor is beneath this obstacle
    }
    return false;
}

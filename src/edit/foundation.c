#include "edit/foundation.h"

#include "edit/material_map.h"

enum {
    MAX_FOOTPRINT_AREA = 1 << 20,
    APRON_WIDTH = DENSITY_PER_CELL * 3 / 2, // of level ground, from the centre of a base cell
    MAX_SLOPE_RADIUS = 42,                  // compute_drop exceeds the greatest depth here
    BLEND_DEPTH = 2,                        // cells below the terrain whose density it may lower
    BLEND_HEIGHT = (DENSITY_AIR + 1) / DENSITY_PER_CELL,
    COLUMNS_PER_REPORT = 4096,
};

typedef struct foundation_planner {
    foundation *foundation;
    const clip_structure *structure;
    int3 position;
    const cell_source *source;
    buffer queue; // of int32_t column indices
    material_map *materials;
} foundation_planner;

static int32_t get_column_index(const foundation *foundation, int x, int z) {
    return (z - foundation->area.low.z) * box_get_extent(foundation->area).x + x -
           foundation->area.low.x;
}

static int3 get_column_position(const foundation *foundation, int32_t index) {
    const int width = box_get_extent(foundation->area).x;
    return (int3){foundation->area.low.x + index % width, 0,
                  foundation->area.low.z + index / width};
}

static bool is_in_area(const foundation *foundation, int x, int z) {
    return box_contains(foundation->area, (int3){x, 0, z});
}

const foundation_column *foundation_find_column(const foundation *foundation, int x, int z) {
    if (!is_in_area(foundation, x, z))
        return nullptr;
    const foundation_column *column = &foundation->columns[get_column_index(foundation, x, z)];
    return column->is_used ? column : nullptr;
}

int foundation_compute_density(const foundation_column *column, int y, int old) {
    // The smallest empty density hides the underside of the ground inside the block.
    if (column->is_on_block && y <= column->terrain_y)
        return y == column->terrain_y ? min_int(old, 1) : old;
    if (y <= column->terrain_y && (old > 0 || y < column->terrain_y - BLEND_DEPTH))
        return old;
    const int distance = y * DENSITY_PER_CELL + DENSITY_PER_CELL / 2 - column->height;
    return min_int(old, (int8_t)density_from_distance(distance));
}

// ---- The footprint ----

static bool is_part_of_clip(const clip_structure *structure, int3 cell) {
    return clip_structure_get_role(structure, cell) != CARVE_OUTSIDE ||
           karst_clip_get(structure->clip, cell).buried;
}

// Adds the column of `cell`, in clip coordinates, if `cell` is on the underside of the clip.
static void add_base_cell(foundation_planner *planner, int3 cell) {
    const int3 at = int3_add(cell, planner->position);
    const int32_t index = get_column_index(planner->foundation, at.x, at.z);
    foundation_column *column = &planner->foundation->columns[index];
    if (column->is_footprint || !is_part_of_clip(planner->structure, cell) ||
        is_part_of_clip(planner->structure, (int3){cell.x, cell.y - 1, cell.z}))
        return;
    *column = (foundation_column){.height = at.y * DENSITY_PER_CELL,
                                  .origin = index,
                                  .block = karst_clip_get(planner->structure->clip, cell).block,
                                  .is_used = true,
                                  .is_footprint = true};
    BUFFER_APPEND(int32_t, &planner->queue, index);
}

static void add_base_slice(foundation_planner *planner, int y) {
    for (int z = 0; z < planner->structure->size.z; z++)
        for (int x = 0; x < planner->structure->size.x; x++)
            add_base_cell(planner, (int3){x, y, z});
}

// Queues the lowest cells of the clip, and the underside that they reach in steps of one cell. That
// includes a floor above its doorstep, and excludes eaves and a floor on stilts.
static void find_footprint(foundation_planner *planner) {
    add_base_slice(planner, 0);
    if (!planner->queue.size)
        add_base_slice(planner, planner->structure->lowest_y);
    for (size_t next = 0; next < BUFFER_COUNT(int32_t, planner->queue); next++) {
        const int32_t index = BUFFER_ITEMS(int32_t, planner->queue)[next];
        int3 base = get_column_position(planner->foundation, index);
        base.y = foundation_get_top(&planner->foundation->columns[index]);
        base = int3_subtract(base, planner->position);
        const karst_box neighbours = box_expand((karst_box){base, base}, 1);
        FOR_BOX (cell, neighbours)
            add_base_cell(planner, cell);
    }
}

// ---- The terrain ----

static bool stops_foundation(const block_variant *variant) {
    return variant->def && model_is_solid(variant->model) && !variant->def->shades;
}

// Sets the terrain of the column at `index`, and `is_found` if it is within the greatest depth.
static bool probe_terrain(foundation_planner *planner, int32_t index, bool *is_found) {
    foundation_column *column = &planner->foundation->columns[index];
    const foundation_column *origin = &planner->foundation->columns[column->origin];
    const cell_source *source = planner->source;
    const int lowest_y =
        max_int(foundation_get_top(origin) - KARST_MAX_FOUNDATION_DEPTH - 1, KARST_MIN_Y);
    int3 cell = get_column_position(planner->foundation, index);
    const chunk_cells *cells = nullptr;
    column->material = origin->material;
    column->is_on_block = *is_found = false;
    for (cell.y = foundation_get_top(column) - 1; cell.y >= lowest_y; cell.y--) {
        if ((!cells || (cell.y & CHUNK_MASK) == CHUNK_MASK) &&
            !(cells = source->get_chunk(source->context, cell_to_chunk(cell))))
            return false;
        const block_variant *variant =
            block_table_get_variant(source->blocks, cells_get_block(cells, get_cell_index(cell)));
        const bool is_buried = cells_get_density(cells, get_cell_index(cell)) < 0;
        column->is_on_block = !is_buried && stops_foundation(variant);
        if (is_buried)
            column->material = cells_get_material(cells, get_cell_index(cell));
        else if (variant_is_terrain(variant) && def_has_material(variant->def))
            column->material = material_map_find_material(planner->materials, variant);
        if ((*is_found = is_buried || column->is_on_block))
            break;
    }
    column->terrain_y = (int16_t)cell.y;
    return true;
}

static bool report_column(const foundation_planner *planner, size_t done, karst_error *error) {
    if (done % COLUMNS_PER_REPORT != 0)
        return true;
    planner->source->release_chunks(planner->source->context);
    return progress_update(progress_make_range(planner->source->progress), 0, 1, error);
}

// Counts in `block_count` the columns of the footprint whose terrain is a block.
static bool probe_footprint(foundation_planner *planner, size_t *block_count, karst_error *error) {
    size_t done = 0;
    FOR_BUFFER (const int32_t, index, planner->queue) {
        bool is_found;
        if (!report_column(planner, done++, error) || !probe_terrain(planner, *index, &is_found))
            return false;
        const int3 position = get_column_position(planner->foundation, *index);
        if (!is_found)
            return fail(error, KARST_ERROR_ARGUMENT,
                        "no terrain for a foundation within %d cells below %d,%d,%d",
                        KARST_MAX_FOUNDATION_DEPTH, position.x,
                        foundation_get_top(&planner->foundation->columns[*index]), position.z);
        *block_count += planner->foundation->columns[*index].is_on_block;
    }
    return true;
}

// ---- Blocks ----

// Cubes, fences and panes extend themselves. Any other base block gets the base's first cube.
static void choose_blocks(foundation_planner *planner) {
    const block_table *blocks = planner->source->blocks;
    karst_block first_cube = KARST_AIR;
    FOR_BUFFER (const int32_t, index, planner->queue) {
        const karst_block block = planner->foundation->columns[*index].block;
        if (!first_cube && variant_is_cube(block_table_get_variant(blocks, block)))
            first_cube = block;
    }
    FOR_BUFFER (const int32_t, index, planner->queue) {
        foundation_column *column = &planner->foundation->columns[*index];
        const block_variant *variant = block_table_get_variant(blocks, column->block);
        if (variant_is_cube(variant) || variant->model->arm_faces)
            continue;
        if (column->block == blocks->water || variant->info.is_replaceable)
            column->block = KARST_AIR;
        else if (column->block && (first_cube || variant->linked_faces))
            column->block = first_cube;
    }
}

// ---- Ground ----

// Returns how far the slope falls over `squared_distance` cells², in 1/DENSITY_PER_CELL of a cell.
// It starts at 37° and steepens, so that it meets any hillside.
static int compute_drop(int squared_distance) {
    const int distance = (int)sqrt((double)squared_distance * DENSITY_PER_CELL * DENSITY_PER_CELL);
    const int run = max_int(distance - APRON_WIDTH, 0);
    return run * 3 / 4 + run * run / (40 * DENSITY_PER_CELL);
}

// Gives the column at `x`, `z` the slope of the footprint column `origin`, if that is higher.
static bool extend_slope(foundation_planner *planner, int32_t origin, int x, int z) {
    foundation *foundation = planner->foundation;
    if (!is_in_area(foundation, x, z))
        return true;
    const int32_t index = get_column_index(foundation, x, z);
    foundation_column *column = &foundation->columns[index];
    const int3 offset = int3_subtract((int3){x, 0, z}, get_column_position(foundation, origin));
    const int height = foundation->columns[origin].height -
                       compute_drop(offset.x * offset.x + offset.z * offset.z);
    if (column->is_footprint || (column->is_used && column->height >= height))
        return true;
    *column = (foundation_column){.height = height, .origin = origin, .is_used = true};
    BUFFER_APPEND(int32_t, &planner->queue, index);
    return probe_terrain(planner, index, &(bool){});
}

// The slope spreads only through the columns that it raises, so it enters no cave or room.
static bool spread_slope(foundation_planner *planner, karst_error *error) {
    for (size_t next = 0; next < BUFFER_COUNT(int32_t, planner->queue); next++) {
        const int32_t index = BUFFER_ITEMS(int32_t, planner->queue)[next];
        const foundation_column *column = &planner->foundation->columns[index];
        const int3 position = get_column_position(planner->foundation, index);
        if (!report_column(planner, next, error))
            return false;
        if (!column->is_footprint && column->terrain_y >= foundation_get_top(column) - 1)
            continue;
        for (int z = position.z - 1; z <= position.z + 1; z++)
            for (int x = position.x - 1; x <= position.x + 1; x++)
                if (!extend_slope(planner, column->origin, x, z))
                    return false;
    }
    return true;
}

static void compute_bounds(const foundation_planner *planner) {
    foundation *foundation = planner->foundation;
    FOR_BUFFER (const int32_t, index, planner->queue) {
        const foundation_column *column = &foundation->columns[*index];
        karst_box cells = {get_column_position(foundation, *index),
                           get_column_position(foundation, *index)};
        cells.low.y = column->terrain_y - BLEND_DEPTH;
        cells.high.y = foundation_get_top(column) + BLEND_HEIGHT;
        foundation->bounds =
            box_is_empty(foundation->bounds) ? cells : box_union(foundation->bounds, cells);
    }
    foundation->bounds = box_intersect(foundation->bounds, get_world_bounds());
}

static bool plan_columns(foundation_planner *planner, karst_foundation kind, karst_error *error) {
    size_t block_count = 0;
    find_footprint(planner);
    if (!probe_footprint(planner, &block_count, error))
        return false;
    planner->foundation->is_ground = kind == KARST_FOUNDATION_NATURAL
                                         ? 2 * block_count <= BUFFER_COUNT(int32_t, planner->queue)
                                         : kind == KARST_FOUNDATION_GROUND;
    if (!planner->foundation->is_ground)
        choose_blocks(planner);
    else if (!spread_slope(planner, error))
        return false;
    compute_bounds(planner);
    return !planner->queue.failed || fail_memory(error);
}

bool foundation_open(foundation *foundation, const clip_structure *structure, int3 position,
                     karst_foundation kind, const cell_source *source, karst_error *error) {
    const int3 size = structure->size;
    const content *content = source->blocks->content;
    *foundation = (struct foundation){
        .area = {{position.x - MAX_SLOPE_RADIUS, 0, position.z - MAX_SLOPE_RADIUS},
                 {position.x + size.x + MAX_SLOPE_RADIUS, 0,
                  position.z + size.z + MAX_SLOPE_RADIUS}},
        .bounds.low.x = 1};
    if ((double)size.x * size.z > MAX_FOOTPRINT_AREA || max_int(size.x, size.z) > INT16_MAX)
        return fail(error, KARST_ERROR_LIMIT,
                    "a base of %dx%d cells is too large for a foundation: the limit is %d cells",
                    size.x, size.z, MAX_FOOTPRINT_AREA);
    foundation->columns = heap_allocate_zeroed(
        content->heap, (size_t)box_get_volume(foundation->area), sizeof *foundation->columns);
    if (!foundation->columns)
        return fail_memory(error);
    material_map materials;
    material_map_open(&materials, content);
    foundation_planner planner = {foundation, structure, position, source, {.heap = content->heap},
                                  &materials};
    const bool ok = plan_columns(&planner, kind, error);
    buffer_free(&planner.queue);
    return ok;
}

void foundation_close(foundation *foundation) { heap_free(foundation->columns); }

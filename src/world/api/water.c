// The public calls of karst/water.h, karst/water_barriers.h and karst/water.h.
#include "edit/basin.h"
#include "world/api/query.h"

bool karst_is_submerged(karst_world *world, karst_point point, bool *is_submerged,
                        karst_error *error) {
    if (!validate_point(point, "the point", error))
        return false;
    world_source source;
    water_reader reader = {.source = *source_begin(&source, world, false)};
    const int3 cell = point_to_cell(point);
    *is_submerged = point.y - cell.y < water_measure_surface(&reader, cell);
    return source_end(&source, true, error);
}

bool karst_get_liquid(karst_world *world, karst_point point, karst_block *liquid,
                      karst_error *error) {
    constexpr double FLOOR_TOLERANCE = 1.0 / 64; // a body's feet may be this far into its floor
    if (!validate_point(point, "the point", error))
        return false;
    world_source source;
    water_reader reader = {.source = *source_begin(&source, world, false)};
    point.y += FLOOR_TOLERANCE;
    int3 cell = point_to_cell(point);
    if (point.y - cell.y >= 0.5 && water_read_density(&reader, cell) < 0)
        cell.y++; // a bed of ground may be below the cell that rests on it
    const double surface = water_measure_surface(&reader, cell);
    const karst_block block =
        water_read_value(&reader, cell)
            ? reader.source.blocks->water
            : cells_get_block(water_reader_get_chunk(&reader, cell), get_cell_index(cell));
    const bool is_fluid =
        block_table_get_variant(reader.source.blocks, block)->info.shape == KARST_SHAPE_WATER;
    *liquid = is_fluid && water_read_density(&reader, cell) > 0 && point.y - cell.y < surface
                  ? block
                  : KARST_AIR;
    return source_end(&source, true, error);
}

static bool find_basin(karst_world *world, flood *flood, karst_basin_query query,
                       karst_basin *basin, karst_error *error) {
    if (!validate_point(query.basin.at, "the basin's point", error) ||
        !validate_cell(point_to_cell(query.basin.at), error))
        return false;
    if (query.basin.level <= KARST_MIN_Y || query.basin.level > KARST_MAX_Y + 1)
        return fail(error, KARST_ERROR_ARGUMENT, "a basin's level is from %d to %d, not %d",
                    KARST_MIN_Y + 1, KARST_MAX_Y + 1, query.basin.level);
    if (query.max_cell_count < 0 || query.max_cell_count > KARST_MAX_BASIN_CELLS)
        return fail(error, KARST_ERROR_ARGUMENT, "max_cell_count is from 0 to %d, not %d",
                    KARST_MAX_BASIN_CELLS, query.max_cell_count);
    query.max_cell_count = query.max_cell_count ? query.max_cell_count : KARST_MAX_BASIN_CELLS;
    world_source source;
    flood_reset(flood, source_begin(&source, world, query.loaded_only));
    const bool ok = basin_find(flood, &query, basin, error);
    return source_end(&source, ok, error);
}

bool karst_query_basin(karst_world *world, const karst_basin_query *query, karst_basin *basin,
                       karst_error *error) {
    flood flood = flood_make(world->memory.heap);
    const bool ok = find_basin(world, &flood, *query, basin, error);
    if (ok && basin->status == KARST_BASIN_CLOSED && query->visit_surface)
        FOR_BUFFER (const flood_node, node, flood.nodes)
            if (node->cell.y == query->basin.level - 1)
                query->visit_surface(query->context, node->cell);
    flood_free(&flood);
    return ok;
}

bool karst_fill_basin(karst_world *world, const karst_basin_desc *desc, karst_error *error) {
    if (!editor_check_editable(&world->editor, error) || !editor_synchronize(&world->editor, error))
        return false;
    flood flood = flood_make(world->memory.heap);
    karst_basin basin;
    bool ok = find_basin(world, &flood, (karst_basin_query){.basin = *desc}, &basin, error);
    if (ok && basin.status != KARST_BASIN_CLOSED)
        ok = fail(error, KARST_ERROR_LIMIT,
                  "water up to level %d would leak at %d,%d,%d (a basin holds at most %d cells, "
                  "within %d of the point)",
                  desc->level, basin.leak.x, basin.leak.y, basin.leak.z, KARST_MAX_BASIN_CELLS,
                  KARST_MAX_BASIN_RADIUS);
    buffer_free(&flood.nodes);
    ok = ok && water_flow_apply_change(&world->flow,
                                       &(water_change){.filled = flood.visited,
                                                       .dried = cell_set_make(world->memory.heap)},
                                       KARST_CAUSE_EDIT, world->progress, error);
    flood_free(&flood);
    return ok;
}

bool karst_flow_set_barriers(karst_world *world, const karst_box *boxes, size_t count,
                             karst_error *error) {
    for (size_t index = 0; index < count; index++)
        if (box_is_empty(boxes[index]))
            return fail(error, KARST_ERROR_ARGUMENT, "the corners of barrier %zu are not ordered",
                        index);
    return editor_check_idle(&world->editor, error) &&
           water_flow_set_barriers(&world->flow, boxes, count, error);
}

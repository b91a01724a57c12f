#include "edit/basin.h"

#include "base/progress.h"
#include "base/result.h"

#include <stdlib.h>

// A run of nodes below the highest one so far: water that has crossed `sill`.
typedef struct descent {
    uint32_t sill;
    int cell_count;
} descent;

static bool find_start(water_reader *reader, const karst_basin_desc *desc, int3 *cell,
                       karst_error *error) {
    *cell = point_to_cell(desc->at);
    const int3 given = *cell;
    // A point on the bed may lie in the solid cell under it.
    cell->y += !water_can_occupy(water_read_cell(reader, *cell));
    water_cell contents = water_read_cell(reader, *cell);
    if (!water_can_occupy(contents))
        return reader->missing ||
               fail(error, KARST_ERROR_ARGUMENT,
                    "the point at %d,%d,%d is inside a block or ground", given.x, given.y, given.z);
    for (; cell->y >= desc->level; cell->y--) {
        const water_cell below =
            water_read_cell(reader, get_adjacent_cell(*cell, KARST_FACE_BOTTOM));
        if (!water_can_pass(contents, KARST_FACE_BOTTOM, below))
            return reader->missing ||
                   fail(error, KARST_ERROR_ARGUMENT,
                        "level %d is not above the bed at %d,%d,%d, so no cell would be filled",
                        desc->level, cell->x, cell->y, cell->z);
        contents = below;
    }
    return true;
}

// Returns the width of the open gap at `cell` along the axis of `face`, up to about `limit`.
static int measure_gap(water_reader *reader, int3 cell, karst_face face, int limit) {
    int width = 1;
    for (int side = 0; side < 2; side++, face ^= 1) {
        int3 at = cell;
        for (; width < limit; width++, at = get_adjacent_cell(at, face))
            if (!water_can_pass(water_read_cell(reader, at), face,
                                water_read_cell(reader, get_adjacent_cell(at, face))))
                break;
    }
    return width;
}

// For a leak over level ground: returns the narrowest node on the path to node `index`, with a
// preference for those near the start.
static uint32_t find_bottleneck(flood *flood, uint32_t index) {
    enum { MAX_WIDTH = 64, STEPS_PER_WIDTH = 8 };
    uint32_t narrowest = index;
    for (int step = 0, min_cost = INT32_MAX; index; step++) {
        const flood_node *node = flood_get_node(flood, index);
        const bool moves_along_x = node->cell.x != flood_get_node(flood, node->parent)->cell.x;
        const int width =
            measure_gap(&flood->reader, node->cell,
                        moves_along_x ? KARST_FACE_NORTH : KARST_FACE_WEST, MAX_WIDTH);
        if (width < MAX_WIDTH && width * STEPS_PER_WIDTH - step < min_cost) {
            min_cost = width * STEPS_PER_WIDTH - step;
            narrowest = index;
        }
        index = node->parent;
    }
    return narrowest;
}

static void push_neighbours(flood *flood, uint32_t index, int level) {
    flood_neighbour neighbours[KARST_FACE_COUNT];
    const int count = flood_list_neighbours(flood, flood_get_node(flood, index)->cell, neighbours);
    for (const flood_neighbour *next = neighbours; next < neighbours + count; next++)
        if (next->cell.y < level)
            flood_push_node(flood, flood_make_node(flood, next->cell, next->contents, index));
}

// Moves the root of the search down to the bed, so that its fall does not count as a descent.
static void push_root(flood *flood, int3 cell) {
    flood_node node;
    do {
        node = flood_make_node(flood, cell, water_read_cell(&flood->reader, cell), 0);
        cell.y--;
    } while (!node.has_bed && !node.is_drain);
    flood_push_node(flood, node);
}

bool basin_find(flood *flood, const karst_basin_query *query, karst_basin *basin,
                karst_error *error) {
    enum { CELLS_PER_REPORT = 1 << 14 };
    int3 start;
    if (!find_start(&flood->reader, &query->basin, &start, error))
        return false;
    *basin = (karst_basin){KARST_BASIN_UNKNOWN, .leak = start};
    if (flood->reader.missing)
        return true;
    push_root(flood, start);
    descent current = {}, largest = {};
    uint32_t index = 0;
    int count = 0;
    bool has_escaped = false;
    for (int level = INT32_MIN; flood->queue.size && count < query->max_cell_count &&
                                !has_escaped && !flood->reader.missing;) {
        count++;
        if (count % CELLS_PER_REPORT == 0 &&
            !progress_update(progress_make_range(flood->reader.source.progress), (size_t)count,
                             (size_t)query->max_cell_count, error))
            return false;
        index = flood_pop_node(flood);
        const flood_node *node = flood_get_node(flood, index);
        if (node->height >= level) {
            level = node->height;
            current.cell_count = 0;
        } else if (current.cell_count++ == 0) {
            current.sill = node->parent;
        }
        largest = current.cell_count > largest.cell_count ? current : largest;
        has_escaped = node->is_drain || abs(node->cell.x - start.x) > KARST_MAX_BASIN_RADIUS ||
                      abs(node->cell.z - start.z) > KARST_MAX_BASIN_RADIUS;
        push_neighbours(flood, index, query->basin.level);
    }
    if (flood_has_failed(flood))
        return fail_memory(error);
    if (!flood->queue.size && !has_escaped && !flood->reader.missing) {
        *basin = (karst_basin){KARST_BASIN_CLOSED, .cell_count = count};
        return true;
    }
    if (has_escaped || count == KARST_MAX_BASIN_CELLS)
        basin->status = KARST_BASIN_LEAKS;
    // The leak is the sill of a descent that took most of the water, or in which the search ended.
    enum { MIN_DESCENT_FRACTION = 4 };
    if (largest.sill && largest.cell_count >= count / MIN_DESCENT_FRACTION)
        index = largest.sill;
    else
        index = current.cell_count ? current.sill : find_bottleneck(flood, index);
    basin->leak = flood_get_node(flood, index)->cell;
    return true;
}

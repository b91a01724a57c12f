// A step collects the pond's cells, and continues from its shore with a priority flood. A *descent*
// is a run of cells below the level that the flood has reached. A small one is a side hollow, which
// joins the pond; any other is the outlet or, under the surface, a breach.
#include "edit/pond.h"

#include "base/bits.h"
#include "edit/flow.h"

enum {
    RISE_PER_TICK = WATER_UNIT / 8,
    FALL_PER_TICK = WATER_UNIT / 4,
    MAX_RIM_DESCENT_CELLS = 64,
    MAX_BREACH_DESCENT_CELLS = 1024,
    // Ponds at one level merge, so they can exceed the limit on rising.
    MAX_COLLECTED_CELLS = 4 * KARST_MAX_POND_CELLS,
};

typedef struct shore_cell {
    flood_neighbour neighbour;
    uint32_t parent;
} shore_cell;

typedef struct pond {
    pond_solver *solver;
    flood *flood;
    uint32_t body_count; // of the leading nodes, which are the pond before this step
    int surface;
    bool is_fed;
    int cell_count, bed_count; // including the nodes popped so far
} pond;

pond_solver pond_solver_make(heap *heap) {
    return (pond_solver){flood_make(heap), water_change_make(heap), .stepped = cell_set_make(heap),
                         .shore.heap = heap, .popped.heap = heap};
}

void pond_solver_free(pond_solver *solver) {
    flood_free(&solver->flood);
    water_change_free(&solver->change);
    cell_set_free(&solver->stepped);
    buffer_free(&solver->shore);
    buffer_free(&solver->popped);
}

void pond_list_seeds(const cell_source *source, karst_box region, buffer *seeds) {
    water_reader reader = {.source = *source};
    const chunk_cells *cells = water_reader_get_chunk(&reader, region.low);
    const chunk_cells *lowest =
        water_reader_get_chunk(&reader, get_adjacent_cell(region.low, KARST_FACE_BOTTOM));
    if (channel_is_filled_with(&cells->channels[CHANNEL_WATER], 0))
        return;
    const uint32_t xs = make_row_mask(region.low.x, region.high.x);
    FOR_ROWS (y, z, region) {
        const int row = get_row_index(y, z);
        const uint32_t candidates = xs & flow_find_values(cells, row, WATER_FALLING);
        if (!candidates)
            continue;
        const uint32_t ponds = candidates & flow_find_values(cells, row, POND_MIN);
        const uint32_t streams = candidates & ~flow_find_values(cells, row, KARST_WATER_SOURCE) &
                                 cells_get_mask(y == region.low.y ? lowest : cells,
                                                CHANNEL_INSIDE_GROUND, get_row_index(y - 1, z));
        FOR_BITS (x, ponds | streams) {
            const int3 cell = {(region.low.x & ~CHUNK_MASK) + x, y, z};
            if (ponds >> x & 1 || flow_is_pit(&reader, cell))
                BUFFER_APPEND(int3, seeds, cell);
        }
    }
}

// ---- Reading cells ----

// A source beside another belongs to a lake, which keeps its level. A lone one is a spring.
static bool is_lake(water_reader *reader, int3 cell) {
    FOR_BITS (face, MODEL_HORIZONTAL_FACES)
        if (water_read_value(reader, get_adjacent_cell(cell, (karst_face)face)) ==
            KARST_WATER_SOURCE)
            return true;
    return false;
}

static int measure_lake_surface(water_reader *reader, int3 cell) {
    while (water_read_cell(reader, get_adjacent_cell(cell, KARST_FACE_TOP)).value ==
           KARST_WATER_SOURCE)
        cell.y++;
    return cell.y * WATER_UNIT + POND_LAKE_LEVEL - POND_ZERO;
}

// Queues `neighbour`. A lake or another pond is a drain at the height of its surface.
static void push_neighbour(flood *flood, const flood_neighbour *neighbour, uint32_t parent) {
    flood_node node = flood_make_node(flood, neighbour->cell, neighbour->contents, parent);
    const int surface =
        neighbour->contents.value == KARST_WATER_SOURCE && is_lake(&flood->reader, node.cell)
            ? measure_lake_surface(&flood->reader, node.cell)
            : water_read_pond_surface(&flood->reader, node.cell, neighbour->contents);
    if (surface != NO_SURFACE) {
        node.height = surface;
        node.is_drain = true;
    }
    flood_push_node(flood, node);
}

// ---- The pond before the step ----

static bool feeds_pond(water_reader *reader, const flood_neighbour *neighbour) {
    if (!neighbour->contents.value || neighbour->face == KARST_FACE_BOTTOM)
        return neighbour->contents.value == KARST_WATER_SOURCE;
    if (neighbour->face == KARST_FACE_TOP || neighbour->contents.value == KARST_WATER_SOURCE)
        return true;
    return !water_is_pond(neighbour->contents.value) &&
           flow_compute_offer(reader, neighbour->cell, (karst_face)(neighbour->face ^ 1));
}

// A spring stores no surface. Returns the nearest ancestor of node `index` that does, or that node.
static const flood_node *find_surface_node(flood *flood, uint32_t index) {
    const flood_node *node = flood_get_node(flood, index);
    while (water_read_value(&flood->reader, node->cell) == KARST_WATER_SOURCE)
        node = flood_get_node(flood, node->parent);
    return node;
}

// Adds the neighbours of node `index` to the body or to the shore.
static void collect_neighbours(pond *pond, uint32_t index) {
    flood *flood = pond->flood;
    water_reader *reader = &flood->reader;
    const int3 cell = flood_get_node(flood, index)->cell;
    const int3 surface_cell = find_surface_node(flood, index)->cell;
    const water_cell contents = water_read_cell(reader, surface_cell);
    const int surface = water_read_pond_surface(reader, surface_cell, contents);
    const bool has_own_surface = contents.value != POND_FULL;
    // A spring may also adjoin a pond at another level.
    const bool joins_any_pond = !has_own_surface && int3_equal(surface_cell, cell);
    // A spring that is lower than a cell with no depth may be beyond the outlet.
    const bool is_submerged = flood_get_node(flood, index)->height < surface;
    pond->surface = max_int(pond->surface, surface);
    flood_neighbour neighbours[KARST_FACE_COUNT];
    const int count = flood_list_neighbours(flood, cell, neighbours);
    for (const flood_neighbour *next = neighbours; next < neighbours + count; next++) {
        const flood_node node = flood_make_node(flood, next->cell, next->contents, index);
        const int next_surface = water_read_pond_surface(reader, next->cell, next->contents);
        bool is_member;
        if (next->contents.value == KARST_WATER_SOURCE)
            is_member = (is_submerged ? node.height <= surface : node.height == surface) &&
                        !is_lake(reader, next->cell);
        else
            is_member = next_surface != NO_SURFACE && (next_surface == surface || joins_any_pond ||
                                                       next->contents.value == POND_FULL);
        if (is_member && !node.is_drain) {
            pond->is_fed |= next->contents.value == KARST_WATER_SOURCE;
            flood_add_node(flood, node);
        } else {
            pond->is_fed = pond->is_fed || (has_own_surface && next_surface > surface) ||
                           feeds_pond(reader, next);
            BUFFER_APPEND(shore_cell, &pond->solver->shore, (shore_cell){*next, index});
        }
    }
}

static void collect_body(pond *pond) {
    for (uint32_t index = 0; index < flood_count_nodes(pond->flood); index++) {
        pond->bed_count += flood_get_node(pond->flood, index)->has_bed;
        if (index < MAX_COLLECTED_CELLS)
            collect_neighbours(pond, index);
        else
            pond->is_fed = false;
    }
    pond->body_count = flood_count_nodes(pond->flood);
    pond->cell_count = (int)pond->body_count;
}

// Queues the neighbours of the cells that are below the surface, or of those that are not.
static void push_shore(pond *pond, bool is_submerged) {
    FOR_BUFFER (const shore_cell, shore, pond->solver->shore)
        if ((flood_get_node(pond->flood, shore->parent)->height < pond->surface) == is_submerged &&
            !cell_set_contains(&pond->flood->visited, shore->neighbour.cell))
            push_neighbour(pond->flood, &shore->neighbour, shore->parent);
}

// ---- Searching ----

// Pops a node, and queues its neighbours unless it is a drain. Returns its index.
static uint32_t expand_lowest(pond *pond) {
    const uint32_t index = flood_pop_node(pond->flood);
    const flood_node node = *flood_get_node(pond->flood, index);
    if (node.is_drain)
        return index;
    BUFFER_APPEND(uint32_t, &pond->solver->popped, index);
    pond->cell_count++;
    pond->bed_count += node.has_bed;
    flood_neighbour neighbours[KARST_FACE_COUNT];
    const int count = flood_list_neighbours(pond->flood, node.cell, neighbours);
    for (int side = 0; side < count; side++)
        push_neighbour(pond->flood, &neighbours[side], index);
    return index;
}

static bool exceeds_limits(const pond *pond) {
    return pond->cell_count > KARST_MAX_POND_CELLS || pond->bed_count > KARST_MAX_POND_AREA;
}

typedef struct descent {
    bool is_closed;   // all of it has joined the pond
    uint32_t sill;    // if not: the node from which it starts
    int drain_height; // and the height of the drain that it reached, or NO_SURFACE
} descent;

// Pops the nodes below `level`. If they are not closed, none of them stays in `popped`.
static descent follow_descent(pond *pond, int level, int max_cell_count) {
    const size_t popped_size = pond->solver->popped.size;
    descent result = {.is_closed = true, .drain_height = NO_SURFACE};
    for (int count = 0; result.is_closed && flood_peek_height(pond->flood) < level; count++) {
        const uint32_t index = expand_lowest(pond);
        const flood_node *node = flood_get_node(pond->flood, index);
        result.sill = count ? result.sill : node->parent;
        result.drain_height = node->is_drain ? node->height : NO_SURFACE;
        result.is_closed = !node->is_drain && count < max_cell_count && !exceeds_limits(pond);
    }
    if (!result.is_closed)
        pond->solver->popped.size = popped_size;
    return result;
}

// Returns `height`, moved by `direction` if it would be drawn at the level of a source.
static int avoid_lake_level(int height, int direction) {
    return (height & (WATER_UNIT - 1)) == POND_LAKE_LEVEL - POND_ZERO ? height + direction : height;
}

// Raises `surface` by at most one step. If an outlet stops it, marks that node and returns true.
static bool raise_surface(pond *pond) {
    const int target = avoid_lake_level(pond->surface + RISE_PER_TICK, 1);
    for (;;) {
        const descent descent = follow_descent(pond, pond->surface, MAX_RIM_DESCENT_CELLS);
        if (exceeds_limits(pond))
            return false;
        if (!descent.is_closed)
            return flood_get_node(pond->flood, descent.sill)->is_marked = true;
        pond->surface = min_int(flood_peek_height(pond->flood), target);
        if (pond->surface == target)
            return false;
        const uint32_t index = expand_lowest(pond);
        const flood_node *node = flood_get_node(pond->flood, index);
        if (node->is_drain)
            return flood_get_node(pond->flood, node->parent)->is_marked = true;
    }
}

// ---- Writing ----

// Gives `node` the new surface, or dries it if that is not within it. Springs stay.
static void write_node(pond *pond, const flood_node *node, bool is_wet) {
    water_change *change = &pond->solver->change;
    const int value = water_read_value(&pond->flood->reader, node->cell);
    cell_set_add(&pond->solver->stepped, node->cell);
    if (value == KARST_WATER_SOURCE)
        return;
    // The cell below stores a surface that is in its upper half, unless it is a spring.
    is_wet &=
        node->has_bed || pond->surface > node->cell.y * WATER_UNIT ||
        pond->surface == node->height ||
        water_read_value(&pond->flood->reader, get_adjacent_cell(node->cell, KARST_FACE_BOTTOM)) ==
            KARST_WATER_SOURCE;
    if (is_wet ? value == water_change_get_value(change, node->cell.y) : !water_is_pond(value))
        return;
    cell_set_add(is_wet ? &change->filled : &change->dried, node->cell);
    pond->solver->changed = box_union(pond->solver->changed, (karst_box){node->cell, node->cell});
}

static void write_fall(pond *pond, int min_surface) {
    pond->surface = max_int(avoid_lake_level(pond->surface - FALL_PER_TICK, -1), min_surface);
    pond->solver->change.surface = pond->surface;
    for (uint32_t index = 0; index < pond->body_count; index++) {
        const flood_node *node = flood_get_node(pond->flood, index);
        const int value = water_read_value(&pond->flood->reader, node->cell);
        // After a breach, a body may include a pond that is lower already.
        if (value >= water_change_get_value(&pond->solver->change, node->cell.y) ||
            node->height >= pond->surface)
            write_node(pond, node, node->height < pond->surface);
        else
            cell_set_add(&pond->solver->stepped, node->cell);
    }
}

// A cell exactly at the surface has no depth. It joins only if it leads to a deeper or marked one.
static void write_rise(pond *pond) {
    pond->solver->change.surface = pond->surface;
    const uint32_t *popped = BUFFER_ITEMS(uint32_t, pond->solver->popped);
    for (size_t order = BUFFER_COUNT(uint32_t, pond->solver->popped); order-- > 0;) {
        const flood_node *node = flood_get_node(pond->flood, popped[order]);
        if (node->is_marked || node->height < pond->surface) {
            flood_get_node(pond->flood, node->parent)->is_marked = true;
            write_node(pond, node, true);
        }
    }
    for (uint32_t index = 0; index < pond->body_count; index++)
        write_node(pond, flood_get_node(pond->flood, index), true);
}

// ---- Steps ----

static void step_pond(pond *pond) {
    collect_body(pond);
    if (!pond->is_fed) {
        write_fall(pond, NO_SURFACE);
        return;
    }
    push_shore(pond, true);
    const descent breach = follow_descent(pond, pond->surface, MAX_BREACH_DESCENT_CELLS);
    if (!breach.is_closed) {
        write_fall(pond, breach.drain_height);
        return;
    }
    push_shore(pond, false);
    raise_surface(pond);
    write_rise(pond);
}

// Returns whether a marked node is so near the root that water would spread to it anyway.
static bool has_nearby_outlet(const pond *pond) {
    uint32_t index = flood_count_nodes(pond->flood) - 1;
    while (index && !flood_get_node(pond->flood, index)->is_marked)
        index--;
    for (int step = 1; step < WATER_FALLING; step++)
        index = flood_get_node(pond->flood, index)->parent;
    return index == 0;
}

// Starts a pond at the only queued node. On level ground it is a channel to a nearby outlet; if
// there is none, the automaton spreads the water.
static void start_pond(pond *pond) {
    const int bed_height = pond->surface = flood_peek_height(pond->flood);
    const bool has_outlet = raise_surface(pond);
    if (pond->surface > bed_height || (has_outlet && has_nearby_outlet(pond))) {
        write_rise(pond);
        return;
    }
    FOR_BUFFER (const uint32_t, index, pond->solver->popped)
        if (flood_get_node(pond->flood, *index)->height == bed_height)
            cell_set_add(&pond->solver->stepped, flood_get_node(pond->flood, *index)->cell);
}

pond_result pond_compute_step(pond_solver *solver, const cell_source *source, int3 seed) {
    flood *flood = &solver->flood;
    cell_set_clear(&solver->change.filled);
    cell_set_clear(&solver->change.dried);
    solver->change.is_pond = true;
    solver->changed = (karst_box){get_world_bounds().high, get_world_bounds().low};
    flood_reset(flood, source);
    buffer_clear(&solver->shore);
    buffer_clear(&solver->popped);

    pond pond = {solver, flood, .surface = NO_SURFACE};
    const water_cell contents = water_read_cell(&flood->reader, seed);
    if (water_is_pond(contents.value) && water_can_occupy(contents)) {
        flood_add_node(flood, flood_make_node(flood, seed, contents, 0));
        if (!flood_has_failed(flood))
            step_pond(&pond);
    } else if (flow_is_pit(&flood->reader, seed)) {
        flood_push_node(flood, flood_make_node(flood, seed, contents, 0));
        if (!flood_has_failed(flood))
            start_pond(&pond);
    }
    if (flood_has_failed(flood) || solver->shore.failed || solver->popped.failed ||
        cell_set_has_failed(&solver->stepped))
        return POND_OUT_OF_MEMORY;
    return flood->reader.missing ? POND_CHUNK_MISSING : POND_STEPPED;
}

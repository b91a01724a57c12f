#include "navigation/search.h"

#include "base/priority_queue.h"
#include "base/result.h"
#include "base/vector.h"

// Overestimating the remaining cost makes a route at most this much longer than the shortest, and
// the search several times smaller.
constexpr float HEURISTIC_WEIGHT = 1.25F;
constexpr float PRIORITY_UNIT = 64;
constexpr float MAX_SNAP_UP = 2;
constexpr float MAX_SNAP_DOWN = 8;

enum {
    MAX_ROUTE_BODY_SIZE = 8,
    MAX_RISE = 32,
    MAX_DETOUR = 256,
    // A search that has grown this large checks whether the goal is in a small enclosure.
    ISOLATION_CHECK_NODES = 384,
    MAX_ENCLOSURE_NODES = 256,
    NODES_BETWEEN_RELEASES = 2048,
};

void search_init(astar_search *search, heap *heap) {
    search->desc = (karst_route_desc){};
    search->status = KARST_ROUTE_NOT_FOUND;
    search->queue = search->points = search->graph.nodes = (buffer){.heap = heap};
}

void search_free(astar_search *search) {
    buffer_free(&search->queue);
    buffer_free(&search->points);
    buffer_free(&search->graph.nodes);
}

// ---- Starting ----

static bool resolve_field(double *value, const char *name, double default_value, int max_value,
                          karst_error *error) {
    if (!(*value >= 0 && *value <= max_value))
        return fail(error, KARST_ERROR_ARGUMENT, "a route's %s must be from 0 to %d, not %g", name,
                    max_value, *value);
    *value = *value == 0 ? default_value : *value;
    return true;
}

static bool resolve_desc(karst_route_desc *desc, karst_error *error) {
    double max_detour = desc->max_detour, max_nodes = (double)desc->max_nodes;
    if (!validate_point(desc->from, "the route's start", error) ||
        !validate_point(desc->to, "the route's end", error) ||
        !resolve_field(&desc->width, "width", 0.6, MAX_ROUTE_BODY_SIZE, error) ||
        !resolve_field(&desc->height, "height", 1.8, MAX_ROUTE_BODY_SIZE, error) ||
        !resolve_field(&desc->jump_height, "jump_height", 1.25, MAX_RISE, error) ||
        !resolve_field(&desc->max_drop, "max_drop", 3, MAX_RISE, error) ||
        !resolve_field(&desc->tolerance, "tolerance", 0, KARST_MAX_ROUTE_DISTANCE, error) ||
        !resolve_field(&max_detour, "max_detour", 64, MAX_DETOUR, error) ||
        !resolve_field(&max_nodes, "max_nodes", 50'000, KARST_MAX_ROUTE_NODES, error))
        return false;
    desc->max_detour = (int)max_detour;
    desc->max_nodes = (size_t)max_nodes;
    const karst_point offset = point_subtract(desc->to, desc->from);
    const double distance = fmax(fabs(offset.x), fmax(fabs(offset.y), fabs(offset.z)));
    return distance <= KARST_MAX_ROUTE_DISTANCE ||
           fail(error, KARST_ERROR_LIMIT,
                "a route's ends must be at most %d cells apart on each axis, not %g",
                KARST_MAX_ROUTE_DISTANCE, distance);
}

bool search_start(astar_search *search, const karst_route_desc *requested, karst_error *error) {
    karst_route_desc *desc = &search->desc;
    *desc = *requested;
    search->status = KARST_ROUTE_NOT_FOUND;
    buffer_clear(&search->points);
    if (!resolve_desc(desc, error))
        return false;
    graph *graph = &search->graph;
    graph->jump_height = (float)desc->jump_height;
    graph->max_drop = (float)fmax(desc->max_drop, 0.6);
    floor_finder *finder = &graph->finder;
    finder->half_width = (float)desc->width / 2;
    finder->height = (float)desc->height;
    finder->scan_height = finder->height + max_float(graph->max_drop, graph->jump_height);
    finder->avoids_doors = desc->avoids_doors;
    finder->avoids_ladders = desc->avoids_ladders;
    finder->avoids_water = desc->avoids_water;
    const int3 offset = int3_subtract(point_to_cell(desc->to), point_to_cell(desc->from));
    graph->bounds = box_expand(box_normalize((karst_box){.high = offset}), desc->max_detour);
    graph_clear(graph);
    buffer_clear(&search->queue);
    search->status = KARST_ROUTE_SEARCHING;
    search->has_endpoints = false;
    search->expanded_count = 0;
    return true;
}

static uint32_t find_node_below(graph *graph, vector at, float rise, float drop) {
    const int3 cell = vector_to_cell(at);
    const float y = (float)at.on[AXIS_Y];
    return graph_find_node(graph, cell.x, cell.z, y + rise, y - drop, y);
}

static bool is_standable(const graph *graph, uint32_t index) {
    return index != NO_NODE && !(graph_get_node(graph, index)->span.flags & FLOOR_STEEP);
}

// A body may stand on the edge of a neighbouring column, with its centre over a hole or a slope.
static uint32_t find_endpoint(graph *graph, vector at) {
    uint32_t index = find_node_below(graph, at, 0.6F, 1);
    for (int corner = 0; !is_standable(graph, index) && corner < 4; corner++) {
        const vector offset = {{corner % 2 ? 1 : -1, 0, corner / 2 ? 1 : -1}};
        index = find_node_below(graph, vector_add_scaled(at, offset, 0.49), 0.6F, 0.6F);
    }
    return is_standable(graph, index) ? index
                                      : find_node_below(graph, at, MAX_SNAP_UP, MAX_SNAP_DOWN);
}

static vector get_feet(const graph_node *node) {
    return (vector){{node->x + 0.5, node->span.level, node->z + 0.5}};
}

static void find_endpoints(astar_search *search) {
    graph *graph = &search->graph;
    const cell_reader *reader = &graph->finder.cache.reader;
    search->has_endpoints = true;
    search->target = reader_to_local(reader, search->desc.to);
    search->goal = find_endpoint(graph, search->target);
    if (search->goal != NO_NODE)
        search->target = get_feet(graph_get_node(graph, search->goal));
    search->closest = find_endpoint(graph, reader_to_local(reader, search->desc.from));
    search->closest_distance = INFINITY;
    const bool needs_goal = !search->desc.accepts_partial && search->desc.tolerance == 0;
    if (search->closest == NO_NODE || (needs_goal && search->goal == NO_NODE)) {
        search->status = KARST_ROUTE_NOT_FOUND;
        return;
    }
    graph_get_node(graph, search->closest)->cost = 0;
    priority_queue_push(&search->queue, 0, search->closest);
}

// ---- Searching ----

static float measure_distance(const astar_search *search, const graph_node *node) {
    const vector offset = vector_add_scaled(search->target, get_feet(node), -1);
    return sqrtf((float)vector_dot(offset, offset));
}

// The length of straight and diagonal moves on a level floor, unless the climb is longer.
static float estimate_cost(const astar_search *search, const graph_node *node) {
    const float dx = fabsf((float)node->x + 0.5F - (float)search->target.on[AXIS_X]);
    const float dy = fabsf(node->span.level - (float)search->target.on[AXIS_Y]);
    const float dz = fabsf((float)node->z + 0.5F - (float)search->target.on[AXIS_Z]);
    const float longer = dx > dz ? dx : dz;
    const float length = longer + (dx + dz - longer) * ((float)M_SQRT2 - 1);
    return (length > dy ? length : dy) * HEURISTIC_WEIGHT;
}

static void expand_node(astar_search *search, uint32_t index) {
    graph_edge edges[MAX_EDGE_COUNT];
    const int edge_count = graph_list_edges(&search->graph, index, edges);
    const float base_cost = graph_get_node(&search->graph, index)->cost;
    for (const graph_edge *edge = edges; edge < edges + edge_count; edge++) {
        graph_node *node = graph_get_node(&search->graph, edge->target);
        const float cost = base_cost + edge->cost;
        if (node->is_closed || cost >= node->cost)
            continue;
        node->cost = cost;
        node->parent = index;
        node->gait = (uint8_t)edge->gait;
        priority_queue_push(&search->queue,
                            (int32_t)((cost + estimate_cost(search, node)) * PRIORITY_UNIT),
                            edge->target);
    }
}

static void finish_search(astar_search *search, karst_route_status status) {
    const graph *graph = &search->graph;
    search->status = status;
    if (status == KARST_ROUTE_NOT_FOUND)
        return;
    size_t count = 0;
    for (uint32_t index = search->closest; index != NO_NODE; count++)
        index = graph_get_node(graph, index)->parent;
    karst_route_point *points = buffer_extend(&search->points, count * sizeof *points);
    for (uint32_t index = search->closest; points && index != NO_NODE;) {
        const graph_node *node = graph_get_node(graph, index);
        points[--count] = (karst_route_point){
            reader_to_global(&graph->finder.cache.reader, get_feet(node)), (karst_gait)node->gait};
        index = node->parent;
    }
}

static bool is_goal_isolated(astar_search *search) {
    return search->goal != NO_NODE && search->desc.tolerance < 1 &&
           graph_is_isolated(&search->graph, search->goal, MAX_ENCLOSURE_NODES);
}

// Expands one node, or finishes the search.
static void advance_search(astar_search *search) {
    graph *graph = &search->graph;
    if (search->queue.size == 0 || search->expanded_count == search->desc.max_nodes) {
        finish_search(search,
                      search->desc.accepts_partial ? KARST_ROUTE_PARTIAL : KARST_ROUTE_NOT_FOUND);
        return;
    }
    const uint32_t index = priority_queue_pop(&search->queue);
    graph_node *node = graph_get_node(graph, index);
    if (node->is_closed)
        return;
    node->is_closed = true;
    const float distance = measure_distance(search, node);
    if (distance < search->closest_distance) {
        search->closest = index;
        search->closest_distance = distance;
    }
    if (index == search->goal || distance <= search->desc.tolerance) {
        finish_search(search, KARST_ROUTE_FOUND);
        return;
    }
    expand_node(search, index);
    if (++search->expanded_count % NODES_BETWEEN_RELEASES == 0)
        reader_release_chunks(&graph->finder.cache.reader);
    if (search->expanded_count == ISOLATION_CHECK_NODES && is_goal_isolated(search))
        buffer_truncate(&search->queue, 0);
}

bool search_run(astar_search *search, const cell_source *source, size_t node_budget,
                karst_route *route, karst_error *error) {
    const size_t initial_count =
        search->status == KARST_ROUTE_SEARCHING ? search->expanded_count : 0;
    const size_t final_count = node_budget ? initial_count + node_budget : SIZE_MAX;
    *route = (karst_route){};
    if (search->status == KARST_ROUTE_SEARCHING) {
        collision_cache_open(&search->graph.finder.cache, source, search->desc.from);
        if (!search->has_endpoints && !search->graph.nodes.failed)
            find_endpoints(search);
        while (search->status == KARST_ROUTE_SEARCHING && search->expanded_count < final_count &&
               !search->graph.nodes.failed &&
               (search->desc.loaded_only || !search->graph.finder.cache.reader.missing))
            advance_search(search);
        route->expanded_count = search->expanded_count - initial_count;
    }
    route->status = search->status;
    route->points = BUFFER_ITEMS(karst_route_point, search->points);
    route->point_count = BUFFER_COUNT(karst_route_point, search->points);
    return !(search->graph.nodes.failed || search->queue.failed || search->points.failed) ||
           fail(error, KARST_ERROR_MEMORY, "no memory to find a route");
}

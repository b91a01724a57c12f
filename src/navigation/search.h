// A resumable A* search, as specified in karst/navigation.h.
#pragma once

#include "navigation/graph.h"

typedef struct astar_search {
    karst_route_desc desc; // with its defaults
    karst_route_status status;
    vector target;    // `to`, on its floor if it has one
    uint32_t goal;    // NO_NODE if `to` has no floor
    uint32_t closest; // the expanded node that is nearest to `target`
    float closest_distance;
    size_t expanded_count;
    bool has_endpoints;
    buffer queue;  // a priority queue of nodes
    buffer points; // karst_route_point
    graph graph;
} astar_search;

void search_init(astar_search *search, heap *heap);
void search_free(astar_search *search);

[[nodiscard]] bool search_start(astar_search *search, const karst_route_desc *requested,
                                karst_error *error);

// Fails only if out of memory. A chunk that `source` lacks has no floor.
[[nodiscard]] bool search_run(astar_search *search, const cell_source *source, size_t node_budget,
                              karst_route *route, karst_error *error);

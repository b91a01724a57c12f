// The floors that a search has found, as nodes, and the rules for moving between them.
#pragma once

#include "base/buffer.h"
#include "karst.h"
#include "navigation/floor.h"

constexpr uint32_t NO_NODE = 0;

enum { GRAPH_TABLE_SIDE = 128, MAX_EDGE_COUNT = 10 };

typedef struct graph_node {
    floor_span span;
    int16_t x, z;
    uint32_t next; // in its slot of the table

    // For the search.
    uint32_t parent;
    float cost;
    uint8_t gait; // a karst_gait, from `parent`
    bool is_closed, is_flooded;
} graph_node;

typedef struct graph_edge {
    uint32_t target;
    karst_gait gait;
    float cost;
} graph_edge;

typedef struct graph {
    floor_finder finder;
    float jump_height, max_drop;
    karst_box bounds;                                    // of the columns that may have nodes
    buffer nodes;                                        // graph_node; the first is unused
    uint32_t table[GRAPH_TABLE_SIDE * GRAPH_TABLE_SIDE]; // by column, modulo the side
} graph;

void graph_clear(graph *graph);

// Nodes move when one is added.
static inline graph_node *graph_get_node(const graph *graph, uint32_t index) {
    return &BUFFER_ITEMS(graph_node, graph->nodes)[index];
}

// As floor_find, but returns the floor's node, or NO_NODE.
uint32_t graph_find_node(graph *graph, int x, int z, float top, float bottom, float min_ceiling);

// Lists the moves from node `index`, and returns their count.
int graph_list_edges(graph *graph, uint32_t index, graph_edge edges[MAX_EDGE_COUNT]);

// Floods backwards from `goal`. Returns true if that shows, within `max_count` nodes, that no route
// from a node that the search has reached leads to it.
bool graph_is_isolated(graph *graph, uint32_t goal, size_t max_count);

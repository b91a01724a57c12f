// A priority flood: visits the cells that water can reach, in the order in which a rising surface
// would reach them. Equal heights are visited breadth first.
#pragma once

#include "edit/water_barriers.h"
#include "grid/cell_set.h"

typedef struct flood_node {
    int3 cell;
    int32_t height;  // in WATER_UNITs: the surface covers the cell once it is above this
    uint32_t parent; // the index of the node from which it was reached; its own for a root
    bool has_bed;
    bool is_drain;  // it takes any water that rises above `height`
    bool is_marked; // for the caller's use
} flood_node;

typedef struct flood {
    water_reader reader;
    cell_set visited;        // the cells of `nodes`
    buffer nodes;            // flood_node; a parent precedes its children
    buffer queue;            // a priority queue of indices, by height
    water_barriers barriers; // set by the owner; flood_reset keeps them
} flood;

flood flood_make(heap *heap);
void flood_free(flood *flood);

// Empties `flood`, and makes it read from `source`.
void flood_reset(flood *flood, const cell_source *source);

// Returns whether `flood` has run out of memory. It then adds no more nodes.
static inline bool flood_has_failed(const flood *flood) {
    return flood->nodes.failed || flood->queue.failed || cell_set_has_failed(&flood->visited);
}

static inline uint32_t flood_count_nodes(const flood *flood) {
    return (uint32_t)BUFFER_COUNT(flood_node, flood->nodes);
}

// Nodes move when one is added.
static inline flood_node *flood_get_node(const flood *flood, uint32_t index) {
    return &BUFFER_ITEMS(flood_node, flood->nodes)[index];
}

// Returns the node for `cell`, which has `contents` and which water can enter. It is a drain if it
// is outside the world.
flood_node flood_make_node(flood *flood, int3 cell, water_cell contents, uint32_t parent);

// Both add `node`, whose cell must not have been visited. The second also queues it.
void flood_add_node(flood *flood, flood_node node);
void flood_push_node(flood *flood, flood_node node);

// Returns the height of the lowest queued node, or INT32_MAX if there is none.
int32_t flood_peek_height(const flood *flood);

// Removes the lowest node from the queue, which must not be empty, and returns its index.
uint32_t flood_pop_node(flood *flood);

typedef struct flood_neighbour {
    int3 cell;
    karst_face face;
    water_cell contents;
} flood_neighbour;

// Lists the unvisited cells that water can enter from `cell`, and returns their count.
int flood_list_neighbours(flood *flood, int3 cell, flood_neighbour neighbours[KARST_FACE_COUNT]);

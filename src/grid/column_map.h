// A toroidal map of chunk columns. A column's slot is its x and z modulo COLUMN_MAP_SIDE, so a
// lookup is a mask and a comparison. The columns of one viewer never collide; those of a second
// viewer or a distant edit may, so each slot is a linked list.
#pragma once

#include "base/coords.h"

enum { COLUMN_MAP_SIDE = 128, COLUMN_MAP_SLOT_COUNT = COLUMN_MAP_SIDE * COLUMN_MAP_SIDE };

// Embed it as the first member of a column.
typedef struct column_node {
    int x, z;
    struct column_node *next;
} column_node;

typedef struct column_map {
    column_node *slots[COLUMN_MAP_SLOT_COUNT];
} column_map;

static inline column_node **column_map_get_slot(column_map *map, int x, int z) {
    return &map->slots[(z & (COLUMN_MAP_SIDE - 1)) * COLUMN_MAP_SIDE + (x & (COLUMN_MAP_SIDE - 1))];
}

static inline column_node *column_map_find(column_map *map, int x, int z) {
    column_node *node = *column_map_get_slot(map, x, z);
    while (node && (node->x != x || node->z != z))
        node = node->next;
    return node;
}

static inline void column_map_insert(column_map *map, column_node *node) {
    column_node **slot = column_map_get_slot(map, node->x, node->z);
    node->next = *slot;
    *slot = node;
}

// Calls `release` on each node of a slot, and unlinks those for which it returns true. `release`
// may free them.
static inline void column_map_sweep_slot(column_node **link,
                                         bool (*release)(void *context, column_node *node),
                                         void *context) {
    while (*link) {
        column_node *next = (*link)->next;
        if (release(context, *link))
            *link = next;
        else
            link = &(*link)->next;
    }
}

static inline void column_map_sweep(column_map *map,
                                    bool (*release)(void *context, column_node *node),
                                    void *context) {
    for (int slot = 0; slot < COLUMN_MAP_SLOT_COUNT; slot++)
        column_map_sweep_slot(&map->slots[slot], release, context);
}

// An intrusive map from strings to nodes, in strcmp order. It never allocates, so it cannot fail.
#pragma once

#include <stdint.h>

// The first member of a larger struct. `key` must stay unchanged while the node is in a map.
typedef struct sorted_node {
    const char *key;
    struct sorted_node *left, *right;
    uint64_t priority;
} sorted_node;

// Zero-initialise it.
typedef struct sorted_map {
    sorted_node *root;
} sorted_map;

// The lookups return nullptr if there is no such node.
sorted_node *sorted_map_find(const sorted_map *map, const char *key);
sorted_node *sorted_map_find_at_least(const sorted_map *map, const char *key);
sorted_node *sorted_map_find_next(const sorted_map *map, const sorted_node *node);

// `node->key` must not be in the map yet.
void sorted_map_insert(sorted_map *map, sorted_node *node);

// `node` must be in the map.
void sorted_map_remove(sorted_map *map, const sorted_node *node);

// A treap: a search tree by key that is also a max-heap by the hash of the key.
#include "base/sorted_map.h"

#include <string.h>
#include <xxhash.h>

// Returns the first node for which strcmp(node->key, key) >= min_order.
static sorted_node *find_bound(const sorted_map *map, const char *key, int min_order) {
    sorted_node *found = nullptr;
    for (sorted_node *node = map->root; node;) {
        bool qualifies = strcmp(node->key, key) >= min_order;
        found = qualifies ? node : found;
        node = qualifies ? node->left : node->right;
    }
    return found;
}

sorted_node *sorted_map_find_at_least(const sorted_map *map, const char *key) {
    return find_bound(map, key, 0);
}

sorted_node *sorted_map_find_next(const sorted_map *map, const sorted_node *node) {
    return find_bound(map, node->key, 1);
}

sorted_node *sorted_map_find(const sorted_map *map, const char *key) {
    sorted_node *node = find_bound(map, key, 0);
    return node && strcmp(node->key, key) == 0 ? node : nullptr;
}

static sorted_node **get_child_link(sorted_node *parent, const char *key) {
    return strcmp(key, parent->key) < 0 ? &parent->left : &parent->right;
}

void sorted_map_insert(sorted_map *map, sorted_node *node) {
    node->priority = XXH3_64bits(node->key, strlen(node->key));
    sorted_node **link = &map->root;
    while (*link && (*link)->priority > node->priority)
        link = get_child_link(*link, node->key);

    // Splits the displaced subtree into the node's two children.
    sorted_node *subtree = *link, **smaller = &node->left, **larger = &node->right;
    *link = node;
    while (subtree) {
        if (strcmp(subtree->key, node->key) < 0) {
            *smaller = subtree;
            subtree = *(smaller = &subtree->right);
        } else {
            *larger = subtree;
            subtree = *(larger = &subtree->left);
        }
    }
    *smaller = *larger = nullptr;
}

void sorted_map_remove(sorted_map *map, const sorted_node *node) {
    sorted_node **link = &map->root;
    while (*link != node)
        link = get_child_link(*link, node->key);

    sorted_node *smaller = node->left, *larger = node->right;
    while (smaller && larger) {
        if (smaller->priority > larger->priority) {
            *link = smaller;
            smaller = *(link = &smaller->right);
        } else {
            *link = larger;
            larger = *(link = &larger->left);
        }
    }
    *link = smaller ? smaller : larger;
}

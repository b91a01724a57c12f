// A world's anchors: resident regions whose chunks are loaded on the workers, and never meshed.
#pragma once

#include "world/cache/eviction.h"

typedef struct anchor_set {
    chunk_cache *cache;
    karst_anchor *first;
} anchor_set;

// Implements karst_anchor_open.
[[nodiscard]] bool anchors_add(anchor_set *set, karst_anchor **opened, karst_point at, int radius,
                               karst_error *error);

// Requests the missing chunks of each anchor, and evicts old ones as the budget requires.
void anchors_start_work(anchor_set *set);

// Frees the anchors that are still open.
void anchors_close(anchor_set *set);

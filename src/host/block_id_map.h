// Maps the block numbers in a host's arrays to block table ids, and back.
#pragma once

#include "grid/block_table.h"

typedef struct block_id_map {
    content content;
    block_table *blocks;
    size_t count;
    karst_block ids[KARST_MAX_MESHER_BLOCKS]; // indexed by host number
    karst_block numbers[BLOCK_ID_END];        // indexed by block id
} block_id_map;

// `block_id_map` must be zeroed beforehand, and freed even if this fails.
[[nodiscard]] bool block_id_map_init(block_id_map *block_id_map, heap *heap,
                                     const karst_block_desc *blocks, size_t count,
                                     karst_error *error);
void block_id_map_free(block_id_map *block_id_map);

static inline bool block_id_map_has_water(const block_id_map *block_id_map) {
    return block_id_map->numbers[block_id_map->blocks->water];
}

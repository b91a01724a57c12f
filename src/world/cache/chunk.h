// A resident chunk, and the column that owns it.
#pragma once

#include "grid/column_map.h"
#include "light/flood.h"
#include "store/writer.h"

// A chunk's light, cached only for queries. Bit y of each mask is slice y.
typedef struct cached_light {
    uint32_t varied, sunlit; // the other slices are dark
    packed_light *buffer;    // the varied slices
} cached_light;

typedef struct chunk {
    chunk_cells cells;
    cached_light light;
    bool is_lit;
    bool is_corrupt; // it reads as air, and is never written
    int3 position;
    dirty_entry dirty;
} chunk;

typedef struct column {
    column_node node;
    chunk *chunks[CHUNKS_PER_COLUMN];
    sky_heightmap *sky; // from the pool; nullptr until it is needed
    int lit_count;
    bool is_loading; // a load job is in flight
    bool is_edited;  // a load job's heightmap may be stale, since it ignores unsaved edits
    uint64_t last_used;
} column;

static inline bool is_valid_chunk_y(int chunk_y) {
    return chunk_y >= MIN_CHUNK_Y && chunk_y <= MAX_CHUNK_Y;
}

static inline karst_box get_column_bounds(int x, int z) {
    return box_union(get_chunk_bounds((int3){x, MIN_CHUNK_Y, z}),
                     get_chunk_bounds((int3){x, MAX_CHUNK_Y, z}));
}

static inline chunk **column_get_slot(column *column, int chunk_y) {
    return &column->chunks[chunk_y - MIN_CHUNK_Y];
}

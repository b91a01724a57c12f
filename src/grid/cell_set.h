// A set of cells, as a bitmap for each chunk that has a member.
#pragma once

#include "base/hash_table.h"
#include "grid/metadata_list.h"

typedef struct cell_set {
    hash_table chunks; // from a chunk's position to its cell_bitmap
    int3 last_chunk;   // the key of `last_rows`
    uint32_t *last_rows;
} cell_set;

static inline cell_set cell_set_make(heap *heap) {
    return (cell_set){.chunks = hash_table_make_map(heap, sizeof(int3), sizeof(cell_bitmap))};
}

// Returns whether an insertion has run out of memory.
static inline bool cell_set_has_failed(const cell_set *set) { return set->chunks.keys.failed; }

static inline int3 cell_set_get_chunk(const cell_set *set, size_t index) {
    return BUFFER_ITEMS(int3, set->chunks.keys)[index];
}

// Returns the rows of `chunk`, or nullptr if it has no bitmap.
static inline uint32_t *cell_set_find_rows(const cell_set *set, int3 chunk) {
    return hash_table_find_value(&set->chunks, &chunk);
}

static inline bool cell_set_contains(cell_set *set, int3 cell) {
    const int3 chunk = cell_to_chunk(cell);
    if (!set->last_rows || !int3_equal(chunk, set->last_chunk)) {
        set->last_chunk = chunk;
        set->last_rows = cell_set_find_rows(set, chunk);
    }
    return set->last_rows &&
           set->last_rows[get_row_index(cell.y, cell.z)] >> (cell.x & CHUNK_MASK) & 1;
}

static inline void cell_set_add(cell_set *set, int3 cell) {
    if (cell_set_contains(set, cell))
        return;
    if (!set->last_rows) {
        const uint32_t index = hash_table_insert(&set->chunks, &set->last_chunk);
        if (cell_set_has_failed(set))
            return;
        set->last_rows = hash_table_get_value(&set->chunks, index);
    }
    set->last_rows[get_row_index(cell.y, cell.z)] |= 1U << (cell.x & CHUNK_MASK);
}

// Both leave `set` empty and usable. The first keeps its capacity, and any failure.
static inline void cell_set_clear(cell_set *set) {
    hash_table_clear(&set->chunks);
    set->last_rows = nullptr;
}
static inline void cell_set_free(cell_set *set) {
    hash_table_free(&set->chunks);
    set->last_rows = nullptr;
}

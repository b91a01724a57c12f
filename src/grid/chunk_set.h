// A set of chunk positions.
#pragma once

#include "base/hash_table.h"
#include "grid/column_mask.h"

typedef struct chunk_set {
    hash_table columns; // from x and z to a column_mask
    size_t chunk_count;
} chunk_set;

chunk_set chunk_set_make(heap *heap);

column_mask chunk_set_get_column(const chunk_set *set, int x, int z);

static inline bool chunk_set_contains(const chunk_set *set, int3 chunk) {
    return column_mask_contains(chunk_set_get_column(set, chunk.x, chunk.z), chunk.y);
}

// Calls `visit` for each member within `chunks`, column by column. Returns how many columns it
// examined: the box's area or the set's column count, whichever is less.
size_t chunk_set_visit(const chunk_set *set, karst_box chunks,
                       void (*visit)(void *context, int3 chunk), void *context);

// Returns false if out of memory.
[[nodiscard]] bool chunk_set_reserve(chunk_set *set, size_t added_column_count);

// Cannot fail. If the column of `chunk` is new, it must have been reserved.
void chunk_set_add(chunk_set *set, int3 chunk);

// Leaves `set` empty and usable.
void chunk_set_free(chunk_set *set);

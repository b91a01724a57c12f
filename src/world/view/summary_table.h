// The summaries that LOD jobs use in place of edited chunks.
#pragma once

#include "grid/chunk_set.h"
#include "lod/summary.h"

typedef struct summary_table {
    hash_table summaries; // from int3 to a chunk_summary pointer, which is nullptr once removed
    chunk_set chunks;     // the keys of `summaries`
} summary_table;

summary_table summary_table_make(heap *heap);
void summary_table_free(summary_table *table); // the summaries are freed with the pool

// Returns nullptr if `chunk` has none.
const chunk_summary *summary_table_find(const summary_table *table, int3 chunk);

// Takes the reference to `summary`, even if it returns false for lack of memory.
[[nodiscard]] bool summary_table_put(summary_table *table, int3 chunk,
                                     const chunk_summary *summary);

// Returns whether `chunk` had one.
bool summary_table_remove(summary_table *table, int3 chunk);

// Sets the element of `ids` for each block in a summary.
void summary_table_mark_blocks(const summary_table *table, bool ids[BLOCK_ID_END]);

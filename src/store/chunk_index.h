// Which chunks a store holds, so that unedited land costs no query and a lost chunk is noticed.
// The index is stored in regions of 32 x 32 columns, each loaded when it is first needed.
#pragma once

#include "grid/chunk_set.h"
#include "store/store.h"

typedef struct chunk_index {
    store *store;
    chunk_set chunks;  // of the loaded regions, and those added since opening
    chunk_set regions; // that are loaded, each at y = 0
    bool is_complete;  // no region needs loading
    uint64_t count;    // of all chunks, loaded or not
} chunk_index;

[[nodiscard]] bool chunk_index_open(chunk_index *index, store *store, karst_error *error);
void chunk_index_close(chunk_index *index);

// Makes `index->chunks` complete within a box of chunks.
[[nodiscard]] bool chunk_index_load(chunk_index *index, karst_box chunks, karst_error *error);
[[nodiscard]] bool chunk_index_load_all(chunk_index *index, karst_error *error);

[[nodiscard]] bool chunk_index_get_column(chunk_index *index, int x, int z, column_mask *layers,
                                          karst_error *error);

// The chunk's region must be loaded, and its column reserved in `index->chunks`.
void chunk_index_add(chunk_index *index, int3 chunk);

// Within a transaction: adds `positions`, a buffer of int3 that it sorts, to the stored index. If
// `replaces` is true, they replace it.
[[nodiscard]] bool chunk_index_write(store *store, buffer *positions, bool replaces,
                                     karst_error *error);

// Appends to `positions` the chunks that the key manifest of a version 1 store lists. A damaged
// part of the manifest fails, unless `skips_damage` is true.
[[nodiscard]] bool chunk_index_read_version_1(store *store, bool skips_damage, buffer *positions,
                                              karst_error *error);

// Appends the chunks of every stored region to `positions`.
[[nodiscard]] bool chunk_index_read_regions(store *store, buffer *positions, karst_error *error);

// A store transaction that writes cells, with the palette and chunk index that they imply. The
// first one on a version 1 store also migrates it, and must include version_1_convert_steps.
#pragma once

#include "grid/delta.h"
#include "store/codec.h"

// Initialise it with transaction_init. It is reused, by one thread at a time.
typedef struct transaction {
    store *store;
    palette *palette; // nullptr if no cells are written
    pool *pool;
    bool is_migrating;
    karst_progress progress; // may cancel the migration; reset when the transaction ends
    buffer written_chunks;   // int3
    buffer encoded;
} transaction;

void transaction_init(transaction *transaction, store *store, palette *palette, pool *pool);
void transaction_free(transaction *transaction);

// Call transaction_end even if this fails.
[[nodiscard]] bool transaction_begin(transaction *transaction, karst_error *error);

// Commits if `commit` is true, and otherwise rolls back. Returns whether it committed.
[[nodiscard]] bool transaction_end(transaction *transaction, bool commit, karst_error *error);

[[nodiscard]] bool transaction_write_chunk(transaction *transaction, int3 position,
                                           const chunk_cells *cells, karst_error *error);
[[nodiscard]] bool transaction_write_patch(transaction *transaction, const char *key,
                                           patch_reader patch, karst_error *error);

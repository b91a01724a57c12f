// Finds which block numbers a store uses, and frees others. Nothing may be unsaved meanwhile.
#pragma once

#include "base/progress.h"
#include "store/transaction.h"

// Both set `used[n]` for each number n that they find, and fail at a damaged value. The second
// covers the undo groups that are open, since the writer thread may yet extend their deltas.
[[nodiscard]] bool numbers_find_in_chunks(store *store, pool *pool, progress_range progress,
                                          bool used[BLOCK_ID_END], karst_error *error);
[[nodiscard]] bool numbers_find_in_groups(store *store, bool used[BLOCK_ID_END],
                                          karst_error *error);

// Frees in the store the numbers of the blocks whose element of `kept`, indexed by id, is false,
// and moves their names into the deltas that use them. If it commits, call palette_free_numbers.
[[nodiscard]] bool numbers_free(transaction *transaction, const bool kept[BLOCK_ID_END],
                                progress_range progress, karst_error *error);

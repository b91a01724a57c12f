// Migration from format version 1. Chunks, the palette and records are the same in version 2; the
// key manifest becomes the chunk index, and the undo history becomes that of author 0.
#pragma once

#include "grid/cells.h"
#include "store/step_list.h"

// Reads the history, with each step marked STEP_V1_PATCH and an unfinished group STEP_V1_GROUP.
[[nodiscard]] bool version_1_read_steps(step_list *list, store *store, karst_error *error);

// The rest are called within the migrating transaction.

// Removes the values that version 2 does not have. Call it last.
[[nodiscard]] bool version_1_remove_values(store *store, karst_error *error);

// Writes the deltas of each step that is so marked, sets its chunk count and clears the mark. A
// damaged step is counted as having one more chunk than was written, so that it stays damaged.
[[nodiscard]] bool version_1_convert_steps(step_list *list, store *store, pool *pool,
                                           karst_progress progress, karst_error *error);

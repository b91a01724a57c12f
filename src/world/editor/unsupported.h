// Extends a change set with the removal of the blocks that it leaves without support.
#pragma once

#include "base/progress.h"
#include "world/editor/change_set.h"

// Appends to `cells`, as row_cells, the blocks that `changed`, the chunk just built, leaves
// unsupported.
[[nodiscard]] bool unsupported_find(change_set *set, const changed_chunk *changed, buffer *cells,
                                    karst_error *error);

// Adds to `set` the removal of `cells` and, transitively, of the blocks they support. Empties
// `cells`.
[[nodiscard]] bool unsupported_remove(change_set *set, buffer *cells, progress_range progress,
                                      karst_error *error);

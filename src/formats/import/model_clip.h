// Resolves a model's palette against a world's block table.
#pragma once

#include "edit/clip.h"
#include "formats/model.h"

// Moves the cells of `model` into the empty `clip`, as blocks or as ground, and sets `clip->model`.
[[nodiscard]] bool model_convert_to_clip(model *model, block_table *blocks, bool as_ground,
                                         karst_clip *clip, progress_range progress,
                                         karst_error *error);

// Sets `info->foreign` to the foreign blocks among `ids`, with one item for all the states of a
// base name. `cell_counts` has an element for each id.
[[nodiscard]] bool list_foreign_blocks(const block_table *blocks, const karst_block *ids,
                                       const uint64_t *cell_counts, size_t id_count,
                                       karst_import_info *info, karst_error *error);

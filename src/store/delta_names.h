// The names section of a stored delta. When block numbers are reclaimed, each delta that uses any
// gets their names, so that it keeps its meaning after the numbers are assigned again.
#pragma once

#include "grid/patch.h"
#include "store/palette.h"

// Removes the names section, if any, from the start of `stored`, and returns its contents.
patch_reader delta_names_split(patch_reader *stored);

// Sets `ids`, a map from uint16_t to karst_block, for each number in `names`. It adds the blocks
// to `blocks`, or maps them all to air if that is nullptr. Malformed names are KARST_ERROR_DATA.
[[nodiscard]] bool delta_names_resolve(patch_reader names, block_table *blocks, hash_table *ids,
                                       karst_error *error);

// Sets `numbers[n]` for each block number n in `stored` that the palette defines, as opposed to
// the names section. If `listed` is not nullptr, it also appends those that were unset, as
// uint16_t.
[[nodiscard]] bool delta_names_find_numbers(patch_reader stored, heap *heap,
                                            bool numbers[BLOCK_ID_END], buffer *listed,
                                            karst_error *error);

// Appends to `output` a copy of `stored` that also has the names of `numbers`, a buffer of
// uint16_t.
void delta_names_add(patch_reader stored, const palette *palette, const buffer *numbers,
                     buffer *output);

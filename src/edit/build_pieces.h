// Finds the block of each piece of a shape, for one entry of its pattern.
#pragma once

#include "edit/build_geometry.h"
#include "grid/block_table.h"

typedef struct piece_blocks {
    karst_block by_piece[PIECE_INTERIOR];
} piece_blocks;

// Sets the pieces that `geometry` uses, and adds their states to `blocks`.
[[nodiscard]] bool pieces_find_blocks(piece_blocks *pieces, block_table *blocks, karst_block block,
                                      const build_geometry *geometry, karst_error *error);

// Returns the piece for the union of `piece`, a slope whose block is `block`, and `old_block`: a
// valley if they cross, and otherwise `piece`.
build_piece pieces_merge_slopes(const block_table *blocks, build_piece piece, karst_block block,
                                karst_block old_block);

// The edit of karst_build: a shape's geometry, filled with a pattern through a mask.
#pragma once

#include "edit/build_pattern.h"
#include "edit/build_pieces.h"
#include "edit/patch_builder.h"

// Reads the old cells. `find_cells` never returns null.
typedef struct chunk_reader {
    const chunk_cells *(*find_cells)(void *context, int3 chunk);
    void *context;
    const bool *has_failed; // optional: once it is true, the cells are wrong and a caller may stop
} chunk_reader;

typedef struct build {
    block_table *blocks;
    build_geometry geometry;
    pattern_sampler sampler;
    piece_blocks pieces[KARST_MAX_PATTERN_ENTRIES];
    bool carves;

    karst_mask_cells mask_cells;
    bool *is_selected; // by old block; null if the mask lists none
    // By entry and then by old block, for an entry that preserves states; otherwise null.
    karst_block *replacements[KARST_MAX_PATTERN_ENTRIES];

    // From a cell to its block, where that does not follow from the geometry: in a foundation, and
    // where connection rules change a state.
    hash_table planned;
} build;

// The blocks of `desc` must be valid. Free `build` even if this fails.
[[nodiscard]] bool build_prepare(build *build, block_table *blocks, heap *heap,
                                 const karst_build_desc *desc, karst_error *error);
void build_free(build *build);

// As karst_get, but without the material.
karst_contents build_read_contents(const build *build, chunk_reader reader, int3 cell);

// Sets `block` to the new block of `cell`, which is `piece`, before connection rules apply. Returns
// false if the mask excludes the cell.
bool build_choose_block(const build *build, chunk_reader reader, int3 cell, build_piece piece,
                        karst_block *block);

// Returns the piece at `cell`, or -1 if it is outside the shape.
int build_find_piece(const build *build, int3 cell);

// Returns a box that contains every cell that may change.
karst_box build_get_edit_box(const build *build);

bool build_touches(const build *build, int3 chunk);
bool build_reads_neighbours(const build *build);
void build_write(const build *build, patch_builder *builder, karst_box part);

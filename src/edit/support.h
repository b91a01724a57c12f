// Support rules. A block with a support face is removed when an edit leaves the cell behind that
// face with neither block nor ground. One placed without support is kept. A replaceable one is also
// removed when its cell becomes solid. The cells of a block that spans several are removed
// together.
#pragma once

#include "edit/patch_builder.h"

// Returns true only if no block in `cells` needs support.
bool support_can_skip_chunk(const block_table *blocks, const chunk_cells *cells);

// The effect of a patch on one row, as cell masks.
typedef struct row_loss {
    uint32_t rewritten, filled;          // the block changes; it changes to one other than air
    uint32_t dug, buried;                // the density becomes positive; negative
    uint32_t lost;                       // provided support before the patch, but not after
    uint32_t unlinked[KARST_FACE_COUNT]; // by face: a block that continued there is removed
} row_loss;

typedef struct support_loss {
    int3 chunk;
    karst_box box;   // bounds the `lost`, `buried` and `unlinked` cells
    uint32_t slices; // mask of the y slices whose `rows` are initialized
    row_loss rows[CHUNK_ROWS];
} support_loss;

// Computes `loss` from `entries` and the unpatched `cells`. Returns false if its box is empty.
bool support_find_loss(support_loss *loss, const block_table *blocks, int3 chunk,
                       const chunk_cells *cells, patch_reader entries);

// Returns the bounds of the cells in `chunk` whose blocks `loss` may leave unsupported.
karst_box support_get_affected_box(const support_loss *loss, int3 chunk);

// Cells of one row.
typedef struct row_cells {
    int3 chunk;
    int row;
    uint32_t cells;
} row_cells;

// Appends to `unsupported`, as row_cells, the cells in `chunk` whose blocks lose their support.
void support_list_unsupported(const support_loss *loss, const block_table *blocks, int3 chunk,
                              const chunk_cells *cells, buffer *unsupported);

// Writes air to `count` rows of `unsupported` cells of the open chunk, except those that `entries`
// set.
void support_remove_blocks(patch_builder *builder, patch_reader entries,
                           const row_cells *unsupported, size_t count);

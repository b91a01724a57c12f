// Writes the text of signs as the block entities of a Minecraft schematic.
#pragma once

#include "grid/block_table.h"
#include "grid/cells.h"

// Initialise both buffers with a heap. Their `failed` flags are checked by sign_list_write.
typedef struct sign_list {
    buffer signs, metadata;
} sign_list;

// Adds the signs that have metadata in `part` of one chunk. `origin` is the export's low corner.
void sign_list_add_chunk(sign_list *list, const block_table *blocks, const chunk_cells *cells,
                         karst_box part, int3 origin);

typedef enum sign_layout { SIGNS_SPONGE, SIGNS_LITEMATICA } sign_layout;

// Appends the tag of the block entities to `output`. Fails if a line is too long for NBT.
[[nodiscard]] bool sign_list_write(sign_list *list, sign_layout layout, buffer *output,
                                   karst_error *error);

void sign_list_free(sign_list *list);

// The metadata of a clip's cells, in the coordinates of the clip's channels.
#pragma once

#include "edit/transform.h"
#include "grid/metadata_list.h"
#include "grid/sparse.h"

typedef struct clip_metadata {
    hash_table cells;  // from an int3 to the range of its value in `values`
    hash_table bricks; // the origin of each brick that has such a cell
    buffer values;
} clip_metadata;

clip_metadata clip_metadata_make(heap *heap);
void clip_metadata_free(clip_metadata *metadata);

// Validates and copies `value`, which replaces that of `cell`. A paste ignores it if the cell is
// air.
[[nodiscard]] bool clip_metadata_set(clip_metadata *metadata, int3 cell, karst_bytes value,
                                     karst_error *error);

// The result may be empty, and is valid until the next clip_metadata_set.
karst_bytes clip_metadata_get(const clip_metadata *metadata, int3 cell);

// Copies the items of `table`, one chunk's, that are within `part` of that chunk, and in `mask`
// unless it is null.
[[nodiscard]] bool clip_metadata_read(clip_metadata *metadata, const metadata_table *table,
                                      karst_box part, const uint32_t *mask, karst_error *error);

// Copies every value of `from` to its transformed cell in `to`.
[[nodiscard]] bool clip_metadata_transform(const clip_metadata *from, grid_transform transform,
                                           clip_metadata *to, karst_error *error);

// Appends to `list` the metadata list of `part` of one chunk. Adding `shift` to a cell of `part`
// gives its coordinates in the clip.
void clip_metadata_list(const clip_metadata *metadata, karst_box part, int3 shift, buffer *list);

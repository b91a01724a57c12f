// A transfer: one edit that may empty the cells that a clip came from, carve, lay a foundation, and
// paste the clip at several positions. The steps may overlap, so each chunk is composed in scratch
// memory first. Only the net change reaches the patch, and therefore the inventory.
#pragma once

#include "edit/clip_view.h"
#include "edit/foundation.h"

typedef struct transfer_scratch {
    clip_rows rows[CHUNK_ROWS];
    density_grid grid;
    cell_bitmap replaced;               // the cells that lose their old metadata
    uint16_t copy_numbers[CHUNK_CELLS]; // of those cells: the copy that wrote it, from 1; or 0
} transfer_scratch;

typedef struct transfer {
    const karst_clip *clip;
    bool empties_source;     // the clip's box is in world coordinates
    karst_box source_ground; // from which it removes the ground, if the clip has that layer

    int3 position, step; // copy n has its low corner at position + n * step
    int copy_count;
    bool merge;
    const clip_structure *carved; // optional
    const foundation *foundation; // optional
    unsigned omitted_channels;    // at least those of the clip

    transfer_scratch *scratch;
} transfer;

// Whether `transfer` merges one clip, which may be mostly air, and have ground beyond its box.
static inline bool transfer_is_sparse(const transfer *transfer) {
    return transfer->merge && transfer->copy_count == 1 && !transfer->empties_source;
}

// Returns the cells of the copy at `index`.
karst_box transfer_get_copy_box(const transfer *transfer, int index);

// The edit must read neighbours.
void transfer_write(const transfer *transfer, patch_builder *builder, karst_box part);

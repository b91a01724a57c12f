// Reads a clip in world coordinates, one chunk at a time, with its low corner at a given cell.
#pragma once

#include "edit/clip.h"

static inline karst_box box_translate(karst_box box, int3 offset) {
    return (karst_box){int3_add(box.low, offset), int3_add(box.high, offset)};
}

typedef struct clip_view {
    const karst_clip *clip;
    int3 shift;        // from the world's coordinates to the clip's
    karst_box part;    // of one chunk; the view has air outside it
    unsigned channels; // a bit for each that may differ from air
    bool uniform;      // every cell of the chunk is the same
    bool has_voids;
    sparse_view voids;
    union {
        sparse_view windows[SAVED_CHANNEL_COUNT];
        heightmap_view heightmap;
    };
} clip_view;

typedef row_values clip_rows[SAVED_CHANNEL_COUNT];

void clip_view_open(clip_view *view, const karst_clip *clip, int3 position, karst_box part);
void clip_view_read_row(const clip_view *view, int y, int z,
                        clip_rows rows); // in world coordinates

// Returns the mask of the cells of a row that a paste leaves unchanged.
uint32_t clip_view_find_voids(const clip_view *view, int y, int z);

// Adds to `list` each chunk in which `clip`, placed at `position`, has a cell other than air.
[[nodiscard]] bool clip_list_chunks(const karst_clip *clip, int3 position, hash_table *list,
                                    karst_error *error);

// Restricts each mask in `cells` to the cells that the clip contributes. Its water replaces blocks,
// and its cubes and ground replace water.
void clip_merge_row(const block_table *table, const row_values old_density,
                    const row_values old_water, clip_rows rows,
                    uint32_t cells[SAVED_CHANNEL_COUNT]);

void clip_write(const karst_paste_desc *paste, patch_builder *builder, karst_box part);

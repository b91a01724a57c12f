// A clip: cells outside any world, copied from one or imported from a file.
#pragma once

#include "edit/clip_metadata.h"
#include "edit/heightmap.h"
#include "edit/patch_builder.h"
#include "grid/sparse.h"

struct karst_clip {
    id_holder holder;
    const block_table *blocks; // of the world that owns it
    karst_box box;             // in channel coordinates; smoothed ground extends slightly beyond it

    // Either the channels or the heightmap hold the cells. A channel stores value XOR air value.
    sparse channels[SAVED_CHANNEL_COUNT];
    heightmap heightmap;
    clip_metadata metadata;
    sparse voids;              // 1 in each cell that no paste changes; the channels have air there
    unsigned omitted_channels; // a bit for each channel that holds only air, and no paste changes

    // Set only for an imported clip.
    char *path;
    karst_import_info model;
    buffer notes; // the zero-terminated lines of karst_clip_get_note

    bool is_model;
    int retained_count; // references besides the creator's
};

enum {
    BLOCK_LAYER_CHANNELS = 1 << CHANNEL_BLOCK | 1 << CHANNEL_WATER,
    GROUND_LAYER_CHANNELS = 1 << CHANNEL_DENSITY | 1 << CHANNEL_MATERIAL,
};

static inline uint16_t get_air_value(channel_id id) {
    return id == CHANNEL_DENSITY ? DENSITY_AIR : 0;
}

// Creates a clip that covers `box` and holds only air.
[[nodiscard]] bool clip_create(karst_clip **clip, block_table *blocks, karst_box box,
                               karst_error *error);

[[nodiscard]] bool clip_check(const karst_clip *clip, const block_table *blocks,
                              karst_error *error);

// Copies `part` of `cells`, one chunk, into `clip` at the same coordinates.
[[nodiscard]] bool clip_read(karst_clip *clip, const chunk_cells *cells, karst_box part,
                             karst_error *error);

// As clip_read, but copies only the blocks in the mask `blocks`, and the water in the mask `water`.
[[nodiscard]] bool clip_read_masked(karst_clip *clip, const chunk_cells *cells, karst_box part,
                                    const cell_bitmap blocks, const cell_bitmap water,
                                    karst_error *error);

// Creates a copy of `clip` with `transform` applied to its cells and block states.
[[nodiscard]] bool clip_transform(const karst_clip *clip, block_table *blocks,
                                  grid_transform transform, karst_progress progress,
                                  karst_clip **transformed, karst_error *error);

// Copies a region of a world into a clip, whose box is then in world coordinates.
#pragma once

#include "edit/clip.h"
#include "world/cache/chunk_cache.h"

typedef struct region_copier {
    chunk_cache *cache;
    karst_region region; // valid; with a selection, `box` bounds it
    // The clip also gets the outside cells of each block that spans the border of the box. It grows
    // to contain them, and the other added cells are voids. This is implied for a structure.
    bool completes_blocks;
    progress_range progress;
} region_copier;

// Replaces KARST_REGION_AUTO with the layer that it stands for.
[[nodiscard]] bool region_resolve_layer(region_copier *copier, karst_error *error);

[[nodiscard]] bool region_copy(region_copier copier, karst_clip **clip, karst_error *error);

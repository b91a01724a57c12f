// The level-of-detail (LOD) meshes in GPU memory.
#pragma once

#include "render/gl/arena.h"
#include "render/mesh/lod_clusters.h"
#include "render/terrain/slot_table.h"
#include "render/terrain/visibility.h"

#include <cglm/types.h>

typedef struct lod_tile {
    karst_cell origin;
    int cell_size;
    lod_bounds bounds;
    uint32_t slot;
    bool evicted; // has no slot, and is kept only until it has faded out
    bool shown;
    uint8_t seams;    // as in karst_shown
    float fade_alpha; // 1 while shown, then falls to 0 during the fade-out
    visibility visibility;
    lod_clusters *clusters;            // nullptr if the tile is not split into clusters
    lod_cluster_set occluded_clusters; // a prediction, like `visibility`
    uint16_t block;
    karst_range elements;                    // vertices, followed by indices
    karst_range parts[KARST_FAR_PART_COUNT]; // index ranges, relative to the block's start
} lod_tile;

// LOD meshes use most of the GPU memory. Growing a single arena would briefly double that and stall
// a frame, so they are stored in many fixed-size blocks.
typedef struct lod_buffer_block {
    arena arena;
    size_t index_size;
} lod_buffer_block;

// Zero-initialize it.
typedef struct lod_terrain {
    ARRAY(lod_buffer_block) blocks;
    ARRAY(lod_tile) tiles;
    size_t active_count; // only this many leading tiles are shown or fading
    slot_table tile_in_slot;
} lod_terrain;

// Converts `bounds` to a camera-relative `box`, given the tile's camera-relative `origin`.
static inline void lod_tile_get_box(const lod_tile *tile, const lod_bounds *bounds,
                                    const vec3 origin, vec3 box[2]) {
    const float step = (float)tile->cell_size / KARST_FAR_UNIT;
    for (int axis = 0; axis < 3; axis++) {
        box[0][axis] = origin[axis] + (float)bounds->low[axis] * step;
        box[1][axis] = origin[axis] + (float)bounds->high[axis] * step;
    }
}

void lod_terrain_close(lod_terrain *terrain);
void lod_terrain_clear(lod_terrain *terrain);

bool lod_terrain_apply_event(lod_terrain *terrain, const karst_mesh_event *event,
                             karst_error *error);

void lod_terrain_set_draw_list(lod_terrain *terrain, const karst_shown *shown, size_t count);

// Advances the fade-out of tiles that are no longer shown. If `seconds` is 0, it completes at once.
void lod_terrain_advance_fades(lod_terrain *terrain, double seconds);

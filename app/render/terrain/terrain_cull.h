// Frustum culling: lists the terrain parts in the field of view.
#pragma once

#include "render/terrain/terrain.h"
#include "render/view/frame.h"

// A unit of culling: one cluster of a chunk, a chunk's translucent faces, or a LOD tile.
typedef struct terrain_part {
    vec3 box[2]; // camera-relative
    terrain_chunk *chunk;
    lod_tile *tile;
    const lod_clusters *clusters; // cached from `tile`, for prefetching
    visibility *visibility;       // nullptr for translucent faces
    uint16_t block;               // index of the tile's lod_buffer_block
    lod_cluster_set skipped;      // the tile's clusters that are not drawn
    uint8_t cluster;
    uint8_t faces;      // one bit per karst_face that can be front-facing
    uint8_t partitions; // one bit per depth partition that `box` overlaps
    uint8_t variant;    // shader variant flags
    bool decimated;     // use the decimated ground indices
} terrain_part;

typedef ARRAY(terrain_part) part_list;

// Each list is sorted front to back.
typedef struct terrain_view {
    part_list visible;  // opaque, and visible when last tested
    part_list occluded; // opaque, and occluded when last tested
    part_list translucent;
    size_t meshes; // chunks and LOD tiles

    part_list unsorted;           // scratch
    ARRAY(uint64_t) sort_keys[2]; // scratch
} terrain_view;

// `variant` and `low_quality` apply to the whole frame. With WITH_DEPTH_ONLY, `frame` is the
// light's view and every opaque part counts as visible. Returns false if out of memory.
bool terrain_cull(terrain *terrain, frame_uniforms *frame, unsigned variant, bool low_quality,
                  terrain_view *view);

void terrain_view_free(terrain_view *view);

// Occlusion culling against a downsampled copy of the depth buffer. Reading depth back would stall
// a GPU, but is almost free for a software renderer.
#pragma once

#include "render/terrain/terrain_cull.h"

typedef struct occlusion_map {
    int columns, rows;
    vec2 tiles_across;       // the window's size, in tiles
    ARRAY(float) max_depths; // maximum depth of each tile
    ARRAY(float) coarse;     // the same for COARSE_ROWS rows at a time
    ARRAY(uint32_t) band;    // scratch: the pixels of several tile rows
} occlusion_map;

// Call before drawing `view->visible`: skips the LOD clusters that were occluded when last tested.
void occlusion_defer_clusters(terrain_view *view);

// Call after drawing `view->visible`: removes occluded parts from the other lists, and adds newly
// visible clusters to `view->occluded`. Returns false if out of memory.
bool occlusion_cull(occlusion_map *map, frame_uniforms *frame, terrain_view *view);

// Call after occlusion_cull. Returns the fraction of the window's height, from the bottom, in which
// terrain covers every pixel.
float occlusion_get_covered_fraction(const occlusion_map *map);

void occlusion_free(occlusion_map *map);

// Occlusion culling on a GPU, without stalling. Queries test the screen bounds of previously
// occluded parts against the depth buffer, and conditional rendering skips those that fail. The
// results are read some frames later, and only update the visibility prediction.
#pragma once

#include "render/markers.h"
#include "render/terrain/terrain_draw.h"

enum { QUERY_RING = 4096 };

typedef struct occlusion_queries {
    GLuint ring[QUERY_RING]; // indexed by query id modulo QUERY_RING
    bool passed[QUERY_RING];
    uint32_t issued, completed; // the last query id in each state
    GLuint translucent;         // one query for all translucent parts of this frame, or 0
} occlusion_queries;

// Call after drawing `view->visible`: draws the parts of `view->occluded` that pass the depth test.
// Returns false if out of memory.
bool queries_draw_occluded(occlusion_queries *queries, terrain_batcher *batcher, markers *markers,
                           frame_uniforms *frame, terrain_view *view);

void queries_free(occlusion_queries *queries);

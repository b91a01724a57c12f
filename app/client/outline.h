// The outline of the targeted block: the edges of the union of its selection boxes, in all of its
// cells.
#pragma once

#include "karst.h"

enum { MAX_OUTLINE_EDGES = 256 };

typedef struct outline {
    karst_bounds edges[MAX_OUTLINE_EDGES]; // axis-aligned segments
    size_t edge_count;
    karst_bounds hit_box; // the selection box that the ray hit
} outline;

// `hit` must be of a block. A block with many boxes is outlined by its bounds.
void outline_build(outline *outline, karst_world *world, const karst_hit *hit);

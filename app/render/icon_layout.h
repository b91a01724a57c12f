// Frames the whole model of a block, with all of its cells, for an icon.
#pragma once

#include "karst.h"

#include <cglm/cglm.h>

static const float ICON_TILT = GLM_PIf / 6;

typedef struct icon_layout {
    int part_count;
    karst_block parts[KARST_MAX_BLOCK_CELLS];
    vec3 offsets[KARST_MAX_BLOCK_CELLS]; // of each part's cell centre from the model's centre
    float turn;                          // radians about the vertical
    float extent;                        // the side of the icon's square, in cells
} icon_layout;

// `part_count` is 0 if `block` has no visible face. Invalidates the result of karst_block_mesh.
icon_layout icon_layout_compute(karst_world *world, karst_block block);

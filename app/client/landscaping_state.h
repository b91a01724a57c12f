// The state of the path, stamp and vegetation tools.
#pragma once

#include "client/action.h"
#include "sim/landscaping_payloads.h"

typedef struct path_tool {
    path_payload route; // the options, and the points marked so far
    bool uses_blocks;   // a bridge is built of `route.block_name`
    double elevation;   // of the next point above the target
} path_tool;

// The choice after the shapes of karst_stamp_shape.
enum { STAMP_FROM_FILE = KARST_STAMP_DUNES + 1 };

typedef struct stamp_tool {
    int source;           // a karst_stamp_shape, or STAMP_FROM_FILE
    double height_scale;  // multiplies the default height
    int rotation_step;    // in eighths of a turn
    stamp_payload stamp;  // the other options
    karst_height_map map; // of `stamp.file`, reduced for the preview
} stamp_tool;

typedef struct plant_tool {
    planting_payload planting; // the options, and the last operation
    bool is_active;            // a stroke is open
    action button;
} plant_tool;

// The payload of COMMAND_BUILD. It names blocks by their slots in the author's inventory.
#pragma once

#include "karst.h"

enum { MAX_BLEND_BLOCKS = 8, MAX_BLEND_WEIGHT = 25, MAX_SYMMETRY_DISTANCE = 128 };

typedef enum mask_kind {
    MASK_ALL = KARST_MASK_ALL,
    MASK_AIR = KARST_MASK_AIR,
    MASK_BLOCKS = KARST_MASK_BLOCKS,
    MASK_SURFACE = KARST_MASK_SURFACE,
    MASK_ONLY_LISTED = KARST_MASK_SURFACE + 1,
    MASK_EXCEPT_LISTED = KARST_MASK_SURFACE + 2,
} mask_kind;

typedef struct slot_list {
    uint16_t count;
    uint16_t slots[MAX_BLEND_BLOCKS];
} slot_list;

// A pattern and a mask.
typedef struct blend {
    slot_list pattern; // if it is empty, the selected item is used
    uint8_t weights[MAX_BLEND_BLOCKS];
    uint16_t seed;
    karst_axis gradient;
    mask_kind mask;
    slot_list listed;
} blend;

// The fields are as in karst_build_desc.
typedef struct build_request {
    karst_build_shape shape;
    karst_cell from, to;
    uint8_t thickness, overhang, pitch, style, axis;
    bool hollow, has_floor, has_foundation, has_open_gables, carve;
    bool erases; // removes blocks, instead of placing the pattern
    // If set, the mask is the type of the block in `sample`, as for COMMAND_REPLACE.
    bool replaces_sample;
    karst_cell sample;
    blend blend;
} build_request;

// The payloads of the landscaping commands. karst/landscaping.h describes their fields.
#pragma once

#include "sim/block_names.h"

enum { COMMAND_MAX_PATH_POINTS = 64, COMMAND_MAX_STAMP_SIZE = 512, STAMP_FILE_SIZE = 2048 };

typedef struct path_payload {
    karst_path_kind kind;
    int32_t point_count;
    karst_point points[COMMAND_MAX_PATH_POINTS];
    double width;
    karst_material material;
    char block_name[BLOCK_NAME_SIZE]; // empty for a bridge of ground
    bool has_railings, has_piers;
} path_payload;

typedef struct stamp_payload {
    karst_stamp_shape shape;
    char file[STAMP_FILE_SIZE]; // a PNG on the host's file system; if empty, `shape` is used
    karst_point at;
    double size, height, rotation;
    bool subtract;
    uint16_t seed;
    bool has_material;
    karst_material material;
} stamp_payload;

typedef struct planting_payload {
    karst_point at;
    double radius;
    bool removes; // it removes vegetation, and ignores the fields below
    int32_t species;
    double density, spacing;
    uint16_t seed;
    bool any_surface;
} planting_payload;

// Decodes the faces of a packed mesh to floats, for exporters and hosts.
#pragma once

#include "grid/block_model.h"
#include "grid/content.h"

#include <math.h>

typedef struct unpacked_corner {
    float position[3]; // from the chunk's low corner
    float uv[2];       // in tiles from the top left; past 1 the tile repeats
    karst_light light;
    uint8_t occlusion;
} unpacked_corner;

typedef struct unpacked_face {
    unpacked_corner corners[4]; // anticlockwise from outside
    float normal[3];
    uint16_t tile;
    karst_colour tint;
} unpacked_face;

// `info` describes the face's block.
unpacked_face unpack_quad(karst_quad quad, const karst_quad_light *light,
                          const karst_block_info *info);

// Unpacks the face that starts at vertex `first` of `mesh`.
unpacked_face unpack_model(const karst_mesh *mesh, uint32_t first, const karst_block_info *info);

// Unpacks face `index` of `instance`, whose block has `model`.
unpacked_face unpack_instance(const karst_model_instance *instance, uint32_t index,
                              const block_model *model, const karst_block_info *info);

static inline void unpack_ground_position(const karst_ground_vertex *vertex, float position[3]) {
    position[0] = (float)vertex->x / KARST_GROUND_UNIT;
    position[1] = (float)vertex->y / KARST_GROUND_UNIT;
    position[2] = (float)vertex->z / KARST_GROUND_UNIT;
}

// Normalizes `packed`. A zero vector yields +y.
static inline void unpack_normal(const int8_t packed[3], float normal[3]) {
    const int square = packed[0] * packed[0] + packed[1] * packed[1] + packed[2] * packed[2];
    const float length = sqrtf((float)square);
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = square ? (float)packed[axis] / length : (float)(axis == 1);
}

// The single tile that textures one ground triangle.
typedef struct ground_appearance {
    karst_material material; // the majority material of its vertices
    karst_face face;         // the dominant direction of its normal; the projection axis
    uint16_t tile;           // the material id if the content does not define that material
    karst_colour tint;
    float repeats; // tile repetitions per cell
} ground_appearance;

ground_appearance unpack_ground_appearance(const content *content,
                                           const karst_ground_vertex *const corners[3]);
void unpack_ground_uv(const ground_appearance *appearance, const float position[3], float uv[2]);

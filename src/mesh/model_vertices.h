// Converts a model's precomputed faces to the vertices and styles of a mesh.
#pragma once

#include "mesh/shading.h"

// Returns a corner's shading in the lanes that interpolate_vertices needs.
SIMD_INLINE u16x8 spread_corner(const face_shading *shading, int corner) {
    const karst_light light = shading->light.corners[corner];
    const uint16_t occlusion = shading->occlusion >> 2 * corner & 3;
    return (u16x8){0, 0, light.sky, light.green, 0, occlusion, light.red, light.blue};
}

// Translates `vertices` by `corner_position`, and shades them.
// As 16-bit lanes, a vertex is x, y, z, uv, block, face and occlusion, sky and red, green and blue.
SIMD_INLINE void interpolate_vertices(karst_model_vertex *output, const model_vertex *vertices,
                                      int count, int3 corner_position, karst_block block,
                                      const face_shading *shading) {
    const u16x8 offset = {(uint16_t)corner_position.x, (uint16_t)corner_position.y,
                          (uint16_t)corner_position.z, 0, block};
    const u16x8 corner = spread_corner(shading, 0), base = corner * 256 + 128;
    const u16x8 by_u = spread_corner(shading, 1) - corner,
                by_v = spread_corner(shading, 2) - corner;
    const u16x8 by_uv = spread_corner(shading, 3) - corner - by_u - by_v;
    const u16x8 geometry = {0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0, 0xFF, 0, 0};
    const u16x8 high_bytes = {0, 0, 0, 0, 0, 0xFF00, 0xFF00, 0xFF00};
#pragma GCC unroll 4
    for (int index = 0; index < count; index++) {
        const u16x8 vertex = SIMD_LOAD(u16x8, &vertices[index]);
        const u16x8 u = __builtin_shufflevector(vertex, vertex, 6, 6, 6, 6, 6, 6, 6, 6);
        const u16x8 v = __builtin_shufflevector(vertex, vertex, 7, 7, 7, 7, 7, 7, 7, 7);
        const u16x8 values = base + by_u * 16 * u + (by_v * 16 + by_uv * u) * v;
        const u32x4 low_bytes =
            __builtin_shufflevector((u32x4)(values >> 8), (u32x4){0}, 4, 4, 4, 1);
        SIMD_STORE(u16x8, &output[index],
                   ((vertex & geometry) + offset) | (values & high_bytes) | (u16x8)low_bytes);
    }
}

static inline karst_model_style make_model_style(const karst_block_info *info,
                                                 const model_quad *quad) {
    return (karst_model_style){.tile = quad->tile == MODEL_BLOCK_TILE ? info->tiles[quad->face]
                                                                      : quad->tile,
                               .tint = quad->coloured ? quad->colour : info->tint,
                               .is_set = true};
}

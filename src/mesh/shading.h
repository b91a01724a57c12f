// Ambient occlusion and smooth light at the corners of a face, from the 3×3 cells in front of it.
#pragma once

#include "base/simd.h"
#include "mesh/input.h"
#include "rules/light.h"

// Returns the 3×3 bits of `mask` around cell `x` of `row`, in the plane perpendicular to `axis`.
SIMD_INLINE unsigned load_ao_mask(const padded_mask *mask, int row, int x, int axis) {
    unsigned ao_mask = 0;
#pragma GCC unroll 3
    for (int v = 0; v < 3; v++) {
        const uint64_t *line = &mask->rows[row + (v - 1) * (axis == 1 ? 1 : SLICE_STRIDE)];
        uint64_t cells =
            axis == 0 ? movemask_u64(SIMD_LOAD(u64x4, line - 1) << (62 - x)) : *line >> x;
        ao_mask |= (unsigned)(cells & 7) << 3 * v;
    }
    return ao_mask;
}

// Adds to the AO mask `blockers` the cells that barriers cut off from its centre.
SIMD_INLINE unsigned add_barrier_blockers(const mesher_input *input, int row, int x, int axis,
                                          unsigned blockers) {
    enum { U_SIDES = 0050, V_SIDES = 0202, DIAGONALS = 0505 }; // one octal digit per row
    unsigned u = load_ao_mask(&input->barriers[get_width_axis(axis)], row, x, axis);
    unsigned v = load_ao_mask(&input->barriers[get_height_axis(axis)], row, x, axis);
    u = (u & 0111) | (u << 1 & 0444); // the cells that cannot be entered from the middle column
    v = (v & 0007) | (v << 3 & 0700); // likewise from the middle row
    const unsigned u_sides = (u | blockers) & U_SIDES, v_sides = (v | blockers) & V_SIDES;
    return blockers | u_sides | v_sides |
           ((v | u_sides << 3 | u_sides >> 3) & (u | v_sides << 1 | v_sides >> 1) & DIAGONALS);
}

// Converts `light` to the four bytes of a mesh's karst_light.
static inline uint32_t expand_light(packed_light light) {
    return SPREAD_LIGHT((uint32_t)light) * 16;
}

// Returns, per corner, the mean light of `front` (a light_index) and its contributing neighbours.
// `blocker_mask` is the AO mask of the cells that block light.
SIMD_INLINE karst_quad_light compute_smooth_light(const mesher_input *input, int front, int axis,
                                                  unsigned blocker_mask) {
    const int u = axis == 0 ? LIGHT_ROW : 1, v = axis == 1 ? LIGHT_ROW : LIGHT_ROW * LIGHT_SIDE;
    const packed_light *middle = light_get_cells(input->light) + front;
    const light_weights *table = &input->light_weights[blocker_mask];

    // The four sides, and then the four diagonals in the order of their corners.
    u16x8 cells = {middle[-u],     middle[u],     middle[-v],    middle[v],
                   middle[-u - v], middle[u - v], middle[v - u], middle[u + v]};
    u32x8 neighbours = widen_u16(cells & SIMD_LOAD(u16x8, table->contributes));
    neighbours = SPREAD_LIGHT(neighbours);
    u32x4 sum = __builtin_shufflevector(neighbours, neighbours, 0, 1, 0, 1) +
                __builtin_shufflevector(neighbours, neighbours, 2, 2, 3, 3) +
                __builtin_shufflevector(neighbours, neighbours, 4, 5, 6, 7) +
                expand_light(*middle) / 16;

    // Rounding up compensates for the truncated weight 256 / 3, so that equal inputs are preserved.
    u16x8 weights = SIMD_LOAD(u16x8, table->weights);
    u16x8 even_bytes = (((u16x8)sum & 0xFF) * weights + 15) >> 4;
    u16x8 odd_bytes = (((u16x8)sum >> 8) * weights + 15) >> 4;
    karst_quad_light corners;
    SIMD_STORE(u16x8, &corners, even_bytes | odd_bytes << 8);
    return corners;
}

SIMD_INLINE karst_quad_light make_flat_light(packed_light light) {
    karst_quad_light corners;
    SIMD_STORE(u32x4, &corners, (u32x4){0} + expand_light(light));
    return corners;
}

typedef struct face_shading {
    karst_quad_light light;
    unsigned occlusion; // as in karst_quad
} face_shading;

// Returns the shading of a cube's face that is perpendicular to `axis` and borders `front`.
SIMD_INLINE face_shading compute_face_shading(const mesher_input *input, int3 front, int axis) {
    const int row = get_padded_row(front.y, front.z);
    const unsigned solid = load_ao_mask(&input->solid, row, front.x, axis);
    if (input->light->uniform)
        return (face_shading){make_flat_light(light_get_cell(input->light, front)),
                              input->occlusions[solid]};
    unsigned blockers = input->blocks_light == &input->solid
                            ? solid
                            : load_ao_mask(input->blocks_light, row, front.x, axis);
    if (input->has_barriers)
        blockers = add_barrier_blockers(input, row, front.x, axis, blockers);
    return (face_shading){compute_smooth_light(input, light_get_index(front), axis, blockers),
                          input->occlusions[solid]};
}

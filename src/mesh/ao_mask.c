#include "mesh/ao_mask.h"

// The three cells adjacent to a corner, excluding the centre cell.
typedef struct corner_cells {
    bool across, along, diagonal;
} corner_cells;

static corner_cells get_corner_cells(unsigned ao_mask, int corner) {
    int u = 2 * (corner & 1), v = corner & 2;
    return (corner_cells){ao_mask >> (3 + u) & 1, ao_mask >> (3 * v + 1) & 1,
                          ao_mask >> (3 * v + u) & 1};
}

// The diagonal counts as an occluder if both sides are occluders.
static int count_occluders(corner_cells cells) {
    return cells.across + cells.along + (cells.diagonal || (cells.across && cells.along));
}

light_weights compute_light_weights(unsigned blocker_mask) {
    light_weights result;
    for (int corner = 0; corner < 4; corner++) {
        corner_cells cells = get_corner_cells(blocker_mask, corner);
        int occluder_count = count_occluders(cells);
        result.contributes[corner % 2] = cells.across ? 0 : UINT16_MAX;
        result.contributes[2 + corner / 2] = cells.along ? 0 : UINT16_MAX;
        result.contributes[4 + corner] =
            occluder_count > cells.across + cells.along ? 0 : UINT16_MAX;
        result.weights[2 * corner] = result.weights[2 * corner + 1] =
            (uint16_t)(256 / (4 - occluder_count));
    }
    return result;
}

uint8_t compute_occlusion(unsigned solid) {
    int corners = 0;
    for (int corner = 0; corner < 4; corner++)
        corners |= count_occluders(get_corner_cells(solid, corner)) << 2 * corner;
    return (uint8_t)corners;
}

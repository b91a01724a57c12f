#include "render/mesh/lod_compression.h"

#include <string.h>

enum { CORNERS = 4 };

static const uint32_t UNASSIGNED = UINT32_MAX;

static bool is_derived_corner(const karst_far_vertex *corner, karst_far_vertex own,
                              const karst_far_vertex *partner) {
    if (own.x == partner->x)
        own.z = partner->z;
    own.x = partner->x;
    return memcmp(corner, &own, sizeof own) == 0;
}

static bool is_rectangle(const karst_far_vertex corners[CORNERS]) {
    return is_derived_corner(&corners[1], corners[0], &corners[2]) &&
           is_derived_corner(&corners[3], corners[2], &corners[0]);
}

// Pairs are written first, so that each starts at an even index.
uint32_t lod_compress_vertices(const karst_mesh *mesh, karst_far_vertex *stored, uint32_t *remap) {
    const karst_far_vertex *vertices = mesh->far_vertices;
    const uint32_t end = mesh->far_vertex_count;
    uint32_t count = 0;
    for (uint32_t at = 0; at < end;) {
        if (end - at < CORNERS || !is_rectangle(&vertices[at])) {
            remap[at++] = UNASSIGNED;
            continue;
        }
        for (uint32_t corner = 0; corner < CORNERS; corner++)
            remap[at + corner] = 2 * count + corner;
        stored[count++] = vertices[at];
        stored[count++] = vertices[at + 2];
        at += CORNERS;
    }
    for (uint32_t at = 0; at < end; at++)
        if (remap[at] == UNASSIGNED) {
            remap[at] = 2 * count;
            stored[count++] = vertices[at];
        }
    return count;
}

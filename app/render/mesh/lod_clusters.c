#include "render/mesh/lod_clusters.h"

#include "render/mesh/word_bounds.h"

enum { MIN_INDICES = 3 * 64, CLUSTER_WIDTH = 16 * KARST_FAR_UNIT / LOD_CLUSTERS_ACROSS };

static lod_bounds to_lod_bounds(const word_bounds *words) {
    lod_bounds bounds;
    memcpy(bounds.low, words->low, sizeof bounds.low);
    memcpy(bounds.high, words->high, sizeof bounds.high);
    return bounds;
}

lod_bounds lod_compute_bounds(const karst_mesh *mesh) {
    word_bounds bounds = word_bounds_make_empty();
    for (uint32_t index = 0; index < mesh->far_vertex_count; index++)
        word_bounds_include(&bounds, &mesh->far_vertices[index], 0);
    return to_lod_bounds(&bounds);
}

bool lod_should_cluster(const karst_mesh *mesh) {
    uint32_t indices = mesh->far_ranges[CLUSTERED_PARTS].first;
    return indices >= MIN_INDICES && indices <= UINT16_MAX;
}

static int get_grid_coordinate(const word_bounds *bounds, int axis) {
    int coordinate = (bounds->low[axis] + bounds->high[axis]) / 2 / CLUSTER_WIDTH;
    return coordinate < 0                     ? 0
           : coordinate < LOD_CLUSTERS_ACROSS ? coordinate
                                              : LOD_CLUSTERS_ACROSS - 1;
}

// Uses the centre of the bounds, which is the same for both triangles of a rectangle.
static int get_triangle_cluster(const karst_mesh *mesh, const uint32_t *triangle) {
    word_bounds bounds = word_bounds_make_empty();
    for (int corner = 0; corner < 3; corner++)
        word_bounds_include(&bounds, &mesh->far_vertices[triangle[corner]], 0);
    return get_grid_coordinate(&bounds, 2) * LOD_CLUSTERS_ACROSS + get_grid_coordinate(&bounds, 0);
}

static void sort_part(const karst_mesh *mesh, const uint32_t *remap, karst_range part,
                      uint16_t starts[LOD_CLUSTERS + 1], word_bounds bounds[LOD_CLUSTERS],
                      uint16_t *sorted) {
    const uint32_t *first = mesh->far_indices + part.first, *end = first + part.count;
    for (const uint32_t *triangle = first; triangle < end; triangle += 3)
        starts[get_triangle_cluster(mesh, triangle) + 1] += 3;
    uint16_t next[LOD_CLUSTERS];
    for (int cluster = 0; cluster < LOD_CLUSTERS; cluster++) {
        next[cluster] = starts[cluster];
        starts[cluster + 1] += starts[cluster];
    }
    for (const uint32_t *triangle = first; triangle < end; triangle += 3) {
        int cluster = get_triangle_cluster(mesh, triangle);
        for (int corner = 0; corner < 3; corner++) {
            sorted[part.first + next[cluster]++] = (uint16_t)remap[triangle[corner]];
            word_bounds_include(&bounds[cluster], &mesh->far_vertices[triangle[corner]], 0);
        }
    }
}

void lod_clusters_sort(const karst_mesh *mesh, const uint32_t *remap, lod_clusters *clusters,
                       uint16_t *indices) {
    word_bounds bounds[LOD_CLUSTERS];
    for (int cluster = 0; cluster < LOD_CLUSTERS; cluster++)
        bounds[cluster] = word_bounds_make_empty();
    for (int part = 0; part < CLUSTERED_PARTS; part++)
        sort_part(mesh, remap, mesh->far_ranges[part], clusters->starts[part], bounds, indices);
    for (int cluster = 0; cluster < LOD_CLUSTERS; cluster++) {
        clusters->bounds[cluster] = to_lod_bounds(&bounds[cluster]);
        if (bounds[cluster].low[0] <= bounds[cluster].high[0])
            clusters->filled |= (lod_cluster_set)(1 << cluster);
    }
}

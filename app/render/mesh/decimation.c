#include "render/mesh/decimation.h"

enum {
    CUBE = 3 * KARST_GROUND_UNIT,
    CUBES = (KARST_CHUNK_SIZE + 1) * KARST_GROUND_UNIT / CUBE + 1, // per axis
    MAX_REPRESENTATIVES = 4,                                       // per grid cell

    LOW_SIDE = KARST_GROUND_UNIT / 2,
    HIGH_SIDE = LOW_SIDE + KARST_CHUNK_SIZE * KARST_GROUND_UNIT,

    // Maximum differences between vertices that are merged.
    NORMAL_UNIT = 127,
    MAX_NORMAL_DIFFERENCE = 44,                               // between normals; 20°
    MAX_PLANE_DISTANCE = KARST_GROUND_UNIT / 6 * NORMAL_UNIT, // from the tangent plane
    MAX_LIGHT_DIFFERENCE = 20,
};

static const uint32_t UNDECIDED = UINT32_MAX;

typedef struct cube {
    uint32_t count, representatives[MAX_REPRESENTATIVES];
} cube;

static bool is_on_boundary(const karst_ground_vertex *vertex) {
    return (vertex->x == LOW_SIDE) | (vertex->x == HIGH_SIDE) | (vertex->y == LOW_SIDE) |
           (vertex->y == HIGH_SIDE) | (vertex->z == LOW_SIDE) | (vertex->z == HIGH_SIDE);
}

static bool can_merge_vertices(const karst_ground_vertex *one, const karst_ground_vertex *other) {
    const int offset[3] = {one->x - other->x, one->y - other->y, one->z - other->z};
    int normal_difference = 0, plane_distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        int change = one->normal[axis] - other->normal[axis];
        normal_difference += change * change;
        plane_distance += offset[axis] * one->normal[axis];
    }
    karst_light a = one->light, b = other->light;
    int light = abs(a.sky - b.sky) + abs(a.red - b.red) + abs(a.green - b.green) +
                abs(a.blue - b.blue) + abs(one->light_weight - other->light_weight);
    return (one->material == other->material) &
           (normal_difference <= MAX_NORMAL_DIFFERENCE * MAX_NORMAL_DIFFERENCE) &
           (abs(plane_distance) <= MAX_PLANE_DISTANCE) & (light <= MAX_LIGHT_DIFFERENCE);
}

static uint32_t find_replacement(const karst_ground_vertex *vertices, uint32_t index, cube *cube) {
    for (uint32_t candidate = 0; candidate < cube->count; candidate++)
        if (can_merge_vertices(&vertices[index], &vertices[cube->representatives[candidate]]))
            return cube->representatives[candidate];
    if (cube->count < MAX_REPRESENTATIVES)
        cube->representatives[cube->count++] = index;
    return index;
}

static void choose_replacements(const karst_mesh *mesh, uint32_t *replacements) {
    const karst_ground_vertex *vertices = mesh->ground_vertices;
    for (uint32_t index = 0; index < mesh->ground_vertex_count; index++)
        replacements[index] = is_on_boundary(&vertices[index]) ? index : UNDECIDED;
    for (uint32_t at = mesh->ground_plain_index_count; at < mesh->ground_index_count; at++)
        replacements[mesh->ground_indices[at]] = mesh->ground_indices[at];

    cube cubes[CUBES][CUBES][CUBES] = {0};
    for (uint32_t index = 0; index < mesh->ground_vertex_count; index++) {
        const karst_ground_vertex *vertex = &vertices[index];
        if (replacements[index] == UNDECIDED)
            replacements[index] = find_replacement(
                vertices, index, &cubes[vertex->y / CUBE][vertex->z / CUBE][vertex->x / CUBE]);
    }
}

// Writes the non-degenerate triangles to `output`, and returns the end of the output.
static uint32_t *remap_triangles(const uint32_t *indices, karst_range triangles,
                                 const uint32_t *replacements, uint32_t *output) {
    const uint32_t *corners = indices + (size_t)triangles.first * 3;
    for (uint32_t count = triangles.count; count > 0; count--, corners += 3) {
        uint32_t a = replacements[corners[0]], b = replacements[corners[1]],
                 c = replacements[corners[2]];
        output[0] = a;
        output[1] = b;
        output[2] = c;
        output += (size_t)3 * ((a != b) & (b != c) & (c != a));
    }
    return output;
}

bool ground_decimate(const karst_mesh *mesh, chunk_clusters *clusters, decimated_ground *result) {
    result->indices.count = 0;
    if (mesh->ground_index_count == 0)
        return true;
    if (!array_reserve(&result->indices, mesh->ground_index_count) ||
        !array_reserve(&result->replacements, mesh->ground_vertex_count))
        return false;
    uint32_t *replacements = result->replacements.items, *start = result->indices.items,
             *end = start;
    choose_replacements(mesh, replacements);
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        const uint32_t *first = end, *indices = mesh->ground_indices;
        end = remap_triangles(indices, clusters->plain_ground[cluster], replacements, end);
        end = remap_triangles(indices, clusters->mixed_ground[cluster], replacements, end);
        clusters->decimated_ground[cluster] =
            (karst_range){(uint32_t)(first - start) / 3, (uint32_t)(end - first) / 3};
        cluster_box_include_ground(&clusters->boxes[cluster], mesh, first, (size_t)(end - first));
    }
    result->indices.count = (size_t)(end - start);
    return true;
}

void decimated_ground_free(decimated_ground *ground) {
    array_free(&ground->indices);
    array_free(&ground->replacements);
}

#include "render/mesh/clusters.h"

#include "render/mesh/word_bounds.h"

#include <string.h>

typedef enum element_kind { QUADS, MODEL_FACES, MODEL_INSTANCES } element_kind;

static inline cluster_box get_quad_box(karst_quad quad, const karst_light corners[4]) {
    quad_shape shape = unpack_quad_shape(quad);
    int x = shape.low[0], y = shape.low[1], z = shape.low[2], axis = (int)shape.face / 2;
    int wide = axis == 0 ? 1 : shape.width, tall = axis == 1 ? 1 : shape.height;
    int deep = axis == 0 ? shape.width : axis == 1 ? shape.height : 1;
    return (cluster_box){{(int8_t)x, (int8_t)y, (int8_t)z},
                         {(int8_t)(x + wide), (int8_t)(y + tall), (int8_t)(z + deep)},
                         corners[0].sky | corners[3].sky};
}

// Returns bounds for any face of at most one cell that has vertex `corner`.
static cluster_box get_face_box(const karst_model_vertex *corner) {
    int x = corner->x / KARST_MODEL_UNIT, y = corner->y / KARST_MODEL_UNIT,
        z = corner->z / KARST_MODEL_UNIT;
    return (cluster_box){{(int8_t)(x - 1), (int8_t)(y - 1), (int8_t)(z - 1)},
                         {(int8_t)(x + 2), (int8_t)(y + 2), (int8_t)(z + 2)},
                         corner->light.sky};
}

// A model may extend half a cell beyond its own.
static cluster_box get_instance_box(const karst_model_instance *instance) {
    const int x = instance->x, y = instance->y, z = instance->z;
    return (cluster_box){{(int8_t)(x - 1), (int8_t)(y - 1), (int8_t)(z - 1)},
                         {(int8_t)(x + 2), (int8_t)(y + 2), (int8_t)(z + 2)},
                         instance->light.corners[0].sky | instance->light.corners[3].sky};
}

static inline cluster_box get_element_box(const karst_mesh *mesh, element_kind kind,
                                          uint32_t index) {
    if (kind == QUADS)
        return get_quad_box(mesh->quads[index], mesh->quad_lights[index].corners);
    if (kind == MODEL_INSTANCES)
        return get_instance_box(&mesh->model_instances[index]);
    return get_face_box(&mesh->model_vertices[index * FACE_VERTICES]);
}

void cluster_box_extend(cluster_box *bounds, cluster_box box) {
    bounds->daylit |= box.daylit;
    for (int axis = 0; axis < 3; axis++) {
        if (box.low[axis] < bounds->low[axis])
            bounds->low[axis] = box.low[axis];
        if (box.high[axis] > bounds->high[axis])
            bounds->high[axis] = box.high[axis];
    }
}

cluster_box cluster_box_from_vertices(const karst_model_vertex *vertices, size_t count) {
    cluster_box bounds = EMPTY_BOX;
    for (const karst_model_vertex *vertex = vertices; vertex < vertices + count; vertex++)
        cluster_box_extend(&bounds, get_face_box(vertex));
    return bounds;
}

static void include_ground_vertex(word_bounds *bounds, const karst_ground_vertex *vertex) {
    _Static_assert(KARST_GROUND_UNIT == 1 << 10, "so the bounds are in cells");
    word_bounds_include(bounds, vertex, 10);
}

static void extend_box_to_bounds(cluster_box *box, const word_bounds *bounds, int margin) {
    if (bounds->low[0] > bounds->high[0])
        return;
    cluster_box ground = {0};
    for (int axis = 0; axis < 3; axis++) {
        ground.low[axis] = (int8_t)(bounds->low[axis] - margin);
        ground.high[axis] = (int8_t)(bounds->high[axis] + 1 + margin);
    }
    cluster_box_extend(box, ground);
}

void cluster_box_include_ground(cluster_box *box, const karst_mesh *mesh, const uint32_t *indices,
                                size_t count) {
    word_bounds bounds = word_bounds_make_empty();
    for (size_t index = 0; index < count; index++)
        include_ground_vertex(&bounds, &mesh->ground_vertices[indices[index]]);
    extend_box_to_bounds(box, &bounds, 0);
}

// For each axis, one bit per coordinate at which a box begins or ends. Setting bits is branchless,
// and the lowest and highest set bits give the bounds.
enum { LOWEST_PLANE = -16 };
typedef struct plane_marks {
    uint64_t planes[3];
    bool daylit;
} plane_marks;

// Adds `box` to the cluster that contains its centre, and returns that cluster's index.
static inline uint8_t assign_cluster(plane_marks marks[CLUSTERS], cluster_box box) {
    int index = (box.low[0] + box.high[0] > KARST_CHUNK_SIZE) |
                (box.low[1] + box.high[1] > KARST_CHUNK_SIZE) << 1 |
                (box.low[2] + box.high[2] > KARST_CHUNK_SIZE) << 2;
    marks[index].daylit |= box.daylit;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        marks[index].planes[axis] |=
            1ULL << (box.low[axis] - LOWEST_PLANE) | 1ULL << (box.high[axis] - LOWEST_PLANE);
    return (uint8_t)index;
}

static cluster_box get_marked_box(const plane_marks *marks) {
    cluster_box box = EMPTY_BOX;
    box.daylit = marks->daylit;
    for (int axis = 0; marks->planes[0] && axis < 3; axis++) {
        box.low[axis] = (int8_t)(LOWEST_PLANE + __builtin_ctzll(marks->planes[axis]));
        box.high[axis] = (int8_t)(LOWEST_PLANE + 63 - __builtin_clzll(marks->planes[axis]));
    }
    return box;
}

static inline void copy_element(const karst_mesh *mesh, element_kind kind, uint32_t from,
                                clustered_mesh *result, uint32_t to) {
    if (kind == QUADS) {
        result->quads.items[to] = mesh->quads[from];
        result->quad_lights.items[to] = mesh->quad_lights[from];
    } else if (kind == MODEL_INSTANCES) {
        result->model_instances.items[to] = mesh->model_instances[from];
    } else {
        faces_copy_model(&result->models.items[to * FACE_VERTICES], mesh, from);
    }
}

static void assign_ranges(const uint32_t counts[CLUSTERS], uint32_t first,
                          karst_range ranges[CLUSTERS]) {
    for (int index = 0; index < CLUSTERS; index++) {
        ranges[index] = (karst_range){first, 0};
        first += counts[index];
    }
}

// Counting-sorts `range` by cluster, appending to the `filled` elements of that `kind` in `result`.
static void sort_elements(const karst_mesh *mesh, element_kind kind, karst_range range,
                          plane_marks marks[CLUSTERS], clustered_mesh *result, uint32_t *filled,
                          karst_range ranges[CLUSTERS]) {
    uint32_t counts[CLUSTERS] = {0};
    uint8_t *cluster_indices = result->cluster_indices.items;
    for (uint32_t index = 0; index < range.count; index++) {
        cluster_indices[index] =
            assign_cluster(marks, get_element_box(mesh, kind, range.first + index));
        counts[cluster_indices[index]]++;
    }
    assign_ranges(counts, *filled, ranges);
    *filled += range.count;
    for (uint32_t index = 0; index < range.count; index++) {
        karst_range *output = &ranges[cluster_indices[index]];
        copy_element(mesh, kind, range.first + index, result, output->first + output->count++);
    }
}

// A triangle belongs to the cluster of its first vertex, and extends at most one cell from it.
static void assign_ground_vertices(const karst_mesh *mesh, cluster_box boxes[CLUSTERS],
                                   uint8_t *cluster_indices) {
    enum { MIDDLE = KARST_CHUNK_SIZE / 2 * KARST_GROUND_UNIT };
    word_bounds bounds[CLUSTERS];
    uint8_t sky[CLUSTERS] = {0};
    for (int index = 0; index < CLUSTERS; index++)
        bounds[index] = word_bounds_make_empty();
    const karst_ground_vertex *vertices = mesh->ground_vertices;
    for (uint32_t index = 0, count = mesh->ground_vertex_count; index < count; index++) {
        const karst_ground_vertex *vertex = &vertices[index];
        int cluster =
            (vertex->x >= MIDDLE) | (vertex->y >= MIDDLE) << 1 | (vertex->z >= MIDDLE) << 2;
        include_ground_vertex(&bounds[cluster], vertex);
        sky[cluster] |= vertex->light.sky;
        cluster_indices[index] = (uint8_t)cluster;
    }
    for (int index = 0; index < CLUSTERS; index++) {
        extend_box_to_bounds(&boxes[index], &bounds[index], 1);
        boxes[index].daylit |= sky[index];
    }
}

// Like sort_elements, but the triangles stay within `range`.
static void sort_triangles(const karst_mesh *mesh, karst_range range, clustered_mesh *result,
                           karst_range ranges[CLUSTERS]) {
    const uint32_t *indices = mesh->ground_indices;
    const uint8_t *cluster_indices = result->cluster_indices.items;
    size_t first = (size_t)range.first * 3, end = first + (size_t)range.count * 3;
    uint32_t counts[CLUSTERS] = {0}, *sorted = result->ground_indices.items;
    for (size_t at = first; at < end; at += 3)
        counts[cluster_indices[indices[at]]]++;
    assign_ranges(counts, range.first, ranges);
    for (size_t at = first; at < end; at += 3) {
        karst_range *output = &ranges[cluster_indices[indices[at]]];
        memcpy(&sorted[(size_t)(output->first + output->count++) * 3], &indices[at],
               3 * sizeof *indices);
    }
}

static bool split_instances(karst_mesh *mesh, instance_list *split) {
    split->count = 0;
    for (uint32_t index = 0; index < mesh->model_instance_count; index++) {
        karst_model_instance part = mesh->model_instances[index];
        const uint32_t end = part.faces.first + part.faces.count;
        if (!array_reserve(split, split->count + part.faces.count))
            return false;
        for (; part.faces.first < end; part.faces.first += INSTANCE_FACES) {
            part.faces.count =
                end - part.faces.first < INSTANCE_FACES ? end - part.faces.first : INSTANCE_FACES;
            split->items[split->count++] = part;
        }
    }
    mesh->model_instances = split->items;
    mesh->model_instance_count = (uint32_t)split->count;
    return true;
}

static bool reserve_result(const karst_mesh *mesh, clustered_mesh *result) {
    size_t max_elements = (size_t)mesh->quad_count + mesh->model_vertex_count / FACE_VERTICES +
                          mesh->model_instance_count + mesh->ground_vertex_count;
    return array_reserve(&result->quads, mesh->quad_count) &&
           array_reserve(&result->quad_lights, mesh->quad_count) &&
           array_reserve(&result->models, mesh->model_vertex_count) &&
           array_reserve(&result->model_instances, mesh->model_instance_count) &&
           array_reserve(&result->ground_indices, mesh->ground_index_count) &&
           array_reserve(&result->cluster_indices, max_elements);
}

// The translucent faces come last, and keep their order.
static void use_sorted_arrays(karst_mesh *mesh, clustered_mesh *result, uint32_t quads,
                              uint32_t faces) {
    for (uint32_t index = quads; index < mesh->quad_count; index++)
        copy_element(mesh, QUADS, index, result, index);
    for (uint32_t index = faces; index < mesh->model_vertex_count / FACE_VERTICES; index++)
        copy_element(mesh, MODEL_FACES, index, result, index);
    mesh->quads = result->quads.items;
    mesh->quad_lights = result->quad_lights.items;
    mesh->model_vertices = result->models.items;
    mesh->model_styles = nullptr;
    mesh->model_instances = result->model_instances.items;
    mesh->ground_indices = result->ground_indices.items;
}

bool clusters_sort(karst_mesh *mesh, chunk_clusters *clusters, clustered_mesh *result) {
    if (!split_instances(mesh, &result->split_instances) || !reserve_result(mesh, result))
        return false;
    plane_marks marks[CLUSTERS] = {0};
    uint32_t quads = 0, faces = 0;
    for (int opacity = 0; opacity < KARST_TRANSLUCENT; opacity++) {
        for (int face = 0; face < KARST_FACE_COUNT; face++)
            sort_elements(mesh, QUADS, mesh->quad_ranges[opacity][face], marks, result, &quads,
                          clusters->quads[opacity][face]);
        karst_range models = mesh->model_ranges[opacity];
        models = (karst_range){models.first / FACE_VERTICES, models.count / FACE_VERTICES};
        sort_elements(mesh, MODEL_FACES, models, marks, result, &faces, clusters->models[opacity]);
    }
    sort_elements(mesh, MODEL_INSTANCES, (karst_range){0, mesh->model_instance_count}, marks,
                  result, &(uint32_t){0}, clusters->model_instances);
    for (int index = 0; index < CLUSTERS; index++)
        clusters->boxes[index] = get_marked_box(&marks[index]);
    uint32_t plain = mesh->ground_plain_index_count / 3, all = mesh->ground_index_count / 3;
    assign_ground_vertices(mesh, clusters->boxes, result->cluster_indices.items);
    sort_triangles(mesh, (karst_range){0, plain}, result, clusters->plain_ground);
    sort_triangles(mesh, (karst_range){plain, all - plain}, result, clusters->mixed_ground);
    use_sorted_arrays(mesh, result, quads, faces);
    return true;
}

void clustered_mesh_free(clustered_mesh *mesh) {
    array_free(&mesh->quads);
    array_free(&mesh->quad_lights);
    array_free(&mesh->models);
    array_free(&mesh->model_instances);
    array_free(&mesh->split_instances);
    array_free(&mesh->ground_indices);
    array_free(&mesh->cluster_indices);
}

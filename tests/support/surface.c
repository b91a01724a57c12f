#include "support/surface.h"

#include <stdio.h>
#include <stdlib.h>

void surface_add(surface *surface, karst_point a, karst_point b, karst_point c) {
    if (surface->count == surface->capacity) {
        surface->capacity = 2 * surface->capacity + 64;
        surface->triangles = realloc(surface->triangles, surface->capacity * sizeof(triangle));
    }
    surface->triangles[surface->count++] = (triangle){{a, b, c}};
}

void surface_free(surface *surface) {
    free(surface->triangles);
    *surface = (struct surface){0};
}

static karst_point convert_to_cells(int3 origin, int x, int y, int z, int unit) {
    return point_add(cell_to_point(origin), point_scale((karst_point){x, y, z}, 1.0 / unit));
}

void surface_add_ground(surface *surface, const karst_mesh *mesh, int3 origin) {
    for (uint32_t first = 0; first < mesh->ground_index_count; first += 3) {
        karst_point at[3];
        for (int corner = 0; corner < 3; corner++) {
            assert_true(mesh->ground_indices[first + corner] < mesh->ground_vertex_count);
            karst_ground_vertex vertex =
                mesh->ground_vertices[mesh->ground_indices[first + corner]];
            at[corner] = convert_to_cells(origin, vertex.x, vertex.y, vertex.z, KARST_GROUND_UNIT);
        }
        surface_add(surface, at[0], at[1], at[2]);
    }
}

karst_face quad_get_face(karst_quad quad) { return quad.place >> 25; }

karst_box quad_get_cells(karst_quad quad) {
    int packed = (int)quad.place, axis = (int)quad_get_face(quad) / 2;
    int3 low = {packed & 31, packed >> 5 & 31, packed >> 10 & 31};
    int width = packed >> 15 & 31, height = packed >> 20 & 31;
    const int3 extra[3] = {{0, height, width}, {width, 0, height}, {width, height, 0}};
    return (karst_box){low, int3_add(low, extra[axis])};
}

void surface_add_quads(surface *surface, const karst_mesh *mesh, int3 origin) {
    for (uint32_t index = 0; index < mesh->quad_count; index++) {
        karst_box cells = quad_get_cells(mesh->quads[index]);
        karst_face face = quad_get_face(mesh->quads[index]);
        const int ends[2][3] = {{cells.low.x, cells.low.y, cells.low.z},
                                {cells.high.x + 1, cells.high.y + 1, cells.high.z + 1}};
        int axis = (int)face / 2, u = (axis + 2 - (int)face % 2) % 3, v = 3 - axis - u;
        karst_point at[4];
        for (int corner_index = 0; corner_index < 4; corner_index++) {
            int corner[3];
            corner[axis] = ends[face % 2][axis];
            corner[u] = ends[corner_index == 1 || corner_index == 2][u];
            corner[v] = ends[corner_index >= 2][v];
            at[corner_index] = convert_to_cells(origin, corner[0], corner[1], corner[2], 1);
        }
        surface_add(surface, at[0], at[1], at[2]);
        surface_add(surface, at[0], at[2], at[3]);
    }
}

void surface_add_models(surface *surface, const karst_mesh *mesh, int3 origin) {
    for (uint32_t first = 0; first < mesh->model_vertex_count; first += 4) {
        karst_point at[4];
        for (int corner_index = 0; corner_index < 4; corner_index++) {
            karst_model_vertex vertex = mesh->model_vertices[first + corner_index];
            at[corner_index] =
                convert_to_cells(origin, vertex.x, vertex.y, vertex.z, KARST_MODEL_UNIT);
        }
        surface_add(surface, at[0], at[1], at[2]);
        surface_add(surface, at[0], at[2], at[3]);
    }
}

static karst_point load_point(const float stored[3]) {
    return (karst_point){stored[0], stored[1], stored[2]};
}

surface surface_read_stl(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char title[80];
    uint32_t count = 0;
    assert_int_equal(fread(title, sizeof title, 1, file) + fread(&count, sizeof count, 1, file), 2);
    assert_memory_not_equal(title, "solid", 5); // which would make it a text file
    surface read = {0};
    for (float record[5][3]; fread(record, 50, 1, file) == 1;) {
        surface_add(&read, load_point(record[1]), load_point(record[2]), load_point(record[3]));
        karst_point normal = triangle_get_normal(&read.triangles[read.count - 1]);
        assert_true(fabs(point_dot(normal, load_point(record[0])) / point_length(normal) - 1) <
                    1e-5);
    }
    assert_int_equal(ftell(file), 84 + 50L * count);
    fclose(file);
    return read;
}

karst_point triangle_get_normal(const triangle *triangle) {
    return point_cross(point_subtract(triangle->corners[1], triangle->corners[0]),
                       point_subtract(triangle->corners[2], triangle->corners[0]));
}

double surface_get_area(const surface *surface) {
    double area = 0;
    for (size_t index = 0; index < surface->count; index++)
        area += point_length(triangle_get_normal(&surface->triangles[index]));
    return area / 2;
}

double surface_get_volume(const surface *surface) {
    double volume = 0;
    for (const triangle *at = surface->triangles; at < surface->triangles + surface->count; at++)
        volume += point_dot(at->corners[0], triangle_get_normal(at));
    return volume / 6;
}

typedef struct edge {
    float ends[2][3]; // sorted by memcmp
    int direction_sign;
} edge;

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, offsetof(edge, direction_sign));
}

static edge make_edge(karst_point from, karst_point to) {
    // Adding zero converts -0 to 0.
    const float ends[2][3] = {{(float)from.x + 0, (float)from.y + 0, (float)from.z + 0},
                              {(float)to.x + 0, (float)to.y + 0, (float)to.z + 0}};
    int swap = memcmp((const void *)ends[0], (const void *)ends[1], sizeof ends[0]) > 0;
    edge result = {.direction_sign = swap ? -1 : 1};
    memcpy(result.ends[0], ends[swap], sizeof ends[0]);
    memcpy(result.ends[1], ends[!swap], sizeof ends[0]);
    return result;
}

void assert_closed(const surface *surface, bool shells_may_touch) {
    size_t count = 3 * surface->count;
    if (!count)
        fail_msg("the surface is empty");
    edge *edges = malloc(count * sizeof *edges);
    for (size_t index = 0; index < count; index++) {
        const triangle *triangle = &surface->triangles[index / 3];
        assert_true(point_length(triangle_get_normal(triangle)) > 0);
        edges[index] = make_edge(triangle->corners[index % 3], triangle->corners[(index + 1) % 3]);
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t first = 0, end = 0; first < count; first = end) {
        int balance = 0;
        for (; end < count && compare_edges(&edges[first], &edges[end]) == 0; end++)
            balance += edges[end].direction_sign;
        const float *at = edges[first].ends[0];
        if (balance || (end - first > 2 && !shells_may_touch))
            fail_msg("an edge from %g,%g,%g has %zu triangles", at[0], at[1], at[2], end - first);
    }
    free(edges);
}

const triangle *surface_raycast(const surface *surface, karst_point from, karst_point direction) {
    const triangle *first = nullptr;
    double nearest = INFINITY;
    for (const triangle *at = surface->triangles; at < surface->triangles + surface->count; at++) {
        karst_point normal = triangle_get_normal(at);
        double distance =
            point_dot(point_subtract(at->corners[0], from), normal) / point_dot(direction, normal);
        bool inside = distance > 0 && distance < nearest;
        for (int side = 0; side < 3 && inside; side++) {
            const triangle part = {{at->corners[side], at->corners[(side + 1) % 3],
                                    point_add(from, point_scale(direction, distance))}};
            inside = point_dot(triangle_get_normal(&part), normal) >= 0;
        }
        if (inside) {
            first = at;
            nearest = distance;
        }
    }
    return first;
}

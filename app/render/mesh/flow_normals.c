#include "render/mesh/flow_normals.h"

#include <cglm/vec3.h>

typedef struct face_corner {
    uint64_t packed_position;
    uint32_t index; // of the vertex
} face_corner;

static int compare_positions(const void *first, const void *second) {
    const uint64_t a = ((const face_corner *)first)->packed_position;
    const uint64_t b = ((const face_corner *)second)->packed_position;
    return (a > b) - (a < b);
}

static uint64_t pack_position(const karst_model_vertex *vertex) {
    return (uint16_t)vertex->x | (uint64_t)(uint16_t)vertex->y << 16 |
           (uint64_t)(uint16_t)vertex->z << 32;
}

// Adds the normal of `face`, weighted by its area, to `sum`.
static void add_face_normal(const karst_model_vertex face[FACE_VERTICES], vec3 sum) {
    vec3 diagonals[2], normal;
    for (int index = 0; index < 2; index++)
        glm_vec3_copy((vec3){(float)(face[index + 2].x - face[index].x),
                             (float)(face[index + 2].y - face[index].y),
                             (float)(face[index + 2].z - face[index].z)},
                      diagonals[index]);
    glm_vec3_cross(diagonals[0], diagonals[1], normal);
    glm_vec3_add(sum, normal, sum);
}

// Returns the end of the run of corners from `first` that share a position.
static const face_corner *encode_run(karst_model_vertex *vertices, const face_corner *first,
                                     const face_corner *end) {
    vec3 normal = {};
    const face_corner *next = first;
    for (; next < end && next->packed_position == first->packed_position; next++)
        add_face_normal(&vertices[next->index - next->index % FACE_VERTICES], normal);
    glm_vec3_normalize(normal);
    for (; first < next; first++) {
        vertices[first->index].u = (uint8_t)lroundf(normal[0] * INT8_MAX);
        vertices[first->index].v = (uint8_t)lroundf(normal[2] * INT8_MAX);
    }
    return next;
}

bool flow_normals_encode(vertex_list *faces, const karst_world *world) {
    ARRAY(face_corner) corners = {};
    bool ok = true;
    for (uint32_t index = 0; ok && index < faces->count; index++) {
        const karst_model_vertex *vertex = &faces->items[index];
        if (!(vertex->face & FACE_HAS_STYLE) ||
            karst_block_describe(world, vertex->block)->shape != KARST_SHAPE_WATER)
            continue;
        ok = array_reserve(&corners, corners.count + 1);
        if (ok)
            corners.items[corners.count++] = (face_corner){pack_position(vertex), index};
    }
    if (ok && corners.count) {
        qsort(corners.items, corners.count, sizeof *corners.items, compare_positions);
        for (const face_corner *run = corners.items; run < corners.items + corners.count;)
            run = encode_run(faces->items, run, corners.items + corners.count);
    }
    array_free(&corners);
    return ok;
}

#include "render/figure_meshes.h"

#include "render/memory.h"

#include <cglm/cglm.h>
#include <string.h>

enum { SPRITE_SLICES = 16, MAX_SHAPE_QUADS = 2 + 4 * SPRITE_SLICES };

// A face is a detail if it is smaller than this, in square cells, and than a quarter of the largest
// face of its part.
constexpr float MAX_DETAIL_AREA = 7.0F / 256;

// Same order as the vertex attributes of figure.vert.
typedef struct figure_vertex {
    float position[3], tile;
    float normal[3], emission;
    float colour[3], tint_weight;
    float uv[2], padding[2];
} figure_vertex;

// ---- Plain shapes, which are centred on the origin and one cell wide ----

static const karst_entity_type shape_type = {.parts = &(const karst_model_part){.parent_index = -1},
                                             .part_count = 1};

// Returns that face of the box from `low` to `high`. The tile is projected along z, or along y
// if `is_floor`, onto the middle of the box.
static karst_model_quad make_shape_quad(karst_face face, const vec3 low, const vec3 high,
                                        bool is_floor) {
    karst_model_quad quad = {.tile = -1, .face = face, .colour = {255, 255, 255}, .tinted = true};
    const int axis = (int)face / 2, side = (int)face % 2;
    for (int index = 0; index < 4; index++) {
        const int step = (side ? index : -index) & 3;
        const int is_high[3] = {side, step == 1 || step == 2, step >= 2};
        vec3 texel;
        for (int order = 0; order < 3; order++) {
            const int other = (axis + order) % 3;
            quad.corners[index][other] = texel[other] = is_high[order] ? high[other] : low[other];
        }
        texel[axis] = (low[axis] + high[axis]) / 2;
        quad.uv[index][0] = 0.5F + 0.999F * texel[0];
        quad.uv[index][1] = 0.5F - 0.999F * texel[is_floor ? 2 : 1];
    }
    return quad;
}

// A sprite's edges are strips along every row and column, whose transparent texels are discarded.
static size_t make_shape_quads(figure_shape shape, karst_model_quad quads[MAX_SHAPE_QUADS]) {
    const float depth = shape == FIGURE_SPRITE ? 1.0F / 32 : shape == FIGURE_CARD ? 0 : 0.5F;
    const vec3 low = {-0.5F, -0.5F, -depth};
    const vec3 high = {0.5F, shape == FIGURE_SHADOW ? 0 : 0.5F, depth};
    size_t count = 0;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const int axis = (int)face / 2;
        if (shape == FIGURE_SHADOW ? face == KARST_FACE_TOP : shape == FIGURE_CUBE || axis == 2)
            quads[count++] = make_shape_quad(face, low, high, shape == FIGURE_SHADOW);
        for (int slice = 0; shape == FIGURE_SPRITE && axis < 2 && slice < SPRITE_SLICES; slice++) {
            vec3 slice_low = {low[0], low[1], low[2]}, slice_high = {high[0], high[1], high[2]};
            slice_low[axis] = (float)slice / SPRITE_SLICES - 0.5F;
            slice_high[axis] = slice_low[axis] + 1.0F / SPRITE_SLICES;
            quads[count++] = make_shape_quad(face, slice_low, slice_high, false);
        }
    }
    return count;
}

// ---- Entity types ----

static float get_quad_area(karst_model_quad *quad) {
    return glm_vec3_distance(quad->corners[0], quad->corners[1]) *
           glm_vec3_distance(quad->corners[1], quad->corners[2]);
}

// Moves the details to the end of `quads`, and returns the number of other quads.
static uint32_t partition_details(karst_model_quad *quads, uint32_t count) {
    float threshold = 0;
    for (uint32_t index = 0; index < count; index++)
        threshold = fmaxf(threshold, fminf(get_quad_area(&quads[index]) / 4, MAX_DETAIL_AREA));
    uint32_t coarse_count = 0;
    for (uint32_t index = 0; index < count; index++) {
        karst_model_quad quad = quads[index];
        if (!quad.glows && get_quad_area(&quad) < threshold)
            continue;
        quads[index] = quads[coarse_count];
        quads[coarse_count++] = quad;
    }
    return coarse_count;
}

// Returns the quads of every part, or null if out of memory.
static karst_model_quad *make_type_quads(figure_mesh *mesh, const karst_world *world,
                                         size_t *count) {
    const karst_entity_type *type = mesh->type;
    *count = 0;
    for (size_t index = 0; index < type->part_count; index++) {
        const size_t size = karst_model_part_get_mesh(world, &type->parts[index], nullptr, 0);
        mesh->parts[index] = (part_range){(uint32_t)*count, (uint32_t)size, (uint32_t)size};
        *count += size;
    }
    karst_model_quad *quads = calloc(*count + 1, sizeof *quads);
    for (size_t index = 0; quads && index < type->part_count; index++) {
        part_range *range = &mesh->parts[index];
        karst_model_part_get_mesh(world, &type->parts[index], quads + range->first, range->count);
        if (!type->parts[index].voxel_count) // voxels have nothing behind their small faces
            range->coarse_count = partition_details(quads + range->first, range->count);
    }
    return quads;
}

// ---- Uploading ----

static bool reserve_indices(figure_meshes *meshes, size_t quad_count) {
    if (!meshes->quad_indices)
        glGenBuffers(1, &meshes->quad_indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, meshes->quad_indices);
    if (quad_count <= meshes->indexed_quad_count)
        return true;
    uint32_t *indices = malloc(quad_count * 6 * sizeof *indices);
    if (!indices)
        return false;
    for (uint32_t index = 0; index < quad_count * 6; index++)
        indices[index] = index / 6 * 4 + (uint32_t[]){0, 1, 2, 0, 2, 3}[index % 6];
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(quad_count * 6 * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    free(indices);
    meshes->indexed_quad_count = quad_count;
    return true;
}

static figure_vertex make_vertex(const karst_model_quad *quad, size_t corner) {
    figure_vertex vertex = {.tile = (float)quad->tile,
                            .emission = quad->glows,
                            .colour = {(float)quad->colour.red / 255,
                                       (float)quad->colour.green / 255,
                                       (float)quad->colour.blue / 255},
                            .tint_weight = quad->tinted};
    memcpy(vertex.position, quad->corners[corner], sizeof vertex.position);
    memcpy(vertex.uv, quad->uv[corner], sizeof vertex.uv);
    vertex.normal[quad->face / 2] = quad->face % 2 ? 1 : -1;
    return vertex;
}

static bool upload_quads(figure_meshes *meshes, figure_mesh *mesh, const karst_model_quad *quads,
                         size_t count) {
    figure_vertex *vertices = calloc(4 * count + 1, sizeof *vertices);
    if (!vertices)
        return false;
    for (size_t index = 0; index < 4 * count; index++) {
        vertices[index] = make_vertex(&quads[index / 4], index % 4);
        mesh->radius = fmaxf(mesh->radius, glm_vec3_norm(vertices[index].position));
    }
    glGenVertexArrays(1, &mesh->vertex_array);
    glGenBuffers(1, &mesh->buffer);
    glBindVertexArray(mesh->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(4 * count * sizeof *vertices), vertices,
                 GL_STATIC_DRAW);
    free(vertices);
    for (GLuint location = 0; location < FIGURE_VERTEX_ATTRIBUTES; location++)
        set_float_attribute(location, 4, sizeof(figure_vertex), location * sizeof(float[4]));
    return reserve_indices(meshes, count);
}

static void free_mesh(figure_mesh *mesh) {
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(1, &mesh->buffer);
    *mesh = (figure_mesh){};
}

static bool build_mesh(figure_meshes *meshes, figure_mesh *mesh, const karst_world *world,
                       const scene_figure *figure) {
    size_t count;
    if (figure->shape != FIGURE_MODEL) {
        karst_model_quad quads[MAX_SHAPE_QUADS];
        count = make_shape_quads(figure->shape, quads);
        *mesh = (figure_mesh){&shape_type, .parts = {{0, (uint32_t)count, (uint32_t)count}}};
        return upload_quads(meshes, mesh, quads, count);
    }
    mesh->type = figure->type;
    karst_model_quad *quads = make_type_quads(mesh, world, &count);
    const bool ok = quads && upload_quads(meshes, mesh, quads, count);
    free(quads);
    return ok;
}

bool figure_meshes_load(figure_meshes *meshes, const karst_world *world, const scene_figure *figure,
                        size_t *index, karst_error *error) {
    *index =
        figure->shape == FIGURE_MODEL ? FIGURE_SHAPE_COUNT + figure->type->index : figure->shape;
    if (!array_reserve(&meshes->list, *index + 1))
        return failure_of_memory(error);
    while (meshes->list.count <= *index)
        meshes->list.items[meshes->list.count++] = (figure_mesh){};
    figure_mesh *mesh = &meshes->list.items[*index];
    if (mesh->type || build_mesh(meshes, mesh, world, figure))
        return true;
    free_mesh(mesh);
    return failure_of_memory(error);
}

void figure_meshes_free(figure_meshes *meshes) {
    for (size_t index = 0; index < meshes->list.count; index++)
        free_mesh(&meshes->list.items[index]);
    array_free(&meshes->list);
    glDeleteBuffers(1, &meshes->quad_indices);
}

#include "mesh/unpack.h"

#include "base/vector.h"
#include "mesh/model_vertices.h"

#include <stdlib.h>

unpacked_face unpack_quad(karst_quad quad, const karst_quad_light *light,
                          const karst_block_info *info) {
    const karst_face face = quad.place >> 25 & 7;
    const int axis = (int)face / 2, across = get_width_axis(axis), up = get_height_axis(axis);
    const float width = (float)(quad.place >> 15 & 31) + 1;
    const float height = (float)(quad.place >> 20 & 31) + 1;
    float low[3] = {(float)(quad.place & 31), (float)(quad.place >> 5 & 31),
                    (float)(quad.place >> 10 & 31)};
    low[axis] += (float)(face % 2) - (info->shape == KARST_SHAPE_WATER ? 1.0F / 8 : 0);
    // Seen from outside, u increases rightwards and v downwards. On the top face, v = 0 is north.
    const bool mirrored = face == KARST_FACE_EAST || face == KARST_FACE_NORTH;
    const bool rotated = info->turned_faces >> face & 1;

    unpacked_face unpacked = {.tile = info->tiles[face], .tint = info->tint};
    unpacked.normal[axis] = face % 2 ? 1 : -1;
    for (int corner_index = 0; corner_index < 4; corner_index++) {
        int high_across = get_face_corner(face, corner_index) >> across & 1;
        int high_up = get_face_corner(face, corner_index) >> up & 1,
            index = high_across + 2 * high_up;
        float u = high_across != mirrored ? width : 0;
        float v = high_up == (face == KARST_FACE_TOP) ? height : 0;
        unpacked_corner *corner = &unpacked.corners[corner_index];
        *corner = (unpacked_corner){.position = {low[0], low[1], low[2]},
                                    .uv = {rotated ? v : u, rotated ? width - u : v},
                                    .light = light->corners[index],
                                    .occlusion = quad.occlusion >> 2 * index & 3};
        corner->position[across] += (float)high_across * width;
        corner->position[up] += (float)high_up * height;
    }
    return unpacked;
}

static unpacked_face unpack_vertices(const karst_model_vertex vertices[4], karst_model_style style,
                                     const karst_block_info *info) {
    const float unit = KARST_MODEL_UNIT, tile = KARST_MODEL_TILE_UNIT;
    unpacked_face unpacked = {.tile = style.is_set ? style.tile : info->tiles[vertices[0].face],
                              .tint = style.is_set ? style.tint : info->tint};
    karst_point at[4];
    for (int corner_index = 0; corner_index < 4; corner_index++) {
        const karst_model_vertex *vertex = &vertices[corner_index];
        at[corner_index] = (karst_point){vertex->x, vertex->y, vertex->z};
        unpacked.corners[corner_index] = (unpacked_corner){
            .position = {(float)vertex->x / unit, (float)vertex->y / unit, (float)vertex->z / unit},
            .uv = {(float)vertex->u / tile, (float)vertex->v / tile},
            .light = vertex->light,
            .occlusion = vertex->occlusion};
    }
    // Uses the diagonals, because a face of flowing water may be non-planar.
    karst_point normal = point_cross(point_subtract(at[2], at[0]), point_subtract(at[3], at[1]));
    normal = point_scale(normal, 1 / point_length(normal));
    unpacked.normal[0] = (float)normal.x;
    unpacked.normal[1] = (float)normal.y;
    unpacked.normal[2] = (float)normal.z;
    return unpacked;
}

unpacked_face unpack_model(const karst_mesh *mesh, uint32_t first, const karst_block_info *info) {
    return unpack_vertices(
        &mesh->model_vertices[first],
        mesh->model_styles ? mesh->model_styles[first / 4] : (karst_model_style){0}, info);
}

unpacked_face unpack_instance(const karst_model_instance *instance, uint32_t index,
                              const block_model *model, const karst_block_info *info) {
    const model_form *form = model_get_form(model, 0);
    const uint32_t face = instance->faces.first + index;
    karst_model_vertex vertices[4];
    interpolate_vertices(vertices, form->vertices + 4 * face, 4,
                         int3_scale((int3){instance->x, instance->y, instance->z}, MODEL_UNIT),
                         instance->block, &(face_shading){instance->light, instance->occlusion});
    return unpack_vertices(vertices, make_model_style(info, &form->faces[face].quad), info);
}

ground_appearance unpack_ground_appearance(const content *content,
                                           const karst_ground_vertex *const corners[3]) {
    // biased towards the top tile, matching the renderer
    static const int axis_weights[3] = {10, 13, 10};
    int sums[3], scores[3];
    for (int axis = 0; axis < 3; axis++) {
        sums[axis] = corners[0]->normal[axis] + corners[1]->normal[axis] + corners[2]->normal[axis];
        scores[axis] = abs(sums[axis]) * axis_weights[axis];
    }
    const int axis = scores[1] >= max_int(scores[0], scores[2]) ? 1 : scores[0] > scores[2] ? 0 : 2;
    const karst_material material = corners[corners[1]->material == corners[2]->material]->material;
    ground_appearance appearance = {
        material, (karst_face)(2 * axis + (sums[axis] > 0)), material, {255, 255, 255}, 1};
    if (material < content->material_count) {
        const material_def *def = &content->materials[material];
        appearance.tile = appearance.face == KARST_FACE_TOP ? def->top_tile : def->side_tile;
        appearance.tint = def->tint;
        appearance.repeats = (float)MIN_TILE_SIZE / (float)content->tiles[appearance.tile].size;
    }
    return appearance;
}

void unpack_ground_uv(const ground_appearance *appearance, const float position[3], float uv[2]) {
    const int axis = (int)appearance->face / 2;
    uv[0] = position[axis == 0 ? 2 : 0] * appearance->repeats;
    uv[1] = (axis == 1 ? position[2] : -position[1]) * appearance->repeats;
}

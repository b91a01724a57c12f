#include "grid/model_parts.h"

#include <string.h>

enum { UNITS_PER_TEXEL = MODEL_UNIT / KARST_MODEL_TILE_UNIT };

void model_builder_free(model_builder *builder) {
    buffer_free(&builder->quads);
    buffer_free(&builder->boxes);
}

// Seen from outside, a tile's u increases rightwards and its v downwards.
void model_project_uvs(model_quad *quad) {
    const int axis = quad->face / 2;
    for (int index = 0; index < 4; index++) {
        int u = clamp_int(quad->corners[index][get_width_axis(axis)], 0, MODEL_UNIT);
        int v = clamp_int(quad->corners[index][get_height_axis(axis)], 0, MODEL_UNIT);
        quad->uvs[index][0] =
            (uint8_t)((is_u_reversed(quad->face) ? MODEL_UNIT - u : u) / UNITS_PER_TEXEL);
        quad->uvs[index][1] =
            (uint8_t)((is_v_reversed(quad->face) ? MODEL_UNIT - v : v) / UNITS_PER_TEXEL);
    }
}

model_quad model_make_box_quad(model_box box, karst_face face, model_face_style style) {
    model_quad quad = {.face = (uint8_t)face,
                       .projected = !style.has_uv,
                       .flat_lit = style.flat_lit,
                       .coloured = style.coloured,
                       .colour = style.coloured ? style.colour : (karst_colour){0},
                       .tile = style.has_tile ? style.tile : MODEL_BLOCK_TILE};
    const int16_t *const limits[] = {box.low, box.high};
    for (int index = 0; index < 4; index++) {
        const int corner = get_face_corner(face, index);
        for (int axis = 0; axis < 3; axis++)
            quad.corners[index][axis] = limits[corner >> axis & 1][axis];
        const bool right = (corner >> get_width_axis((int)face / 2) & 1) != is_u_reversed(face);
        const bool bottom = (corner >> get_height_axis((int)face / 2) & 1) != is_v_reversed(face);
        quad.uvs[index][0] = style.uv[2 * right];
        quad.uvs[index][1] = style.uv[2 * bottom + 1];
    }
    if (quad.projected)
        model_project_uvs(&quad);
    return quad;
}

void model_add_box(model_builder *builder, model_box box, const model_face_style *styles) {
    bool is_open = false;
    for (karst_face face = 0; styles && face < KARST_FACE_COUNT; face++)
        is_open |= styles[face].hidden;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const model_face_style style = styles ? styles[face] : (model_face_style){0};
        const int width = get_width_axis((int)face / 2), height = get_height_axis((int)face / 2);
        if (!style.hidden && box.low[width] < box.high[width] && box.low[height] < box.high[height])
            BUFFER_APPEND(quad_part, &builder->quads,
                          (quad_part){model_make_box_quad(box, face, style), builder->condition,
                                      true, is_open});
    }
    model_add_bounds(builder, MODEL_BOX_VOLUME, box);
}

void model_add_quad(model_builder *builder, model_quad quad) {
    BUFFER_APPEND(quad_part, &builder->quads, (quad_part){quad, builder->condition, false, false});
}

void model_add_bounds(model_builder *builder, model_box_role role, model_box box) {
    BUFFER_APPEND(box_part, &builder->boxes, (box_part){box, builder->condition, role});
}

// ---- Transforms ----

// Exchanges the axes `first` and `second`, or negates that axis if they are equal.
typedef struct reflection {
    int first, second;
} reflection;

static void reflect_point(reflection plane, int16_t point[3]) {
    const int16_t first = point[plane.first];
    point[plane.first] = point[plane.second];
    point[plane.second] = plane.first == plane.second ? (int16_t)(MODEL_UNIT - first) : first;
}

static uint8_t reflect_face(reflection plane, int face) {
    if (face / 2 != plane.first && face / 2 != plane.second)
        return (uint8_t)face;
    return (uint8_t)(plane.first == plane.second ? face ^ 1
                                                 : face ^ (plane.first ^ plane.second) << 1);
}

static uint8_t reflect_faces(reflection plane, uint8_t faces) {
    unsigned reflected = 0;
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        reflected |= (faces >> face & 1U) << reflect_face(plane, face);
    return (uint8_t)reflected;
}

static model_condition reflect_condition(reflection plane, model_condition condition) {
    return (model_condition){reflect_faces(plane, condition.connected),
                             reflect_faces(plane, condition.unconnected)};
}

// Exchanging corners 0 with 1 and 2 with 3 restores the winding, and keeps a triangle's form.
static void reflect_quad(reflection plane, model_quad *quad) {
    const model_quad original = *quad;
    quad->face = reflect_face(plane, quad->face);
    for (int index = 0; index < 4; index++) {
        memcpy(quad->corners[index], original.corners[index ^ 1], sizeof *quad->corners);
        memcpy(quad->uvs[index], original.uvs[index ^ 1], sizeof *quad->uvs);
        reflect_point(plane, quad->corners[index]);
    }
}

static void reflect_box(reflection plane, model_box *box) {
    reflect_point(plane, box->low);
    reflect_point(plane, box->high);
    const int16_t low = box->low[plane.first];
    if (plane.first == plane.second) {
        box->low[plane.first] = box->high[plane.first];
        box->high[plane.first] = low;
    }
}

static void reflect_parts(model_builder *builder, reflection plane) {
    builder->connectable_faces = reflect_faces(plane, builder->connectable_faces);
    FOR_BUFFER (quad_part, part, builder->quads) {
        part->condition = reflect_condition(plane, part->condition);
        reflect_quad(plane, &part->quad);
    }
    FOR_BUFFER (box_part, part, builder->boxes) {
        part->condition = reflect_condition(plane, part->condition);
        reflect_box(plane, &part->box);
    }
}

void model_mirror(model_builder *builder, int axis) {
    reflect_parts(builder, (reflection){axis, axis});
}

void model_rotate(model_builder *builder, int axis, int quarter_turns) {
    for (int turn = 0; turn < (quarter_turns & 3); turn++) {
        reflect_parts(builder, (reflection){(axis + 1) % 3, (axis + 2) % 3});
        model_mirror(builder, (axis + 2) % 3);
    }
}

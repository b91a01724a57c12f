// Derives a block_model from a builder's parts: the visible faces and the boxes of each form.
#include "grid/model_parts.h"

#include <string.h>

static bool is_selected(model_condition condition, unsigned connections) {
    return !(condition.connected & ~connections) && !(condition.unconnected & connections);
}

static model_box_list list_boxes(const buffer *boxes) {
    return (model_box_list){BUFFER_ITEMS(model_box, *boxes), (int)BUFFER_COUNT(model_box, *boxes)};
}

// ---- Rectangles ----

// If `quad`, which has `bounds`, is a rectangle that faces along an axis, gives it the corner order
// of a cube's face, and returns true.
static bool normalize_rectangle(model_quad *quad, model_box bounds) {
    if (bounds.low[quad->face / 2] != bounds.high[quad->face / 2])
        return false;
    const model_quad original = *quad;
    const model_quad expected = model_make_box_quad(bounds, quad->face, (model_face_style){0});
    for (int shift = 0; shift < 4; shift++) { // the fourth shift restores the original order
        for (int index = 0; index < 4; index++) {
            const int source = (index + shift + 1) % 4;
            memcpy(quad->corners[index], original.corners[source], sizeof *quad->corners);
            memcpy(quad->uvs[index], original.uvs[source], sizeof *quad->uvs);
        }
        if (memcmp(quad->corners, expected.corners, sizeof expected.corners) == 0)
            return true;
    }
    return false;
}

// Returns the sixteenths that `rectangle` touches, or those that it contains if `inwards`.
static model_footprint rasterize(model_box rectangle, int axis, bool inwards) {
    int first[2], end[2];
    for (int index = 0; index < 2; index++) {
        const int along = index ? get_height_axis(axis) : get_width_axis(axis);
        const int low = clamp_int(rectangle.low[along], 0, MODEL_UNIT);
        const int high = clamp_int(rectangle.high[along], 0, MODEL_UNIT);
        first[index] = (low + inwards * (MODEL_SIXTEENTH - 1)) / MODEL_SIXTEENTH;
        end[index] = (high + !inwards * (MODEL_SIXTEENTH - 1)) / MODEL_SIXTEENTH;
    }
    model_footprint footprint = {0};
    for (int row = first[1]; row < end[1] && first[0] < end[0]; row++)
        footprint.rows[row] = (uint16_t)((1U << end[0]) - (1U << first[0]));
    return footprint;
}

// ---- Faces ----

// What the forms of a model share of one quad.
typedef struct face_part {
    model_face face, skirt;
    model_box bounds, extruded;
    model_condition condition;
    bool can_cover, has_skirt;
} face_part;

static model_face make_skirt_face(const model_face *source, model_box base) {
    base.high[1] = MODEL_UNIT;
    model_face skirt = *source;
    skirt.quad = model_make_box_quad(base, source->quad.face,
                                     (model_face_style){.flat_lit = true,
                                                        .has_tile = true,
                                                        .tile = source->quad.tile,
                                                        .coloured = source->quad.coloured,
                                                        .colour = source->quad.colour});
    for (int index = 0; index < 4; index++)
        skirt.quad.corners[index][1] -= MODEL_UNIT;
    skirt.is_box_face = false;
    return skirt;
}

static face_part make_face_part(const quad_part *source, unsigned flags) {
    const model_box bounds = model_get_quad_bounds(&source->quad);
    const karst_face side = source->quad.face;
    const int axis = (int)side / 2;
    face_part part = {.face = {.quad = source->quad, .is_box_face = source->is_box_face},
                      .bounds = bounds,
                      .extruded = model_box_extrude(bounds, side),
                      .condition = source->condition};
    model_face *face = &part.face;
    part.can_cover = normalize_rectangle(&face->quad, bounds) && !source->is_of_open_box;
    if (face->quad.projected)
        model_project_uvs(&face->quad);
    face->is_on_side = !face->quad.flat_lit && !(flags & MODEL_SNAPS_TO_GROUND) &&
                       bounds.low[axis] == bounds.high[axis] &&
                       bounds.low[axis] == (side % 2 ? MODEL_UNIT : 0);
    if (face->is_on_side)
        face->footprint = rasterize(bounds, axis, false);
    part.has_skirt = face->is_box_face && axis != 1 && bounds.low[1] <= 0 &&
                     !(flags & (MODEL_CLIMBABLE | MODEL_SNAPS_TO_GROUND | MODEL_FOLIAGE));
    if (part.has_skirt)
        part.skirt = make_skirt_face(face, bounds);
    return part;
}

// ---- Forms ----

typedef struct form_builder {
    const model_builder *builder;
    unsigned connections;
    size_t face_count;
    buffer groups[MODEL_GROUP_COUNT]; // of model_face
    buffer boxes[MODEL_BOX_ROLE_COUNT];
    buffer side_boxes[KARST_FACE_COUNT]; // the rectangles on each side, extruded outwards
    model_box free_bounds;               // of the quads that belong to no box
} form_builder;

static void append_face(form_builder *form, int group, const model_face *face) {
    BUFFER_APPEND(model_face, &form->groups[group], *face);
    form->face_count++;
}

static void add_face(form_builder *form, const face_part *part) {
    const model_face *face = &part->face;
    const karst_face side = face->quad.face;
    if (!face->is_box_face)
        form->free_bounds = model_box_union(form->free_bounds, part->bounds);
    else if (model_boxes_contain(list_boxes(&form->boxes[MODEL_BOX_VOLUME]), part->extruded))
        return;
    if (form->builder->flags & MODEL_INVISIBLE)
        return;
    if (face->is_on_side && part->can_cover)
        BUFFER_APPEND(model_box, &form->side_boxes[side], part->extruded);
    append_face(form,
                face->is_on_side      ? (int)side
                : face->quad.flat_lit ? MODEL_GROUP_FLAT
                                      : MODEL_GROUP_INNER + (int)side / 2,
                face);
    if (part->has_skirt)
        append_face(form, MODEL_GROUP_SKIRT, &part->skirt);
}

static bool has_role(const model_builder *builder, model_box_role role) {
    FOR_BUFFER (const box_part, part, builder->boxes)
        if (part->role == role)
            return true;
    return false;
}

static void copy_boxes(buffer *target, const buffer *source) {
    FOR_BUFFER (const model_box, box, *source)
        BUFFER_APPEND(model_box, target, *box);
}

static void add_default_boxes(form_builder *form) {
    const model_builder *builder = form->builder;
    buffer *volume = &form->boxes[MODEL_BOX_VOLUME], *selection = &form->boxes[MODEL_BOX_SELECTION];
    if (!has_role(builder, MODEL_BOX_SELECTION)) {
        copy_boxes(selection, volume);
        if (!model_box_is_empty(form->free_bounds))
            BUFFER_APPEND(model_box, selection,
                          model_box_intersect(form->free_bounds, MODEL_FULL_BOX));
    }
    if (!has_role(builder, MODEL_BOX_COLLISION))
        copy_boxes(&form->boxes[MODEL_BOX_COLLISION], selection);
    if (builder->flags & MODEL_PASSABLE)
        form->boxes[MODEL_BOX_COLLISION].size = 0;
    if (!volume->size)
        copy_boxes(volume, selection);
    if (builder->flags & (MODEL_FOLIAGE | MODEL_INVISIBLE))
        volume->size = 0;
}

static void build_form(form_builder *form, const buffer *faces) {
    FOR_BUFFER (const box_part, part, form->builder->boxes)
        if (is_selected(part->condition, form->connections))
            BUFFER_APPEND(model_box, &form->boxes[part->role], part->box);
    FOR_BUFFER (const face_part, part, *faces)
        if (is_selected(part->condition, form->connections))
            add_face(form, part);
    add_default_boxes(form);
}

// Calls `visit` for each buffer of `form`.
static void visit_buffers(form_builder *form, void (*visit)(buffer *, void *), void *context) {
    for (size_t index = 0; index < COUNT_OF(form->groups); index++)
        visit(&form->groups[index], context);
    for (size_t index = 0; index < COUNT_OF(form->boxes); index++)
        visit(&form->boxes[index], context);
    for (size_t index = 0; index < COUNT_OF(form->side_boxes); index++)
        visit(&form->side_boxes[index], context);
}

static void copy_heap(buffer *target, void *source) { target->heap = ((buffer *)source)->heap; }

static void measure_buffer(buffer *measured, void *context) {
    buffer *total = context;
    total->size += measured->size;
    total->failed |= measured->failed;
}

static void free_buffer(buffer *buffer, void *) {
    if (buffer->bytes) // most are empty
        buffer_free(buffer);
}

// ---- The model ----

// Copies `source` to `*cursor`, advances that, and returns the copy.
static const void *store_buffer(uint8_t **cursor, const buffer *source) {
    uint8_t *copy = *cursor;
    if (source->size)
        memcpy(copy, source->bytes, source->size);
    *cursor += source->size;
    return copy;
}

static model_box_list store_boxes(uint8_t **cursor, const buffer *source) {
    return (model_box_list){store_buffer(cursor, source), list_boxes(source).count};
}

static uint16_t round_to_sixteenths(int coordinate) {
    return (uint16_t)((clamp_int(coordinate, 0, MODEL_UNIT) + MODEL_SIXTEENTH / 2) /
                      MODEL_SIXTEENTH);
}

static void store_vertices(uint8_t **cursor, const model_quad *quad) {
    for (int index = 0; index < 4; index++, *cursor += sizeof(model_vertex)) {
        const int16_t *at = quad->corners[index];
        const model_vertex vertex = {
            .position = {at[0], at[1], at[2]},
            .uv = {quad->uvs[index][0], quad->uvs[index][1]},
            .face = quad->face,
            .weights = {round_to_sixteenths(at[get_width_axis(quad->face / 2)]),
                        round_to_sixteenths(at[get_height_axis(quad->face / 2)])}};
        memcpy(*cursor, &vertex, sizeof vertex);
    }
}

// Returns true if the side is closed.
static bool compute_cover(const form_builder *source, karst_face side, model_footprint *cover) {
    FOR_BUFFER (const model_box, box, source->side_boxes[side]) {
        const model_footprint covered = rasterize(*box, (int)side / 2, true);
        for (size_t row = 0; row < COUNT_OF(covered.rows); row++)
            cover->rows[row] |= covered.rows[row];
    }
    model_box whole = MODEL_FULL_BOX;
    whole.low[side / 2] = whole.high[side / 2] = side % 2 ? MODEL_UNIT : 0;
    if (!model_boxes_contain(list_boxes(&source->side_boxes[side]), model_box_extrude(whole, side)))
        return false;
    memset(cover, UINT8_MAX, sizeof *cover);
    return true;
}

static void store_form(block_model *model, model_form *form, const form_builder *source,
                       uint8_t **cursor) {
    form->faces = (const model_face *)(const void *)*cursor;
    for (int group = 0; group < MODEL_GROUP_COUNT; group++) {
        store_buffer(cursor, &source->groups[group]);
        form->group_starts[group + 1] =
            form->group_starts[group] + (int)BUFFER_COUNT(model_face, source->groups[group]);
    }
    model->has_skirt |= source->groups[MODEL_GROUP_SKIRT].size > 0;
    form->vertices = (const model_vertex *)(const void *)*cursor;
    for (size_t index = 0; index < source->face_count; index++) {
        store_vertices(cursor, &form->faces[index].quad);
        model->has_styles |= model_quad_has_style(&form->faces[index].quad);
    }
    form->volume = store_boxes(cursor, &source->boxes[MODEL_BOX_VOLUME]);
    form->collision = store_boxes(cursor, &source->boxes[MODEL_BOX_COLLISION]);
    form->selection = store_boxes(cursor, &source->boxes[MODEL_BOX_SELECTION]);
    form->bounds = MODEL_EMPTY_BOX;
    for (int index = 0; index < form->selection.count; index++)
        form->bounds = model_box_union(form->bounds, form->selection.boxes[index]);
    for (karst_face side = 0; side < KARST_FACE_COUNT; side++) {
        model->covered_faces |= (uint8_t)((source->side_boxes[side].size > 0) << side);
        if (!compute_cover(source, side, &form->covers[side]))
            model->closed_faces &= (uint8_t)~(1U << side);
    }
}

static bool is_plain_cube(const block_model *model) {
    const model_form *form = model->forms;
    bool is_plain = model->closed_faces == MODEL_ALL_FACES && !model->arm_faces &&
                    form->group_starts[MODEL_GROUP_SKIRT] == KARST_FACE_COUNT;
    for (int index = 0; is_plain && index < KARST_FACE_COUNT; index++) {
        const model_quad *quad = &form->faces[index].quad;
        is_plain = quad->projected && !quad->coloured && quad->tile == MODEL_BLOCK_TILE;
    }
    return is_plain;
}

static uint8_t find_arm_faces(const model_builder *builder) {
    unsigned faces = 0;
    FOR_BUFFER (const quad_part, part, builder->quads)
        faces |= part->condition.connected | part->condition.unconnected;
    FOR_BUFFER (const box_part, part, builder->boxes)
        faces |= part->condition.connected | part->condition.unconnected;
    return faces & MODEL_HORIZONTAL_FACES;
}

static void store_model(block_model *model, const form_builder *forms) {
    uint8_t *cursor = (uint8_t *)(model->forms + model->form_count);
    for (int index = 0; index < model->form_count; index++)
        store_form(model, &model->forms[index], &forms[index], &cursor);
    model->is_cube = is_plain_cube(model);
    if (model->closed_faces == MODEL_ALL_FACES)
        model->flags |= MODEL_EXCLUDES_WATER;
}

block_model *model_finalize(const model_builder *builder) {
    const uint8_t arm_faces = find_arm_faces(builder);
    const unsigned form_count = arm_faces ? MODEL_MAX_FORMS : 1;
    buffer faces = {.heap = builder->quads.heap};
    FOR_BUFFER (const quad_part, part, builder->quads)
        BUFFER_APPEND(face_part, &faces, make_face_part(part, builder->flags));
    form_builder forms[MODEL_MAX_FORMS];
    buffer total = {.heap = builder->quads.heap,
                    .size = sizeof(block_model) + form_count * sizeof(model_form),
                    .failed = builder->quads.failed || builder->boxes.failed || faces.failed};
    for (unsigned index = 0; index < form_count; index++) {
        forms[index] = (form_builder){.builder = builder,
                                      .connections = (index & 3) | (index & ~3U) << 2,
                                      .free_bounds = MODEL_EMPTY_BOX};
        visit_buffers(&forms[index], copy_heap, &total);
        build_form(&forms[index], &faces);
        visit_buffers(&forms[index], measure_buffer, &total);
        total.size += forms[index].face_count * 4 * sizeof(model_vertex);
    }
    buffer_free(&faces);
    block_model *model =
        total.failed ? nullptr : heap_allocate_zeroed(builder->quads.heap, 1, total.size);
    if (model) {
        *model = (block_model){.flags = builder->flags,
                               .closed_faces = MODEL_ALL_FACES,
                               .arm_faces = arm_faces,
                               .connectable_faces = builder->connectable_faces,
                               .connection_group = builder->connection_group,
                               .form_count = (int)form_count};
        store_model(model, forms);
    }
    for (unsigned index = 0; index < form_count; index++)
        visit_buffers(&forms[index], free_buffer, nullptr);
    return model;
}

#include "grid/state_model.h"

#include "grid/state_traits.h"

#include <stdlib.h>
#include <xxhash.h>

typedef struct part_source {
    model_builder *builder;
    const content *content;
    const block_def *def;
} part_source;

static int16_t convert_coordinate(float sixteenths) {
    return (int16_t)lroundf(sixteenths * MODEL_SIXTEENTH);
}

static uint8_t convert_uv(float sixteenths) {
    return (uint8_t)lroundf(sixteenths * KARST_MODEL_TILE_UNIT / 16);
}

static bool has_nonzero(const float *values, int count) {
    while (count > 0 && values[count - 1] == 0)
        count--;
    return count > 0;
}

static uint16_t resolve_tile(const part_source *source, const char *name) {
    return name ? (uint16_t)def_find_tile(source->content, source->def, name) : MODEL_BLOCK_TILE;
}

// Also selects the condition of `desc` for the part that is added next.
static model_box convert_box(model_builder *builder, const karst_box_desc *desc) {
    builder->condition = (model_condition){
        (uint8_t)(desc->connected | desc->arm << KARST_FACE_NORTH), (uint8_t)desc->unconnected};
    model_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = convert_coordinate(desc->bounds[axis]);
        box.high[axis] = convert_coordinate(desc->bounds[axis + 3]);
    }
    return box;
}

static void add_box(const part_source *source, const karst_box_desc *desc) {
    model_face_style styles[KARST_FACE_COUNT];
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        model_face_style *style = &styles[face];
        *style = (model_face_style){.hidden = desc->hidden >> face & 1,
                                    .flat_lit = desc->flat_lit,
                                    .has_tile = desc->tiles[face] != nullptr,
                                    .has_uv = has_nonzero(desc->uv[face], 4),
                                    .tile = resolve_tile(source, desc->tiles[face])};
        style->coloured = desc->tint && colour_parse(desc->tint, &style->colour);
        for (int edge = 0; edge < 4; edge++)
            style->uv[edge] = convert_uv(desc->uv[face][edge]);
    }
    model_add_box(source->builder, convert_box(source->builder, desc), styles);
}

static void add_bounds(model_builder *builder, model_box_role role, const karst_box_desc *boxes,
                       size_t count, bool arms) {
    for (size_t index = 0; index < count; index++)
        if (boxes[index].arm == arms)
            model_add_bounds(builder, role, convert_box(builder, &boxes[index]));
}

// Adds either the boxes that are arms, or the others.
static void add_boxes(const part_source *source, const karst_case_desc *item, bool arms) {
    for (size_t index = 0; index < item->box_count; index++)
        if (item->boxes[index].arm == arms)
            add_box(source, &item->boxes[index]);
    add_bounds(source->builder, MODEL_BOX_SELECTION, item->selection, item->selection_count, arms);
    add_bounds(source->builder, MODEL_BOX_COLLISION, item->collision, item->collision_count, arms);
    source->builder->condition = (model_condition){};
}

// Returns the face nearest to the normal of `quad`. A tie, as on a roof, goes to the top or bottom.
static karst_face find_nearest_face(const model_quad *quad) {
    const int16_t (*at)[3] = quad->corners;
    int normal[3], nearest = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        normal[axis] = (at[2][u] - at[0][u]) * (at[3][v] - at[1][v]) -
                       (at[2][v] - at[0][v]) * (at[3][u] - at[1][u]);
    }
    for (int axis = 0; axis < 3; axis++)
        nearest = abs(normal[axis]) > abs(normal[nearest]) ? axis : nearest;
    return (karst_face)(2 * nearest + (normal[nearest] > 0));
}

static void add_quad(const part_source *source, const karst_quad_desc *desc) {
    model_quad quad = {
        .projected = true, .flat_lit = desc->flat_lit, .tile = resolve_tile(source, desc->tile)};
    quad.coloured = desc->tint && colour_parse(desc->tint, &quad.colour);
    for (int corner = 0; corner < 4; corner++) {
        for (int axis = 0; axis < 3; axis++)
            quad.corners[corner][axis] = convert_coordinate(desc->corners[corner][axis]);
        for (int axis = 0; axis < 2; axis++)
            quad.uvs[corner][axis] = convert_uv(desc->uv[corner][axis]);
        quad.projected &= !has_nonzero(desc->uv[corner], 2);
    }
    // Foliage is shaded as the ground under it is.
    const bool is_foliage = source->builder->flags & MODEL_FOLIAGE;
    quad.face = (uint8_t)(is_foliage ? KARST_FACE_TOP : find_nearest_face(&quad));
    model_add_quad(source->builder, quad);
}

static void add_voxels(model_builder *builder, const karst_case_desc *item) {
    karst_colour palette[UINT8_MAX + 1] = {};
    memcpy(palette + 1, item->colours, item->colour_count * sizeof *palette);
    const int *size = item->voxel_size;
    model_add_voxels(
        builder,
        &(model_voxels){{size[0], size[1], size[2]}, item->voxels, palette, MODEL_BLOCK_TILE});
}

static unsigned get_model_flags(const karst_case_desc *item) {
    return (item->passable || item->snaps_to_ground ? MODEL_PASSABLE : 0) |
           (item->climbable ? MODEL_CLIMBABLE : 0) |
           (item->snaps_to_ground ? MODEL_SNAPS_TO_GROUND : 0) |
           (item->invisible ? MODEL_INVISIBLE : 0) | (item->foliage ? MODEL_FOLIAGE : 0) |
           (item->watertight ? MODEL_EXCLUDES_WATER : 0);
}

static void add_parts(const part_source *source, const case_list *cases) {
    for (int turn = 0; turn < 4; turn++) {
        FOR_CASES (item, *cases)
            add_boxes(source, item, true);
        model_rotate(source->builder, 1, 1);
    }
    bool has_parts = false;
    FOR_CASES (item, *cases) {
        add_boxes(source, item, false);
        for (size_t index = 0; index < item->quad_count; index++)
            add_quad(source, &item->quads[index]);
        if (item->voxel_count)
            add_voxels(source->builder, item);
        has_parts |= item->box_count || item->quad_count || item->voxel_count || item->invisible;
    }
    if (!has_parts)
        model_add_box(source->builder, MODEL_FULL_BOX, nullptr);
}

void state_build_model(model_builder *builder, const content *content, const block_def *def,
                       block_state state) {
    if (def->shape == KARST_SHAPE_WATER || def->shape == KARST_SHAPE_NONE) {
        builder->flags = MODEL_PASSABLE; // water is meshed from its own channel
        return;
    }
    const karst_shape_desc *shape = def_get_shape(def);
    const case_list cases = state_list_cases(shape, state);
    FOR_CASES (item, cases)
        builder->flags |= get_model_flags(item);
    add_parts(&(part_source){builder, content, def}, &cases);
    if (shape->group)
        builder->connection_group = XXH32(shape->group, strlen(shape->group), 0) | 1;
    if (shape->connects)
        builder->connectable_faces = (uint8_t)shape->connects;

    FOR_CASES (item, cases)
        if (item->flip)
            model_mirror(builder, (int)item->flip - KARST_FLIP_X);
    const int axis = state_get_axis(shape, state);
    if (axis != 1)
        model_rotate(builder, 2 - axis, 1);
    model_rotate(builder, 1, state_get_rotation(shape, state).quarter_turns);
}

#include "grid/state_traits.h"

#include "grid/liquid.h"
#include "grid/state_condition.h"

case_list state_list_cases(const karst_shape_desc *shape, block_state state) {
    case_list list = {{&shape->base}, 1};
    for (size_t index = 0; index < shape->case_count; index++)
        if (state_matches(shape, state, shape->cases[index].when, nullptr))
            list.cases[list.count++] = &shape->cases[index];
    return list;
}

int def_find_tile(const content *content, const block_def *def, const char *name) {
    for (int face = 0; name[0] == '@' && face < KARST_FACE_COUNT; face++)
        if (strcmp(name + 1, face_names[face]) == 0)
            return def->tiles[face];
    return content_find_tile(content, name);
}

// Rotates the tiles of an upright log so that its ends face along `axis`.
static void rotate_tiles_to_axis(karst_block_info *info, int axis) {
    for (int side = 0; side < 2; side++) {
        uint16_t end = info->tiles[KARST_FACE_BOTTOM + side];
        info->tiles[KARST_FACE_BOTTOM + side] = info->tiles[2 * axis + side];
        info->tiles[2 * axis + side] = end;
    }
    if (axis == 0)
        info->turned_faces = 1 << KARST_FACE_BOTTOM | 1 << KARST_FACE_TOP | 1 << KARST_FACE_NORTH |
                             1 << KARST_FACE_SOUTH;
    else if (axis == 2)
        info->turned_faces = 1 << KARST_FACE_WEST | 1 << KARST_FACE_EAST;
}

// Maps positions and faces from a shape's own frame to that of one state.
typedef struct state_frame {
    unsigned flipped_axes;
    grid_transform rotation;
} state_frame;

static karst_face orient_face(karst_face face, state_frame frame) {
    return transform_face(face ^ (frame.flipped_axes >> face / 2 & 1), frame.rotation);
}

static karst_text_area orient_text_area(const float bounds[6], state_frame frame) {
    karst_text_area area = {.face = orient_face(KARST_FACE_NORTH, frame)};
    for (int axis = 0; axis < 3; axis++) {
        const karst_face low_face = orient_face((karst_face)(2 * axis), frame);
        const float low = bounds[axis] / 16, high = bounds[axis + 3] / 16;
        area.low[low_face / 2] = low_face % 2 ? 1 - high : low;
        area.high[low_face / 2] = low_face % 2 ? 1 - low : high;
    }
    return area;
}

static void apply_case(block_variant *variant, const content *content, const karst_case_desc *item,
                       state_frame frame) {
    static const karst_face support_faces[] = {[KARST_SUPPORT_FLOOR] = KARST_FACE_BOTTOM,
                                               [KARST_SUPPORT_CEILING] = KARST_FACE_TOP,
                                               [KARST_SUPPORT_WALL] = KARST_FACE_SOUTH};
    karst_block_info *info = &variant->info;
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        if (item->tiles[face])
            info->tiles[face] = (uint16_t)def_find_tile(content, variant->def, item->tiles[face]);
    info->glow = (karst_colour){(uint8_t)max_int(info->glow.red, item->light[0]),
                                (uint8_t)max_int(info->glow.green, item->light[1]),
                                (uint8_t)max_int(info->glow.blue, item->light[2])};
    if (item->support)
        variant->support_face = orient_face(support_faces[item->support], frame);
    if (item->item_count)
        info->item_count = item->item_count;
    if (item->text[3] > item->text[0]) {
        info->has_text = true;
        info->text_area = orient_text_area(item->text, frame);
    }
    info->is_replaceable |= item->replaceable;
    info->is_waterlogged |= item->waterlogged;
}

// Finds the adjacent cells of a block that spans cells. Only its first cell counts as an item.
static void derive_span(block_variant *variant, const karst_shape_desc *shape) {
    const int span = shape_find_span(shape);
    if (span < 0)
        return;
    variant->info.cell_count = property_count_values(&shape->properties[span]);
    if (variant->state.values[span])
        variant->info.item_count = 0;
    const int3 offset = state_get_offset(shape, variant->state);
    block_state other = variant->state;
    for (other.values[span] = 0; other.values[span] < variant->info.cell_count;
         other.values[span]++)
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            if (int3_equal(state_get_offset(shape, other), int3_add(offset, get_face_normal(face))))
                variant->linked_faces |= (uint8_t)(1 << face);
}

void variant_derive_traits(block_variant *variant, const content *content) {
    const block_def *def = variant->def;
    const karst_shape_desc *shape = def_get_shape(def);
    karst_block_info *info = &variant->info;
    *info = (karst_block_info){.name = variant->text,
                               .base_name = def->name,
                               .shape = variant->model->is_cube && def->shape != KARST_SHAPE_LOG
                                            ? KARST_SHAPE_CUBE
                                            : def->shape,
                               .opacity = def->opacity,
                               .tint = variant->state.tinted ? variant->state.tint : def->tint,
                               .glow = def->glow,
                               .sounds = def->sounds,
                               .category = def->category,
                               .cell_count = 1,
                               .item_count = 1,
                               .is_usable = shape->use || def->usable};
    if (def_get_liquid(def))
        info->shape = KARST_SHAPE_WATER;
    memcpy(info->tiles, def->tiles, sizeof def->tiles);
    variant->support_face = KARST_FACE_COUNT;

    const case_list cases = state_list_cases(shape, variant->state);
    state_frame frame = {.rotation = state_get_rotation(shape, variant->state)};
    FOR_CASES (item, cases)
        frame.flipped_axes ^= 1U << item->flip >> 1;
    FOR_CASES (item, cases)
        apply_case(variant, content, item, frame);
    derive_span(variant, shape);

    rotate_tiles_to_axis(info, state_get_axis(shape, variant->state));
    const karst_block_info unrotated = *info;
    for (karst_face face = 0; !shape->fixed_tiles && face < KARST_FACE_COUNT; face++)
        info->tiles[transform_face(face, frame.rotation)] = unrotated.tiles[face];
}

#include "grid/block_model.h"

#include "base/coords.h"

#include <string.h>

model_box model_box_union(model_box a, model_box b) {
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = (int16_t)min_int(a.low[axis], b.low[axis]);
        a.high[axis] = (int16_t)max_int(a.high[axis], b.high[axis]);
    }
    return a;
}

model_box model_box_intersect(model_box a, model_box b) {
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = (int16_t)max_int(a.low[axis], b.low[axis]);
        a.high[axis] = (int16_t)min_int(a.high[axis], b.high[axis]);
    }
    return a;
}

model_box model_get_quad_bounds(const model_quad *quad) {
    const int16_t (*at)[3] = quad->corners;
    model_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        const int a = at[0][axis], b = at[1][axis], c = at[2][axis], d = at[3][axis];
        bounds.low[axis] = (int16_t)min_int(min_int(a, b), min_int(c, d));
        bounds.high[axis] = (int16_t)max_int(max_int(a, b), max_int(c, d));
    }
    return bounds;
}

bool model_quad_has_style(const model_quad *quad) {
    bool is_sloped = false;
    for (int index = 1; index < 4; index++)
        is_sloped |= quad->corners[index][quad->face / 2] != quad->corners[0][quad->face / 2];
    return quad->coloured || quad->tile != MODEL_BLOCK_TILE || (is_sloped && !quad->flat_lit);
}

static bool has_volume(model_box box) {
    return box.low[0] < box.high[0] && box.low[1] < box.high[1] && box.low[2] < box.high[2];
}

// Subtracts the first box that overlaps `region`, and tests the remainder against the later ones.
// NOLINTNEXTLINE(misc-no-recursion): each level has fewer boxes
bool model_boxes_contain(model_box_list list, model_box region) {
    if (!has_volume(region))
        return true;
    for (int index = 0; index < list.count; index++) {
        const model_box overlap = model_box_intersect(region, list.boxes[index]);
        if (!has_volume(overlap))
            continue;
        const model_box_list later = {list.boxes + index + 1, list.count - index - 1};
        for (int axis = 0; axis < 3; axis++) {
            model_box before = region, after = region;
            before.high[axis] = region.low[axis] = overlap.low[axis];
            after.low[axis] = region.high[axis] = overlap.high[axis];
            if (!model_boxes_contain(later, before) || !model_boxes_contain(later, after))
                return false;
        }
        return true;
    }
    return false;
}

// ---- Equality ----

static bool has_corner(const model_quad *quad, const int16_t corner[3], const uint8_t uv[2]) {
    for (int index = 0; index < 4; index++)
        if (memcmp(quad->corners[index], corner, sizeof *quad->corners) == 0 &&
            memcmp(quad->uvs[index], uv, sizeof *quad->uvs) == 0)
            return true;
    return false;
}

static bool are_quads_equal(const model_quad *a, const model_quad *b) {
    bool equal = a->face == b->face && a->tile == b->tile && a->flat_lit == b->flat_lit &&
                 a->coloured == b->coloured &&
                 (!a->coloured || memcmp(&a->colour, &b->colour, sizeof a->colour) == 0);
    for (int index = 0; equal && index < 4; index++)
        equal = has_corner(b, a->corners[index], a->uvs[index]);
    return equal;
}

static bool has_boxes(model_box_list list, model_box_list subset) {
    for (int index = 0; index < subset.count; index++)
        if (!model_boxes_contain(list, subset.boxes[index]))
            return false;
    return true;
}

static bool is_subset(const model_form *subset, const model_form *form) {
    const model_face *end = form->faces + form->group_starts[MODEL_GROUP_COUNT];
    for (int index = 0; index < subset->group_starts[MODEL_GROUP_COUNT]; index++) {
        const model_face *face = form->faces;
        while (face < end && !are_quads_equal(&subset->faces[index].quad, &face->quad))
            face++;
        if (face == end)
            return false;
    }
    return has_boxes(form->volume, subset->volume) &&
           has_boxes(form->collision, subset->collision) &&
           has_boxes(form->selection, subset->selection);
}

bool model_equals(const block_model *a, const block_model *b) {
    bool equal = a->flags == b->flags && a->arm_faces == b->arm_faces &&
                 a->connection_group == b->connection_group &&
                 (!a->connection_group || a->connectable_faces == b->connectable_faces);
    for (int index = 0; equal && index < a->form_count; index++)
        equal = is_subset(&a->forms[index], &b->forms[index]) &&
                is_subset(&b->forms[index], &a->forms[index]);
    return equal;
}

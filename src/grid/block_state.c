#include "grid/block_state.h"

int shape_find_property(const karst_shape_desc *shape, const char *name) {
    for (size_t index = 0; index < shape->property_count; index++)
        if (strcmp(shape->properties[index].name, name) == 0)
            return (int)index;
    return -1;
}

int shape_find_span(const karst_shape_desc *shape) {
    static const karst_property_desc empty;
    for (size_t index = 0; index < shape->property_count; index++)
        if (memcmp(shape->properties[index].offsets, empty.offsets, sizeof empty.offsets) != 0)
            return (int)index;
    return -1;
}

int property_count_values(const karst_property_desc *property) {
    int count = 0;
    while (count < KARST_MAX_PROPERTY_VALUES && property->values[count])
        count++;
    return count;
}

int property_find_value(const karst_property_desc *property, const char *value) {
    for (int index = 0, count = property_count_values(property); index < count; index++)
        if (strcmp(property->values[index], value) == 0)
            return index;
    return -1;
}

const char *state_get_value(const karst_shape_desc *shape, block_state state, const char *key) {
    const int index = shape_find_property(shape, key);
    return index < 0 ? "" : shape->properties[index].values[state.values[index]];
}

bool state_set_value(const karst_shape_desc *shape, block_state *state, const char *key,
                     const char *value) {
    const int index = shape_find_property(shape, key);
    const int value_index = index < 0 ? -1 : property_find_value(&shape->properties[index], value);
    if (value_index >= 0)
        state->values[index] = (uint8_t)value_index;
    return value_index >= 0;
}

bool state_advance(const karst_shape_desc *shape, block_state *state) {
    for (size_t index = 0; index < shape->property_count; index++) {
        if (++state->values[index] < property_count_values(&shape->properties[index]))
            return true;
        state->values[index] = 0;
    }
    return false;
}

grid_transform state_get_rotation(const karst_shape_desc *shape, block_state state) {
    static const int quarter_turns[KARST_FACE_COUNT + 1] = {
        [KARST_FACE_EAST] = 1, [KARST_FACE_SOUTH] = 2, [KARST_FACE_WEST] = 3};
    return (grid_transform){
        .quarter_turns = quarter_turns[facing_parse(state_get_value(shape, state, "facing"))]};
}

int state_get_axis(const karst_shape_desc *shape, block_state state) {
    const char *axis = state_get_value(shape, state, "axis");
    return strcmp(axis, "x") == 0 ? 0 : strcmp(axis, "z") == 0 ? 2 : 1;
}

int3 state_get_offset(const karst_shape_desc *shape, block_state state) {
    const int span = shape_find_span(shape);
    if (span < 0)
        return (int3){};
    const int *offset = shape->properties[span].offsets[state.values[span]];
    return transform_vector((int3){offset[0], offset[1], offset[2]},
                            state_get_rotation(shape, state));
}

static grid_transform make_step(bool is_mirror) {
    return is_mirror ? (grid_transform){.mirror = KARST_MIRROR_X}
                     : (grid_transform){.quarter_turns = 1};
}

const char *property_transform_value(const karst_property_desc *property, int index, bool is_mirror,
                                     char scratch[STATE_WORD_SIZE]) {
    const char *listed = is_mirror ? property->mirrored[index] : property->rotated[index];
    return listed ? listed
                  : transform_state_value(property->name, property->values[index],
                                          make_step(is_mirror), scratch);
}

static block_state apply_step(const karst_shape_desc *shape, block_state state, bool is_mirror) {
    block_state result = state;
    for (size_t index = 0; index < shape->property_count; index++) {
        const karst_property_desc *property = &shape->properties[index];
        char scratch[STATE_WORD_SIZE];
        state_set_value(
            shape, &result, transform_state_key(property->name, make_step(is_mirror)),
            property_transform_value(property, state.values[index], is_mirror, scratch));
    }
    return result;
}

block_state state_transform(const karst_shape_desc *shape, block_state state,
                            grid_transform transform) {
    if (transform.mirror)
        state = apply_step(shape, state, true);
    // Negating z is negating x, then a half turn.
    const int turn_count = (transform.quarter_turns + 2 * (transform.mirror == KARST_MIRROR_Z)) & 3;
    for (int turn = 0; turn < turn_count; turn++)
        state = apply_step(shape, state, false);
    return state;
}

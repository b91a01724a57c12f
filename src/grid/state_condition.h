// The conditions and assignments in a shape's cases and rules: "key=value|value,key=value". A key
// or a value may be a variable, such as "@face".
#pragma once

#include "grid/block_state.h"

typedef enum click_variable {
    CLICK_FACE, // the normal of the clicked surface
    CLICK_AXIS, // the axis of that normal
    CLICK_LOOK, // the horizontal view direction
    CLICK_BACK, // its opposite
    CLICK_HALF, // the half of the cell that was clicked: bottom or top
    CLICK_SIDE, // the same, as the viewer sees it: left or right
    CLICK_VARIABLE_COUNT,
} click_variable;

typedef struct condition_variables {
    const char *click[CLICK_VARIABLE_COUNT];
    // "@same" is the value of the same key in this state.
    const karst_shape_desc *own_shape;
    block_state own_state;
} condition_variables;

// `text` may be null, and so may `variables` if `text` uses none.
bool state_matches(const karst_shape_desc *shape, block_state state, const char *text,
                   const condition_variables *variables);

// Skips the assignments whose variable is not a value of their property.
void state_assign(const karst_shape_desc *shape, block_state *state, const char *text,
                  const condition_variables *variables);

typedef enum condition_option {
    CONDITION_HAS_CLICK = 1 << 0,
    CONDITION_HAS_SAME = 1 << 1,
    CONDITION_IS_ASSIGNMENT = 1 << 2,
} condition_option;

// Fails unless `text` uses only the properties of `shape`, and the variables that `options` allow.
[[nodiscard]] bool condition_validate(const karst_shape_desc *shape, const char *text,
                                      unsigned options, karst_error *error);

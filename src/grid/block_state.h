// A block's state: a value for each property of its shape, and a tint.
#pragma once

#include "grid/content.h"
#include "grid/grid_transform.h"

#include <string.h>

// Zero is the default state.
typedef struct block_state {
    uint8_t values[KARST_MAX_PROPERTIES]; // by property: an index into its values
    bool tinted;
    karst_colour tint;
} block_state;

// Each returns an index, or -1.
int shape_find_property(const karst_shape_desc *shape, const char *name);
int shape_find_span(const karst_shape_desc *shape); // the property that has offsets
int property_find_value(const karst_property_desc *property, const char *value);

int property_count_values(const karst_property_desc *property);

// Returns "" if `shape` has no property `key`.
const char *state_get_value(const karst_shape_desc *shape, block_state state, const char *key);

// Returns false, and changes nothing, if `shape` has no such property or value.
bool state_set_value(const karst_shape_desc *shape, block_state *state, const char *key,
                     const char *value);

static inline bool state_values_equal(block_state a, block_state b) {
    return memcmp(a.values, b.values, sizeof a.values) == 0;
}

// Enumerates the states of `shape`. Returns false once `state` wraps to the default.
bool state_advance(const karst_shape_desc *shape, block_state *state);

// Returns the rotation that takes a block from facing north to the facing of `state`.
grid_transform state_get_rotation(const karst_shape_desc *shape, block_state state);

// Returns the index of the axis that the block's y axis lies along.
int state_get_axis(const karst_shape_desc *shape, block_state state);

// Returns the offset of the cell of `state` from the block's first cell.
int3 state_get_offset(const karst_shape_desc *shape, block_state state);

// Returns what the value at `index` becomes after one quarter turn, or if `is_mirror`, after
// negating x. The result may be `scratch`.
const char *property_transform_value(const karst_property_desc *property, int index, bool is_mirror,
                                     char scratch[STATE_WORD_SIZE]);

block_state state_transform(const karst_shape_desc *shape, block_state state,
                            grid_transform transform);

// What a block's definition gives one of its states, apart from the model.
#pragma once

#include "grid/block_table.h"

// The cases of a shape that match one state, in order.
typedef struct case_list {
    const karst_case_desc *cases[KARST_MAX_SHAPE_CASES + 1];
    int count;
} case_list;

#define FOR_CASES(item, list)                                                                      \
    for (const karst_case_desc *const *item##_at = (list).cases, *item;                            \
         item##_at < (list).cases + (list).count && (item = *item##_at); item##_at++)

case_list state_list_cases(const karst_shape_desc *shape, block_state state);

// Returns the index of the tile `name`, which may be one of the tiles of `def`, or -1.
int def_find_tile(const content *content, const block_def *def, const char *name);

// Sets the `info`, `support_face` and `linked_faces` of `variant`, from its other fields.
void variant_derive_traits(block_variant *variant, const content *content);

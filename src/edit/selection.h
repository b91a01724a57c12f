// A set of cells: the public karst_selection.
#pragma once

#include "grid/sparse.h"

struct karst_selection {
    sparse cells; // 1 in each member, before `offset` is added
    buffer list;  // of the same cells, as int3
    int3 offset;
    karst_box box; // bounds the members, after `offset` is added
    size_t cell_count;
};

// Fails unless `box`, moved `count` times by `offset`, is inside the world.
[[nodiscard]] bool validate_translation(karst_box box, int3 offset, int count, karst_error *error);

[[nodiscard]] bool selection_create(karst_selection **selection, heap *heap, karst_error *error);

// `cell` must not be a member yet, and the selection must not have been translated.
[[nodiscard]] bool selection_add(karst_selection *selection, int3 cell, karst_error *error);

// What a model_builder stores. Private to the files that build models.
#pragma once

#include "base/coords.h"
#include "grid/model_builder.h"

typedef struct quad_part {
    model_quad quad;
    model_condition condition;
    bool is_box_face;
    bool is_of_open_box; // its box has hidden faces, so it closes no side of the cell
} quad_part;

typedef struct box_part {
    model_box box;
    model_condition condition;
    model_box_role role;
} box_part;

// Sets the `uvs` of `quad` to those that a cube's face has at the same positions.
void model_project_uvs(model_quad *quad);

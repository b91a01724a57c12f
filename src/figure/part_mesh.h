// Meshes one part of an entity type's model.
#pragma once

#include "grid/content.h"
#include "karst.h"

// As karst_model_part_get_mesh.
size_t part_mesh_build(const content *content, const karst_model_part *part,
                       karst_model_quad *quads, size_t capacity);

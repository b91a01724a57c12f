// Smooth normals for flowing water, which the shader animates downhill.
#pragma once

#include "render/mesh/faces.h"

// Replaces the `u` and `v` of each water vertex in `faces` that has a style with the x and z of its
// normal, as signed bytes. Returns false if out of memory.
[[nodiscard]] bool flow_normals_encode(vertex_list *faces, const karst_world *world);

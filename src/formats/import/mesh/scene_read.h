// Flattens a glTF, OBJ or STL scene into one triangle mesh.
#pragma once

#include "formats/import/import_job.h"
#include "formats/voxelizer/triangle_mesh.h"

enum { SCENE_MAX_DEPTH = 256, SCENE_MAX_TEXTURE_PIXELS = 1 << 28 };

typedef enum scene_format : uint8_t { SCENE_GLTF, SCENE_OBJ, SCENE_STL } scene_format;

// Appends the triangles of `job->file` to the empty `mesh`. Adds a note to `job->clip` for each
// unusable texture or material library.
[[nodiscard]] bool scene_read(triangle_mesh *mesh, const import_job *job, scene_format format);

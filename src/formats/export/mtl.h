// Writes the companion files of NAME.obj: NAME.mtl, and the images in NAME_textures.
#pragma once

#include "formats/export_job.h"
#include "formats/surface/materials.h"
#include "platform/path.h"

typedef struct mtl {
    const export_job *job;
    atomic_file output;
    char stem[PATH_SIZE]; // the path without its extension
    char path[PATH_SIZE + sizeof ".mtl"];
} mtl;

[[nodiscard]] bool mtl_begin(mtl *mtl, const export_job *job, karst_error *error);

// Returns NAME, sanitised to a single OBJ token.
const char *mtl_get_stem(const mtl *mtl);

// If `commit`, writes `materials`; otherwise removes the temporary file. Returns true if committed.
[[nodiscard]] bool mtl_end(mtl *mtl, material_table *materials, bool commit, karst_error *error);

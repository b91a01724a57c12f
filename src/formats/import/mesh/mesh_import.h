// Detects and imports the triangle mesh formats.
#pragma once

#include "formats/import/import_job.h"

// These formats have no signature, so each inspects the start of `job->file`.
bool is_gltf_file(const import_job *job);
bool is_obj_file(const import_job *job);
bool is_stl_file(const import_job *job);

// Imports `job->file`, whose format is `job->clip->model.format`: "glb", "gltf", "obj" or "stl".
[[nodiscard]] bool mesh_import(const import_job *job);

// Wavefront OBJ, with a material file and a directory of textures beside it.
#pragma once

#include "formats/export_job.h"

[[nodiscard]] bool obj_write(export_job *job, karst_error *error);

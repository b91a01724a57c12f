// Binary glTF 2.0, with its textures inside.
#pragma once

#include "formats/export_job.h"

[[nodiscard]] bool glb_write(export_job *job, karst_error *error);

// Binary STL, streamed as the triangles are generated.
#pragma once

#include "formats/export_job.h"

[[nodiscard]] bool stl_write(export_job *job, karst_error *error);

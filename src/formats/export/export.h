// Exports a box of cells in the format that the path's extension selects.
#pragma once

#include "formats/export_job.h"

// If the source cannot supply a chunk, this fails without setting `error`.
[[nodiscard]] bool export_box(export_job *job, karst_error *error);

// Records in `job`, which has its `desc`, what the format that `clip` was imported from implies.
void export_set_source_clip(export_job *job, const karst_clip *clip);

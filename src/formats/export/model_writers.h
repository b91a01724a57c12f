// The writers of voxel formats.
#pragma once

#include "formats/export_job.h"

[[nodiscard]] bool vox_write(export_job *job, karst_error *error);
[[nodiscard]] bool schem_write(export_job *job, karst_error *error);
[[nodiscard]] bool litematic_write(export_job *job, karst_error *error);
[[nodiscard]] bool mts_write(export_job *job, karst_error *error);

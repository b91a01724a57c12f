// A top-down shaded map as a PNG, with one pixel per column and north at the top.
#pragma once

#include "formats/export_job.h"

[[nodiscard]] bool map_write(export_job *job, karst_error *error);
[[nodiscard]] bool map_write_raw_heights(export_job *job, karst_error *error);

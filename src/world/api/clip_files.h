// What the export calls do with a clip file.
#pragma once

#include "karst.h"

// Whether `path`, which may be null, ends in KARST_CLIP_EXTENSION.
bool is_clip_file_path(const char *path);

// As karst_clip_export.
[[nodiscard]] bool world_export_clip_file(const karst_world *world, const karst_clip *clip,
                                          const karst_export_desc *desc, karst_error *error);

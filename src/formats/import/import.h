// Imports a model or a height map as a clip. The format is detected from the contents.
#pragma once

#include "edit/clip.h"

// Appends all of the file `path` to `bytes`. `error` does not name the file.
[[nodiscard]] bool import_read_file(const char *path, karst_progress progress, buffer *bytes,
                                    karst_error *error);

// Adds the clip's blocks to `blocks`. `desc->path`, if set, locates the files that `bytes` names.
[[nodiscard]] bool import_bytes(block_table *blocks, const void *bytes, size_t size,
                                const karst_import_desc *desc, karst_progress progress,
                                karst_clip **clip, karst_error *error);

// Likewise for `desc->box` of the world at `desc->path`, which is_foreign_world accepts.
[[nodiscard]] bool import_foreign_world(block_table *blocks, const karst_import_desc *desc,
                                        karst_progress progress, karst_clip **clip,
                                        karst_error *error);

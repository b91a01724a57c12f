// Reads the files that a mesh refers to, which must be in its own directory tree.
#pragma once

#include "base/buffer.h"

// Appends to `bytes` the buffer, material library or image that the file `mesh_path` calls `name`.
// `mesh_path` may be null, and then nothing is found. `error` names the reference.
[[nodiscard]] bool reference_read(const char *mesh_path, const char *name, karst_progress progress,
                                  buffer *bytes, karst_error *error);

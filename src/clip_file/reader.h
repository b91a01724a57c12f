// Decodes a clip file.
#pragma once

#include "clip_file/definitions.h"
#include "edit/clip.h"

// `file` need not be trusted. `target.notes` is ignored: the notes go to `clip`.
[[nodiscard]] bool clip_file_decode(karst_bytes file, definition_target target,
                                    progress_range progress, karst_clip **clip, karst_error *error);

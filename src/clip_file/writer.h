// Encodes a clip as a clip file.
#pragma once

#include "edit/clip.h"

// Appends the file to `output`, with only the channels of `layers`. It only reads `clip` and the
// variants that `clip` holds, so any thread may call it.
[[nodiscard]] bool clip_file_encode(const karst_clip *clip, karst_layers layers,
                                    progress_range progress, buffer *output, karst_error *error);

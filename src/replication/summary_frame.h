// The portable encoding of a chunk's summary: a frame whose entries are boxes.
#pragma once

#include "lod/summary.h"
#include "replication/patch_frame.h"

// Appends to `output` the frame of `boxes`, a buffer of summary_box.
[[nodiscard]] bool summary_frame_encode(frame_codec *codec, int3 chunk, const buffer *boxes,
                                        buffer *output, karst_error *error);

// Validates `frame` and registers its blocks. Returns a buffer of `pool`, or nullptr on failure.
[[nodiscard]] chunk_summary *summary_frame_decode(frame_codec *codec, const patch_frame *frame,
                                                  pool *pool, karst_error *error);

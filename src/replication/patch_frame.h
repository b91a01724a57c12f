// The portable encoding of patches, as docs/replication.md specifies it: a sequence of frames, each
// holding values for one chunk, with the names of its blocks and materials.
#pragma once

#include "base/compression.h"
#include "base/hash_table.h"
#include "grid/block_table.h"
#include "grid/delta.h"

// Scratch memory, allocated on first use. Initialize it with frame_codec_make.
typedef struct frame_codec {
    block_table *blocks;
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    hash_table block_indices, material_indices; // uint16_t keys
    buffer entries, body;
    buffer block_ids, material_ids; // uint16_t, by index in the frame
} frame_codec;

frame_codec frame_codec_make(block_table *blocks);
void frame_codec_free(frame_codec *codec);

// Appends to `output` the frame that sets `values` in `chunk`.
[[nodiscard]] bool frame_encode(frame_codec *codec, int3 chunk, const dense_patch *values,
                                buffer *output, karst_error *error);

// Hashes the uncompressed body of that frame, which depends on neither block ids nor zstd.
[[nodiscard]] bool frame_hash(frame_codec *codec, const dense_patch *values, uint64_t *hash,
                              karst_error *error);

typedef struct patch_frame {
    int3 chunk;
    bool is_compressed;
    uint32_t size;
    const uint8_t *body;
} patch_frame;

// Appends the frames of `patch` to `frames`, as patch_frame. Validates only their headers.
[[nodiscard]] bool frame_list(karst_bytes patch, buffer *frames, karst_error *error);

// Validates `frame`, registers its blocks, and overwrites `values` with the ones that it sets.
[[nodiscard]] bool frame_decode(frame_codec *codec, const patch_frame *frame, dense_patch *values,
                                karst_error *error);

// ---- Frames with other entries ----

// Between these calls, append the length of the entries and the entries to `codec->body`, and
// insert the ids that they name into the tables of indices. The second returns false if out of
// memory.
void frame_begin_body(frame_codec *codec);
[[nodiscard]] bool frame_end_body(frame_codec *codec);

// Appends to `output` the frame of that body.
[[nodiscard]] bool frame_write(frame_codec *codec, int3 chunk, buffer *output, karst_error *error);

// Fills `codec->block_ids` and `codec->material_ids`. `entries` are not validated.
[[nodiscard]] bool frame_read_body(frame_codec *codec, const patch_frame *frame,
                                   karst_bytes *entries, karst_error *error);

// The portable encoding of a world's definition, as docs/replication.md specifies it.
#pragma once

#include "base/blob.h"
#include "base/buffer.h"

// The stored values that define a world.
typedef struct world_metadata {
    int64_t seed;
    blob pack, recipe;
} world_metadata;

// Appends the encoding of `metadata` to `output`. A compact one is compressed against the baseline:
// the snapshot of the built-in pack.
[[nodiscard]] bool definition_encode(world_metadata metadata, bool is_compact, buffer *output,
                                     karst_error *error);

// The blobs of `metadata` point into `storage`. It does not validate their contents.
[[nodiscard]] bool definition_decode(karst_bytes encoded, buffer *storage, world_metadata *metadata,
                                     karst_error *error);

// Copies one chunk of a host's volume, with its border, into the mesher's input format.
#pragma once

#include "grid/cells.h"
#include "grid/light_volume.h"
#include "host/block_id_map.h"

typedef struct volume_reader {
    const block_id_map *block_id_map;
    pool *pool;
    simd_level simd;
    // Channel buffers, allocated on first use and reused. Only cells within MESH_PADDING of the
    // centre chunk are written.
    neighbourhood storage;
    neighbourhood around; // unowned references to the channels that the volume has
    light_volume light;
} volume_reader;

void volume_reader_init(volume_reader *reader, const block_id_map *block_id_map, pool *pool,
                        simd_level simd);

// Conservative test: returns true only if the chunk at `origin` has an empty mesh. It is several
// times faster than volume_read.
bool volume_has_empty_mesh(const block_id_map *block_id_map, const karst_volume *volume,
                           int3 origin);

// Fills the reader's `around` and `light` for the chunk at `origin`.
[[nodiscard]] bool volume_read(volume_reader *reader, const karst_volume *volume, int3 origin,
                               karst_error *error);

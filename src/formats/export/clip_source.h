// Adapts a clip to a cell_source, with its low corner at 0,0,0.
#pragma once

#include "edit/clip.h"
#include "grid/source.h"

typedef struct clip_source {
    cell_source cells;
    const karst_clip *clip;
    pool *pool;
    simd_level simd;
    hash_table
        chunks; // a cache of chunk_cells pointers by position, cleared after each unit of work
    bool out_of_memory;
} clip_source;

const cell_source *clip_source_open(clip_source *source, const karst_clip *clip, pool *pool,
                                    simd_level simd);
void clip_source_close(clip_source *source);

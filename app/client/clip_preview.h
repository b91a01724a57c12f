// A low-resolution preview of a clip: its surface, as at most MAX_PREVIEW_CUBES cubes.
#pragma once

#include "client/preview.h"

enum { MAX_PREVIEW_CUBES = 4096 };

typedef struct preview_cube {
    karst_cell low; // relative to the clip's low corner
    karst_block block;
} preview_cube;

typedef struct clip_preview {
    preview_cube cubes[MAX_PREVIEW_CUBES];
    int count;
    int32_t cube_size; // in cells
} clip_preview;

// Ground is previewed as a plain colour block. If allocation fails, `preview` is empty.
void clip_preview_build(clip_preview *preview, karst_world *world, const karst_clip *clip);

// Adds the cubes of `source` to `target`, with the clip's low corner in the cell `origin`.
void clip_preview_draw(const clip_preview *source, preview *target, karst_cell origin);

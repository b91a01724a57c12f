// The structure in a clip: its blocks other than plants, and the air that they enclose.
#pragma once

#include "edit/carve.h"
#include "edit/clip.h"

// The cells from `start` to `end` - 1 of one line. It is empty if `end` is 0.
typedef struct block_span {
    int32_t start, end;
} block_span;

// All coordinates are relative to the clip's low corner.
typedef struct clip_structure {
    const karst_clip *clip;
    int3 size;
    int lowest_y;        // of any block; size.y if there is none
    block_span *x_spans; // by y and z: from the first to the last block along x
    block_span *y_spans; // by z and x
    block_span *z_spans; // by y and x
} clip_structure;

// Close `structure` even if this fails.
[[nodiscard]] bool clip_structure_open(clip_structure *structure, const karst_clip *clip,
                                       progress_range progress, karst_error *error);
void clip_structure_close(clip_structure *structure);

// Air is interior if it lies between two blocks of its column, just above a floor, or between walls
// on both horizontal axes. The air under eaves and between stilts is therefore outside.
carve_role clip_structure_get_role(const clip_structure *structure, int3 cell);

// Makes each empty cell outside the structure of `clip` a void.
[[nodiscard]] bool clip_void_surroundings(karst_clip *clip, progress_range progress,
                                          karst_error *error);

// Converts a tool's preview into a scene's primitives, and draws its caption.
#pragma once

#include "client/preview.h"
#include "render/scene.h"
#include "ui/toolkit/painter.h"

// Each line is drawn twice: faintly without the depth test, and then with it.
enum { SCENE_LINES_PER_PREVIEW_LINE = 2 };

// The arrays that a scene points to.
typedef struct scene_arrays {
    scene_block *blocks;
    scene_quad *quads;
    scene_line *lines;
    scene_volume *volumes;
} scene_arrays;

// Appends to `arrays`, which must have the capacity, and advances the counts of `scene`.
void preview_view_append(const preview *preview, scene *scene, scene_arrays arrays);

void preview_view_draw_caption(const preview *preview, painter *painter);

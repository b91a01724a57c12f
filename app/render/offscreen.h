// Offscreen rendering of a fully loaded view.
#pragma once

#include "render/image.h"
#include "render/renderer.h"

// Replaces the renderer's meshes with all terrain in `scene`'s view. A `view` of 0 is set to the
// default. Fails if the view does not fit in the memory budget.
bool offscreen_load_view(renderer *renderer, karst_world *world, scene *scene,
                         karst_progress progress, karst_error *error);

bool offscreen_render(renderer *renderer, const scene *scene, image *image, karst_error *error);

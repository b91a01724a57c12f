// Removes whole trees, and leaves the logs of buildings.
#pragma once

#include "landscape/planner.h"

// Plans the removal of the tree whose trunk is in `cell`. Returns false if that is no tree.
bool remove_tree(landform_planner *planner, int3 cell);

// Removes the trees that stand where the draft of `tile` changes the surface.
void remove_undermined_trees(landform_planner *planner, int3 tile);

// Completes the Luanti nodes whose state depends on their neighbours.
#pragma once

#include "formats/model.h"

// Turns the invisible node above a door into its upper half, and each rail towards the rails beside
// it. Call it once `model` has all its cells.
[[nodiscard]] bool luanti_connect_nodes(model *model, input *file);

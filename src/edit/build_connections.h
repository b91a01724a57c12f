// Applies the blocks' connection rules to a shape, before its edit.
#pragma once

#include "edit/build.h"

// Fills `build->planned`, for the shape's cells and their neighbours. A box is left as given, and
// a roof's pieces are already connected.
[[nodiscard]] bool build_connect_blocks(build *build, chunk_reader reader, karst_error *error);

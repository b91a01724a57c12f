// Extends the outline of a shape's lowest layer down to whatever is beneath it.
#pragma once

#include "edit/build.h"

// Adds the cells of the foundation to `build->planned`. Returns false if out of memory.
[[nodiscard]] bool build_add_foundation(build *build, chunk_reader reader);

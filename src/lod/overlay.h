// Applies edits to LOD terrain. Only cells that differ from the generated chunk count, so placing
// one block changes nothing else.
#pragma once

#include "grid/cells.h"
#include "lod/palette.h"

// `generated` and `edited` must have their derived channels. `scratch` is overwritten. Running out
// of memory sets `failed` on the terrain's `boxes`.
void overlay_chunk(lod_terrain *terrain, int3 chunk, const chunk_cells *generated,
                   const chunk_cells *edited, lod_palette *palette, buffer *scratch);

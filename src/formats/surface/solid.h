// The surface of the union of all blocks and ground in a box. It is closed, with no T-junctions and
// no faces inside it, and each edge has exactly two faces.
#pragma once

#include "formats/surface/contour.h"
#include "formats/surface/export_walk.h"

// Emits the part of the surface that belongs to `chunk`.
[[nodiscard]] bool mesh_solid(export_chunk *chunk, triangle_sink sink, karst_error *error);

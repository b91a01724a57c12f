// Meshes streams, as a sheet that follows the ground at any slope and ends beneath its surface.
#pragma once

#include "mesh/water.h"

void streams_build(model_stream *stream, const water_masks *water);

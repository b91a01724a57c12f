// Meshes liquids other than water, by running the meshers of water on a liquid_layer.
#pragma once

#include "mesh/model_stream.h"

typedef struct liquid_mesher liquid_mesher;

// Returns whether a liquid may have faces in the centre chunk of `input`.
bool liquids_are_present(const mesher_input *input);

// Appends the faces of the liquids that have `opacity`. `*scratch` is allocated on first use, and
// is freed with heap_free. `input` is that of `stream`, and is restored before the return.
void liquids_build(liquid_mesher **scratch, mesher_input *input, model_stream *stream,
                   karst_opacity opacity, simd_level simd);

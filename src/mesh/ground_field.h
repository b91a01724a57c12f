// A chunk's ground as a sampled field, from which a compute back end builds the triangles.
#pragma once

#include "mesh/field.h"
#include "mesh/input.h"

// Fills `field`, including light and cover. Unless `all_slices` is set, only the slices around the
// surface are written, and none if there is no surface. The result points into `field`.
SIMD_DECLARE(karst_field, ground_field_build, ground_field *field, const mesher_input *input,
             bool all_slices);

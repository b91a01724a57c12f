// A host's signed distances may be infinite, but not NaN, which is neither inside nor outside.
#pragma once

#include <math.h>

static inline bool has_nan(const float *distances, int count) {
    int found = 0;
    for (int index = 0; index < count; index++)
        found |= isnan(distances[index]) != 0;
    return found;
}

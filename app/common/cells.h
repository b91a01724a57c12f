#pragma once

#include "karst.h"

#include <math.h>

static inline karst_cell cell_from_point(karst_point point) {
    return (karst_cell){(int32_t)floor(point.x), (int32_t)floor(point.y), (int32_t)floor(point.z)};
}

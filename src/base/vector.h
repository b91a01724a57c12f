// Arithmetic on points and directions.
#pragma once

#include "karst.h"

#include <math.h>

static inline karst_point point_add(karst_point a, karst_point b) {
    return (karst_point){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline karst_point point_subtract(karst_point a, karst_point b) {
    return (karst_point){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline karst_point point_scale(karst_point a, double factor) {
    return (karst_point){a.x * factor, a.y * factor, a.z * factor};
}
static inline double point_dot(karst_point a, karst_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline karst_point point_cross(karst_point a, karst_point b) {
    return (karst_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double point_length(karst_point a) { return sqrt(point_dot(a, a)); }
static inline karst_cell int3_scale(karst_cell a, int factor) {
    return (karst_cell){a.x * factor, a.y * factor, a.z * factor};
}
static inline karst_point cell_to_point(karst_cell cell) {
    return (karst_point){cell.x, cell.y, cell.z};
}
